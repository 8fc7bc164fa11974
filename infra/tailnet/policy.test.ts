import assert from "node:assert/strict";
import { test } from "node:test";
import { allows, compilePolicy } from "../../rehearsal/providers/tailscale-policy.ts";
import { mergePolicy, withoutOurEntries } from "./policy.ts";

const [EDGE, OFFICE, LAPTOP] = [["tag:d-edge"], ["tag:d-office"], []];
const merge = (policy, narrowTailnetWildcard) =>
  mergePolicy(policy, { name: "d", sshPort: 2222, narrowTailnetWildcard });
const POLICIES = [
  '{"acls": [{"action": "accept", "src": ["*"], "dst": ["*:*"]}]}',
  '// Mine\n{ // top\n\t"grants": [ // why\n\t\t{"src": ["*"], "dst": ["*"], "ip": ["*"]}, /* "*" */\n\t],\n\t"tests": [],\n}\n',
  '{\r\n "tagOwners": {"tag:nas": []},\r\n "grants": [{"src": ["autogroup:member"], "dst": ["*"], "ip": ["*"]}]\r\n}',
  "{}",
];

test("afterwards each box reaches one port of the other, and the owner's devices still reach each other", () => {
  for (const policy of POLICIES) {
    const rules = compilePolicy(merge(policy, true));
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
    const merged = merge(policy, true);
    assert.equal(merge(merged, false), merged);
  }
});

test("the owner's lines and comments stay as they were, but for the narrowed source", () => {
  const merged = merge(POLICIES[1], true).split("\n");
  const lost = POLICIES[1].split("\n").filter((line) => !merged.includes(line));
  assert.deepEqual(lost, ['\t\t{"src": ["*"], "dst": ["*"], "ip": ["*"]}, /* "*" */', '\t"tests": [],']);
  assert.ok(merged.includes('\t\t{"src": ["autogroup:member"], "dst": ["*"], "ip": ["*"]}, /* "*" */'));
});

test("a source that covers the edge stops the run and shows its line", () => {
  assert.throws(() => merge(POLICIES[1], false), /Line 4 .*"src": \["\*"\].*narrowTailnetWildcard/);
  assert.throws(() => merge("{}", false), /has no rules, which allows everything/);
  const names = `"hosts": {"all": "100.64.0.0/10", "nas": "100.64.0.9"}, "ipsets": {"ipset:a": ["add host:all"], "ipset:b": ["ipset:b", "nas"]}`;
  const from = (source) => () => merge(`{${names}, "ACLs": [{"Users": ["${source}"]}]}`, true);
  const wide = [
    "autogroup:tagged",
    "tag:d-edge",
    "0.0.0.0/0",
    "100.96.0.0/11",
    "fd7a:115c:a1e0::/48",
    "all",
    "ipset:a",
  ];
  for (const source of wide) assert.throws(from(source), /Line 1 .*Narrow that source/, source);
  for (const source of ["nas", "ipset:b", "10.0.0.0/8", "100.64.7.0/24", "fd00::/16"])
    assert.doesNotThrow(from(source));
});

test("our tests make Tailscale refuse a wildcard that is added later", () => {
  const widened = merge(POLICIES[0], true).replace("autogroup:member", "*");
  assert.throws(() => compilePolicy(widened), /test\(s\) failed/);
});

test("taking our entries out gives back the owner's rules and comments, and opens nothing", () => {
  const comments = (policy) => policy.match(/\/\/.*|\/\*.*?\*\//g);
  for (const policy of POLICIES) {
    const merged = merge(policy, true);
    // As the admin console saves it.
    for (const saved of [merged, merged.replaceAll('":[', '": [').replaceAll('],"', '],\n"')]) {
      const cleaned = withoutOurEntries(saved, "d");
      assert.doesNotMatch(cleaned, /tag:d-/);
      assert.deepEqual(comments(cleaned), comments(policy));
      assert.deepEqual(
        compilePolicy(cleaned).access.map(({ src }) => src),
        [["autogroup:member"]],
      );
    }
  }
  assert.equal(withoutOurEntries(merge(POLICIES[2], false), "d"), POLICIES[2]);
});

test("another deployment's entries stay, and so does a tag that the owner's own rule names", () => {
  const other = mergePolicy(POLICIES[2], { name: "d-2", sshPort: 2222 });
  assert.equal(withoutOurEntries(merge(other, false), "d"), other);
  const named = merge(POLICIES[2].replace('"dst": ["*"]', '"dst": ["tag:d-office"]'), false);
  assert.deepEqual(compilePolicy(withoutOurEntries(named, "d")).tags, ["tag:d-office", "tag:nas"]);
});

test("a new office or SSH port leaves no entry for the old one", () => {
  const at = (policy, officeTailnetAddress, sshPort) =>
    mergePolicy(policy, { name: "d", sshPort, officeTailnetAddress });
  const moved = at(at(merge(POLICIES[2], false), "100.64.7.7", 2222), "100.64.8.8", 2200);
  assert.doesNotMatch(moved, /100.64.7.7|2222|\["tag:d-office/);
  const fromEdge = compilePolicy(moved).access.filter(({ src }) => src.includes("tag:d-edge"));
  assert.deepEqual(
    fromEdge.map(({ dst, first, last }) => [dst, first, last]),
    [[["100.64.8.8"], 8787, 8787]],
  );
});
