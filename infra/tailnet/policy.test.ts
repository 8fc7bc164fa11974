import assert from "node:assert/strict";
import { test } from "node:test";
import { allows, compilePolicy } from "../../rehearsal/providers/tailscale-policy.ts";
import { mergePolicy } from "./policy.ts";

const [EDGE, OFFICE, LAPTOP] = [["tag:d-edge"], ["tag:d-office"], []];
const POLICIES = [
  '{"acls": [{"action": "accept", "src": ["*"], "dst": ["*:*"]}]}',
  '// Mine\n{ // top\n\t"grants": [ // why\n\t\t{"src": ["*"], "dst": ["*"], "ip": ["*"]}, /* "*" */\n\t],\n\t"tests": [],\n}\n',
  '{\r\n "tagOwners": {"tag:nas": []},\r\n "grants": [{"src": ["autogroup:member"], "dst": ["*"], "ip": ["*"]}]\r\n}',
  "{}",
];

test("afterwards each box reaches one port of the other, and the owner's devices still reach each other", () => {
  for (const policy of POLICIES) {
    const rules = compilePolicy(mergePolicy(policy, "d", true));
    const open = (from, to) => [22, 443, 2222, 6667, 8787].filter((port) => allows(rules, from, to, port));
    const reach = [
      open(EDGE, OFFICE),
      open(OFFICE, EDGE),
      open(EDGE, LAPTOP),
      open(OFFICE, LAPTOP),
      open(LAPTOP, LAPTOP).length,
    ];
    assert.deepEqual(reach, [[8787], [6667], [], [], 5], policy);
  }
});

test("merging again changes nothing, and needs no consent", () => {
  for (const policy of POLICIES) {
    const merged = mergePolicy(policy, "d", true);
    assert.equal(mergePolicy(merged, "d", false), merged);
  }
});

test("the owner's lines and comments stay as they were, but for the narrowed source", () => {
  const merged = mergePolicy(POLICIES[1], "d", true).split("\n");
  const lost = POLICIES[1].split("\n").filter((line) => !merged.includes(line));
  assert.deepEqual(lost, ['\t\t{"src": ["*"], "dst": ["*"], "ip": ["*"]}, /* "*" */', '\t"tests": [],']);
  assert.ok(merged.includes('\t\t{"src": ["autogroup:member"], "dst": ["*"], "ip": ["*"]}, /* "*" */'));
});

test("a source that covers the edge stops the run and shows its line", () => {
  assert.throws(() => mergePolicy(POLICIES[1], "d", false), /Line 4 .*"src": \["\*"\].*narrowTailnetWildcard/);
  assert.throws(() => mergePolicy("{}", "d", false), /has no rules, which allows everything/);
  for (const source of ["autogroup:tagged", "100.64.0.0/10", "0.0.0.0/0"]) {
    assert.throws(() => mergePolicy(`{"ACLs": [{"Users": ["${source}"]}]}`, "d", true), /Line 1 .*Narrow that source/);
  }
});

test("our tests make Tailscale refuse a wildcard that is added later", () => {
  const widened = mergePolicy(POLICIES[0], "d", true).replace("autogroup:member", "*");
  assert.throws(() => compilePolicy(widened), /test\(s\) failed/);
});
