import assert from "node:assert/strict";
import { test } from "node:test";
import { coversEdge } from "./policy.ts";

const covers = (target) =>
  coversEdge(["ipset:a"], "tag:d-edge", { "ipset:a": [`add ${target}`], All: "100.64.0.0/10" });

for (const target of [
  "100.64.0.0-100.127.255.255",
  "100.100.0.1-100.100.9.1",
  "100.127.0.0-101.0.0.0",
  "0.0.0.0-255.255.255.255",
  "fd7a:115c:a1e0::1-fd7a:115c:a1e0::ffff",
  "host:all",
]) {
  test(`${target} may hold the edge`, () => assert.equal(covers(target), true));
}

for (const target of [
  "100.64.7.1-100.64.7.200",
  "10.0.0.0-100.63.255.255",
  "100.128.0.0-100.200.0.0",
  "fd00::1-fd00::ffff",
  "host:my-nas",
]) {
  test(`${target} does not`, () => assert.equal(covers(target), false));
}
