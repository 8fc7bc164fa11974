/** `status`, `ask`, `logs` and `irc`, as the owner runs them on the demo. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { Session } from "../../infra/services/ergo/session.ts";
import { runDemo, serveModel } from "../../rehearsal/support/demo.ts";
import { commit, scratch } from "../../rehearsal/support/scratch.ts";
import { textOf } from "../../rehearsal/support/scripted-model.ts";
import { API_KEY } from "../../rehearsal/support/stand-ins.ts";
import { run } from "../processes.ts";

const MAIN = join(import.meta.dirname, "../main.ts");
const repository = commit({ "shop.py": "def total(prices):\n    return sum(prices)\n" });
const profile = scratch({
  "profile.yaml": `name: Ada\nheadline: Engineer\ncontact: {email: ada@example.com}\nrepos:\n  - {source: ${repository}, name: shop, public: true}\n`,
});
const { model, url } = await serveModel();
const demo = await runDemo(["--profile", profile, "--model-url", url, "--set", "ownerNick=ada"], {
  DOORMAN_API_KEY: API_KEY,
});
const remembered = join(scratch(), "states.json");
const env = { PATH: process.env.PATH };
const doorman = (...args: string[]) => run(process.execPath, [MAIN, ...args, "--state", demo.state], { env });

test("status passes on a healthy demo, without colour in a pipe, and costs nothing", async () => {
  const { status, stdout, stderr } = await doorman("status");
  assert.match(
    stdout,
    /^ok +site .*websocket .*question .*mirrors .*shop.*secretary .*\$0.00 of \$2.00 today.*\n7 ok, 0 failed/s,
  );
  assert.ok(!stdout.includes("\x1b"));
  assert.deepEqual([status, stderr, model.calls.length], [0, "", 0]);
  assert.deepEqual(await doorman("status", "--changes", remembered), { status: 0, stdout: "", stderr: "" });
});

test("ask sends a long question whole, and with --free spares the model", async () => {
  assert.match((await doorman("ask", "--free", "Which", "languages?")).stdout, /Python/);
  assert.equal(model.calls.length, 0);

  model.script = () => ({ text: "It adds up prices." });
  const question = `What does the shop do, ${"naïve as that may sound, ".repeat(30)}in short?`;
  assert.deepEqual(await doorman("ask", question), { status: 0, stdout: "It adds up prices.\n", stderr: "" });
  assert.equal(model.calls.length, 2);
  assert.ok(textOf(model.calls[0]?.request.messages).includes(question));
});

test("irc gives what logs the owner in by SASL, and shows the password only when asked", async () => {
  const [how, secret] = await Promise.all([doorman("irc"), doorman("irc", "--password")]);
  const [, host, port, account] = /Server +(\S+), port (\d+).*Account +(\w+)/s.exec(how.stdout) ?? [];
  const password = secret.stdout.trim();
  assert.ok(!how.stdout.includes(password));
  const session = new Session(connect(Number(port), host));
  for (const line of ["CAP REQ sasl", "AUTHENTICATE PLAIN", `AUTHENTICATE ${btoa(`\0${account}\0${password}`)}`])
    session.send(line);
  await session.register(account);
  const replies = await session.command("JOIN #backoffice");
  session.close();
  assert.ok(replies.some(({ command, nick }) => command === "JOIN" && nick === "ada"));
});

test("logs cannot drive the terminal, and following ends quietly with its pipe", async () => {
  const file = join(demo.state, "secretary.log");
  appendFileSync(file, "a\x1b[2Jb\u009b\r\tcafé\n");
  assert.equal((await doorman("logs", "secretary", "-n", "1")).stdout, "a[2Jb\tcafé\n");

  const following = spawn(process.execPath, [MAIN, "logs", "secretary", "-f", "--state", demo.state], { env });
  const complaints = following.stderr.toArray();
  await once(following.stdout, "data");
  await once(following.stdout.destroy(), "close");
  appendFileSync(file, "one more\n");
  assert.deepEqual([(await once(following, "close"))[0], await complaints], [141, []]);
});

test("once the demo has stopped, each line says so for itself", async () => {
  await demo.stop();
  const [status, ask] = await Promise.all([doorman("status", "--json"), doorman("ask", "Hello?")]);
  const { ok, checks } = JSON.parse(status.stdout);
  assert.deepEqual(
    checks.map(({ name, state }: Record<string, string>) => `${name} ${state}`),
    [
      "site failed",
      "websocket failed",
      "question failed",
      "mirrors ok",
      "secretary failed",
      "requests could-not-check",
      "spend could-not-check",
    ],
  );
  assert.match(checks[0].remedy, /npm start/);
  assert.deepEqual([ok, status.status, ask.status], [false, 1, 1]);
  assert.match(ask.stderr, /^No whole answer came .*doorman status.*ECONNREFUSED.*\n$/);

  const news = await doorman("status", "--changes", remembered);
  assert.match(news.stdout, /^FAILED +site .*unknown +spend/s);
  assert.doesNotMatch(news.stdout, /mirrors/);
  assert.deepEqual(await doorman("status", "--changes", remembered), { status: 1, stdout: "", stderr: "" });
});

test("with nothing to check, status still gives JSON, and exit code 2", async () => {
  const { status, stdout } = await run(process.execPath, [MAIN, "status", "--json"], { env, cwd: scratch() });
  assert.match(JSON.parse(stdout).checks[0].findings[0], /holds no Pulumi.yaml/);
  assert.equal(status, 2);
});
