import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { Session, visit } from "../../infra/services/ergo/session.ts";
import { separatePrograms } from "../../rehearsal/support/separate-programs.ts";
import { waitFor } from "../runtime/time.ts";

const ask = ({ ircPort }, question) =>
  visit(connect(ircPort, "127.0.0.1"), (session) => session.ask("doorman", question));
const answers = async (system) =>
  assert.match(
    (await waitFor("an answer", 120, () => ask(system, "Her email?"))).at(-1),
    /^You can reach Ada at ada@example.com/,
  );
const health = (system, expected) =>
  waitFor("the health", 60, async () =>
    assert.equal((await (await system.callOffice("/health")).json()).doormanInLobby, expected),
  );

test("the doorman gets in when Ergo starts after it, and again when Ergo restarts, with the office unreachable", async () => {
  const system = await separatePrograms();
  await system.start("doorman");
  await waitFor("a failed attempt", 60, () =>
    assert.match(readFileSync(join(system.folder, "doorman.log"), "utf8"), /IRC .*ECONNREFUSED/),
  );
  for (const _ of ["late", "again"]) {
    await system.start("ergo");
    await answers(system);
    await system.kill("ergo");
  }
});

test("it gets in beside its own ghost, and is healthy only while it is in #lobby", async () => {
  const system = await separatePrograms({ dailyCap: 0 });
  for (const name of ["ergo", "secretary"]) await system.start(name);
  await health(system, false);
  const { doorman, owner } = system.accounts;
  const [ghost, boss] = [1, 2].map(() => new Session(connect(system.ircPort, "127.0.0.1")));
  await (await ghost.register()).command(
    `NS IDENTIFY doorman ${doorman.password}`,
    `OPER doorman ${doorman.password}`,
    "JOIN #lobby",
  );
  await system.start("doorman");
  await health(system, true);
  await answers(system);

  await (await boss.register()).command(`NS IDENTIFY owner ${owner.password}`, "JOIN #lobby");
  await boss.command("KICK #lobby doorman");
  await boss.until("its return", ({ command, nick }) => command === "JOIN" && nick === "doorman");
  await health(system, true);
  await system.kill("ergo");
  await health(system, false);
});

test("a tool call made as the office goes down is stored once when it is back, though the doorman was killed too", async () => {
  const system = await separatePrograms();
  for (const name of ["ergo", "secretary", "doorman"]) await system.start(name);
  await health(system, true);
  system.model.script = async ({ model }) => {
    if (model.includes("sonnet")) await system.kill("secretary");
    return { tools: [{ name: "investigate", input: { question: "total price" } }] };
  };
  assert.match((await ask(system, "How is the total worked out?")).join(), /not answering.*lines.*src\/cart.ts/);
  assert.match((await ask(system, "Which languages?")).join(), /not answering.*TypeScript/);
  await system.kill("doorman");
  for (const name of ["doorman", "secretary"]) await system.start(name);
  await waitFor("the spool to empty", 60, () => assert.equal(readFileSync(system.configs.doorman.spool, "utf8"), ""));
  const column = (sql) => system.query(sql).map((row) => Object.values(row)[0]);
  assert.deepEqual(column("SELECT tool FROM records WHERE kind = 'tool'"), ["search", "investigate"]);
  assert.deepEqual(column("SELECT text FROM records WHERE kind = 'heard'"), [
    "How is the total worked out?",
    "Which languages?",
  ]);
});
