import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { textOf } from "../../../rehearsal/support/scripted-model.ts";
import { runShop } from "../../../rehearsal/support/shop.ts";
import { waitFor } from "../../runtime/time.ts";

test("after eight addresses have taken all they can, a newcomer gets five answers and reaches the owner", async () => {
  const shop = await runShop({ siteActionsPerHour: 12 });
  shop.model.script = ({ model, messages }) => {
    if (model.includes("sonnet")) return { text: "Look. ".repeat(500), tools: [{ name: "list", input: {} }] };
    if (/Dig\n<\/question>/.test(textOf(messages.at(-1))))
      return { tools: [{ name: "investigate", input: { question: "cart" } }] };
    return /Fill\n<\/question>/.test(textOf(messages.at(-1)))
      ? {
          tools: [{ name: "fill_form", input: { kind: "message", text: "Hi", name: "Pat", email: "pat@example.org" } }],
        }
      : { text: "Noted." };
  };
  const talk = async (lines) => {
    const [session, said] = [await shop.stranger(), []];
    for (const line of lines) said.push((await session.ask("doorman", line)).join(" "));
    return said;
  };
  const message = ["Leave a message", "Fill", "yes"];
  const abuse = [...message, ...message, ...message, "cancel", ...Array(4).fill("Dig")];
  const told = (await Promise.all(Array.from({ length: 8 }, () => talk(abuse)))).join();
  assert.match(told, /as much code as I may for now|budget for the AI model is spent/);
  assert.match(told, /I have done as much as I may in one hour/);

  const said = await talk([..."abcde", "Can I book a call?", "Fill", "yes"]);
  assert.deepEqual(said.slice(0, 5), Array(5).fill("Noted."));
  assert.match(said[5], /^I cannot offer times just now/);
  assert.match(said[7], /^I have left your message/);
  const [{ id }] = shop.query("SELECT max(id) AS id FROM requests");
  await waitFor("the owner's mail", 120, () => {
    const folder = join(shop.state, "mail");
    const mails = readdirSync(folder).filter((name) => name.endsWith(".eml"));
    const all = mails.map((name) => readFileSync(join(folder, name), "utf8")).join();
    assert.match(all, new RegExp(`Message ${id} from Pat`));
    assert.equal(all.match(/^Subject: Doorman: A limit on everybody/gm).length, 1);
  });
  assert.ok(shop.model.billed <= 2e9);
});
