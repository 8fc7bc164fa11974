import assert from "node:assert/strict";
import { test } from "node:test";
import { AgentSettings } from "./settings.ts";

const read = (key, value) => AgentSettings.shape[key].safeParse(value);

test("notifyUrl is an ntfy topic or a webhook, over TLS", () => {
  assert.equal(read("notifyUrl", " ntfy.sh/a-topic/ ").data, "https://ntfy.sh/a-topic");
  for (const good of [
    "https://:tk_abc@ntfy.example.com:8443/topic",
    "https://ntfy.sh/topic?auth=abc",
    ["https://hooks.slack.com", "services/T01/B01/abcDEF"].join("/"),
    "https://discord.com/api/webhooks/123/a-b_c?thread_id=4",
    "https://discordapp.com/api/v10/webhooks/123/abc",
  ])
    assert.equal(read("notifyUrl", good).data, good);
  for (const [bad, why] of [
    ["https://ntfy.sh", /must be an ntfy topic/],
    ["my topic", /must be an ntfy topic/],
    ["https://discord.com/channels/1/2", /must be an ntfy topic/],
    ["https://hooks.slack.com/triggers/T01/1/abc", /must be an ntfy topic/],
    ["http://ntfy.sh/topic", /https:/],
    ["https://ada:100%@ntfy.sh/topic", /%25/],
  ])
    assert.match(read("notifyUrl", bad).error.issues[0].message, why, bad);
});

test("meetingLink is an address or a phone number, on one line", () => {
  for (const good of ["https://zoom.us/j/1?pwd=a.b", "+49 (30) 5550-1234", "tel:+15550100,,123#"])
    assert.equal(read("meetingLink", good).data, good);
  for (const bad of ["", "call me", "https://a.example/\nATTENDEE:x", "javascript:alert(1)"])
    assert.match(read("meetingLink", bad).error.issues[0].message, /or a phone number/, bad);
});
