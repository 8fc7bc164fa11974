import assert from "node:assert/strict";
import { test } from "node:test";
import { deriveKeys } from "../settings/keys.ts";
import { seal, unseal } from "./archive.ts";

const keyOf = (letter, generation = 1) => deriveKeys(letter.repeat(32), generation).archive;
const archive = seal(Buffer.from("the data"), keyOf("a"), new Date(0));

test("an archive in format 1 opens, also after the edge was rebuilt", () => {
  const made =
    "ZG9vcm1hbiBiYWNrdXAgMQp7ImZpbmdlcnByaW50IjoiMjVmZmVjNGYyM2VmMWE4OSIsInRha2VuQXQiOiIxOTcwLTAxLTAxVDAwOjAwOjAwLjAwMFoifQpzoyiYTYaR6YhGjbYBRpkZU+iQe94CMjhj5/SYcWQTEYUvVa0=";
  for (const bytes of [Buffer.from(made, "base64"), archive])
    assert.equal(String(unseal(bytes, keyOf("a", 2))), "the data");
});

test("an archive that cannot be opened says why", () => {
  assert.throws(() => unseal(archive, keyOf("b")), /another rootSecret/);
  assert.throws(() => unseal(Buffer.from("SQLite format 3"), keyOf("a")), /not a doorman backup/);
  assert.throws(() => unseal(Buffer.from("doorman backup 2\n"), keyOf("a")), /format 2. Update doorman/);
});

test("no changed or missing byte goes unnoticed", () => {
  for (const at of archive.keys()) {
    assert.throws(() => unseal(Buffer.from(archive.with(at, archive[at] ^ 1)), keyOf("a")), /^Error: It /);
    assert.throws(() => unseal(archive.subarray(0, at), keyOf("a")), /not a doorman backup|damaged or incomplete/);
  }
});
