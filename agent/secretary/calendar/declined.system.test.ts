import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { scratch } from "../../../rehearsal/support/scratch.ts";
import { separatePrograms } from "../../../rehearsal/support/separate-programs.ts";
import { A2A_PATH } from "../../protocol/hand-off.ts";

const declinedBy = async (address) => {
  const event = `DTSTART:20200101T000000Z\nDURATION:P9999W\nATTENDEE;PARTSTAT=DECLINED:mailto:${address}`;
  const folder = scratch({ "a.ics": `BEGIN:VCALENDAR\nBEGIN:VEVENT\n${event}\nEND:VEVENT\nEND:VCALENDAR\n` });
  const calendars = pathToFileURL(join(folder, "a.ics")).href;
  const system = await separatePrograms({ dailyCap: 0, calendars, ownerEmail: "ada@work.example" });
  await system.start("secretary");
  const { url, token } = system.configs.doorman.gateway;
  const parts = [{ data: { type: "availability", visitor: "a", wish: "" } }];
  const params = { message: { messageId: randomUUID(), role: "ROLE_USER", parts } };
  const response = await fetch(url + A2A_PATH, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "a2a-version": "1.0", "content-type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SendMessage", params }),
  });
  return (await response.json()).result.task.artifacts[0].parts[0].data.slots;
};

test("the running secretary offers the time of an invitation only if it was the owner who declined", async () => {
  assert.deepEqual(await declinedBy("bo@work.example"), []);
  assert.notEqual((await declinedBy("ada@work.example")).length, 0, "Calendars was not given the owner's addresses");
});
