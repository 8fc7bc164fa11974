import assert from "node:assert/strict";
import { test } from "node:test";
import { doesTheWorkOf, inApiForm, ourRules, TLS_PHASE } from "./rules.ts";

const tls = ourRules({ name: "d", hostname: "example.test" })[TLS_PHASE];

test("the owner's copy of our rule counts only if it is on and strict", () => {
  const counts = (changes) => doesTheWorkOf(tls, { ...tls, ...changes });
  assert.ok(counts({ expression: '(http.host eq "example.test")', actionParameters: { ssl: "strict" } }));
  assert.ok(!counts({ enabled: false }));
  assert.ok(!counts({ actionParameters: { rocketLoader: false } }));
});

test("a rule is printed with the API's own keys", () => {
  const { action_parameters } = JSON.parse(inApiForm(tls));
  assert.deepEqual(action_parameters, { ssl: "strict", email_obfuscation: false, rocket_loader: false });
});
