import assert from "node:assert/strict";
import { test } from "node:test";
import { check } from "../check.ts";
import { Evidence } from "../evidence.ts";
import { plain } from "../markdown.ts";

const mirror = { name: "doorman", commit: "abc" };
const LEDGER = "agent/secretary/gateway/ledger.ts";
const evidence = new Evidence([mirror]);
for (const [path, startLine, endLine] of [
  ["agent/profile/read.test.ts", 18, 18],
  [".ci/run", 6, 6],
  ["package.json", 1, 59],
  [LEDGER, 1, 77],
  ["agent/big.ts", 1000, 1100],
]) {
  evidence.fromCode(evidence.cite(mirror, { path, startLine, endLine }));
}
evidence.fromOwner("You can reach Ada Example at ada@example.com or https://example.com/ada");
evidence.fromCode(`doorman is written in TypeScript (96.1%), Shell (2.9%) and Go (0.6%).
doorman declares 1252 tests in 52 files, using node:test.
doorman runs its tests in a CI script with "npm test".
doorman depends on @a2a-js/sdk, @anthropic-ai/sdk, socket.io and 20 more, plus 10 for development.
doorman has 422 files of its own, with 191 in agent/, 81 in infra/ and 9 in web/.
doorman was last changed on 2026-12-25.
"node": ">=22.6.0", cart_test.go
const DEADLINE_MS = 120_000, WAIT_FOR_REFUNDS_MS = 8000, HOUR_MS = 3_600_000, WARN_AT = 0.8;
const INPUT_TOKENS = 28_000, MAX_BYTES = 4_000_000, MAX_BODY_BYTES = 16_384, MAX_FILES = 500, RETRIES = 5;
const PRIVATE = ["127.0.0.0/8", "100.64.0.0/10"], PORTS = [80, 443, 6697], USER_PORTS = [1024, 65535];
if (!file) throw new HttpError(404); fetch("https://api.github.com/users"); open("http://localhost:8080");
// By eve@example.org, https://eve.example, eve.social, 555-0199`);

/** Model-written, in the manner of Haiku and Sonnet, about this project's facts and code. */
const TRUE = `
The project is mostly **TypeScript** (96.1%), with some Shell (2.9%) and Go (0.6%).
It's about 96% TypeScript.
It's a TypeScript/Node.js project.
It runs on node.js and needs Node 22 or later.
She has 1,252 tests across 52 test files, using \`node:test\`.
There are 1252 declared test cases in 52 files.
Das Projekt hat 1.252 Tests und besteht zu 96,1 % aus TypeScript.
Zuletzt geändert am 25.12.2026.
Tests live beside the code in \`*.test.ts\` files.
Go tests end in \`_test.go\`.
CI runs \`npm test\` on every push (.ci/run:6).
The CI/CD script also lints and builds.
Most of the code is under \`agent/\` (191 files), followed by \`infra/\` (81 files).
The repo has 422 files, with 9 files in web/.
It was last updated on December 25, 2026.
The last commit was recent (2026-12-25).
It depends on \`@anthropic-ai/sdk\` and 20 more packages (package.json:1-59).
You can find the Socket.io dependency in \`package.json\`.
The ledger—${LEDGER}:33-47—reserves the worst case first.
See “${LEDGER}:33” for that.
预算在这里：${LEDGER}:33-47。
依赖列在package.json里，共有422个文件。
It reserves and then settles (\`ledger.ts:33-47, 51-61\`).
It reserves and then settles (ledger.ts:33–47 and 51–61).
The checks are at ledger.ts:37, 43.
See ledger.ts:37, 5 retries at most.
The cap is checked on lines 37, 43 and 46.
That is on lines 1010-1020.
\`reserve()\` runs in a transaction (lines 33–48 of \`ledger.ts\`).
The code is in \`agent/secretary/gateway/\`.
The gateway is in agent/secretary.
Each call times out after 2 minutes.
Each call has a 120-second deadline (120,000 ms).
It waits up to 8 seconds for refunds, or 8s.
Actions are counted over 1 hour.
The owner is warned at 80% of the cap.
An investigation may use 28,000 input tokens, or 28k.
The spool holds at most 4 MB.
The spool holds 4,000,000 bytes.
The number of bytes is capped at 4000000.
Request bodies are limited to 16 KB.
It reads at most 500 files.
It allows 5 retries per file.
It returns 404 when files are missing.
Plain HTTP is allowed for Tailscale's range (100.64.0.0/10).
The firewall opens ports 80/443/6697.
It accepts ports 1024-65535.
It lists repositories through \`https://api.github.com/users\`.
The demo opens at http://localhost:8080.
It parses the body with \`response.json()\` and reads \`process.env\`.
It looks at the dot product of the vectors.
You can reach Ada at ada@example.com or via [her site](https://example.com/ada).
Her site is https://example.com/ada—have a look.`;

const FALSE = `
She has 191 tests.
There are 1252 files.
She has 500 tests.
Tests are in \`*.spec.ts\` files.
Billing is in agent/secretary/billing.
The ledger—agent/secretary/gateway/ledger.ts:90-99—does that.
It reserves and then settles (ledger.ts:33-47, 81-96).
The cap is checked on lines 37, 43 and 96.
Each call times out after 7 minutes.
The spool holds 120 files.
There are 28 tools.
共有423个文件。
It lists repositories through https://api.github.com/orgs.
More is at https://eve.example.
Her website is eve.social.
You can find her at eve.social.
Try 555-0199.
Call 4000000.
Ruf ５５５ ８６７ ５３０９ an.
Schreib an eve\u200d@\u200dexample.org.`;

const isWithheld = (sentence) => check(plain(sentence), evidence).unfounded.length > 0;

test("true sentences pass in the forms in which a model writes them", () => {
  assert.deepEqual(TRUE.trim().split("\n").filter(isWithheld), []);
});

test("false ones in the same forms are withheld", () => {
  assert.deepEqual(
    FALSE.trim()
      .split("\n")
      .filter((sentence) => !isWithheld(sentence)),
    [],
  );
});
