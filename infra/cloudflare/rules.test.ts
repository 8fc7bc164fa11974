import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, fieldsOf } from "../../rehearsal/providers/cloudflare-expression.ts";
import { doesTheWorkOf, inApiForm, ourRules, TLS_PHASE } from "./rules.ts";

const tls = ourRules({ name: "d", hostname: "example.test" })[TLS_PHASE];

test("the owner's copy of our rule counts only if it is on and strict", () => {
  const counts = (changes) => doesTheWorkOf(tls, { ...tls, ...changes });
  assert.ok(counts({ expression: '(http.host eq "example.test")', action_parameters: { ssl: "strict" } }));
  assert.ok(!counts({ enabled: false }));
  assert.ok(!counts({ action_parameters: { rocketLoader: false } }));
});

test("a rule is printed with the API's own keys", () => {
  const { action_parameters } = JSON.parse(inApiForm(tls));
  assert.deepEqual(action_parameters, {
    ssl: "strict",
    email_obfuscation: false,
    rocket_loader: false,
    disable_rum: true,
  });
});

test("a recruiter's script may read the CV and no more, and a scanner nothing", () => {
  const { expression } = ourRules({ name: "d", hostname: "example.test" }).http_request_firewall_custom;
  const cv = ["/", "/resume.json", "/llms.txt", "/sitemap.xml", "/robots.txt", "/projects/a/", "/doorman/1.jpg"];
  const others = ["/chat/", "/embed/", "/.env", "/blog/projects/"];
  const challenged = (agent) =>
    [...cv, ...others].filter((path) => evaluate(expression, fieldsOf("example.test", path, agent, true)));
  for (const agent of ["python-requests/2.32", "Go-http-client/2.0", ""]) assert.deepEqual(challenged(agent), others);
  assert.deepEqual(challenged("Nuclei"), [...cv, ...others]);
  assert.deepEqual(challenged("Mozilla/5.0"), []);
});
