import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { waitFor } from "../../../agent/runtime/time.ts";
import { Authority } from "../../../rehearsal/machines/internet/authority.ts";
import { scratch } from "../../../rehearsal/support/scratch.ts";
import { separatePrograms } from "../../../rehearsal/support/separate-programs.ts";
import { stranger } from "../../../rehearsal/support/shop.ts";
import { freePort } from "../../../scripts/processes.ts";
import { doormanAnswers } from "../readiness.ts";
import { provision } from "./provision.ts";
import { Session } from "./session.ts";

const authority = new Authority(scratch(), "Test");
const folder = scratch({ ...authority.issue("localhost"), "ca.pem": authority.certificate });
const tlsPort = await freePort();
const tls = { cert: join(folder, "cert"), key: join(folder, "key") };
const system = await separatePrograms({}, { listeners: { [`127.0.0.1:${tlsPort}`]: { tls, "min-tls-version": 1.2 } } });
const isReady = () => waitFor("the doorman", 60, () => doormanAnswers(connect(system.ircPort, "127.0.0.1"), "doorman"));
for (const name of ["ergo", "secretary", "doorman"]) await system.start(name);
await isReady();

const written = (lines) =>
  lines.map(({ prefix, command, params }) => `${prefix} ${command} ${params.join(" ")}`).join("\n");

async function visitor(t, nick) {
  const session = await stranger(system.ircPort, nick);
  t.after(() => session.close());
  return Object.assign(session, { replyTo: async (...lines) => written(await session.command(...lines)) });
}

test("irssi verifies the certificate, is told what this is and that #lobby is public, and gets an answer", async (t) => {
  const tmux = (...args) =>
    execFileSync("tmux", ["-S", join(folder, "tmux"), "-f", "/dev/null", ...args], { encoding: "utf8" });
  const type = (line) => tmux("send-keys", "-l", `${line}\r`);
  const sees = (pattern) => waitFor(`${pattern} in irssi`, 60, () => assert.match(tmux("capture-pane", "-p"), pattern));
  tmux(
    "new-session",
    "-d",
    "-x",
    "300",
    "-y",
    "90",
    "irssi",
    "--home",
    join(folder, "irssi"),
    "--noconnect",
    "--nick",
    "hiring",
  );
  t.after(() => tmux("kill-server"));
  await sees(/\(status\)/);
  type(`/connect -4 -tls -tls_verify -tls_cafile ${join(folder, "ca.pem")} localhost ${tlsPort}`);
  await sees(/TLSv1\.[23].*front door of a developer's portfolio.*#lobby, which is public.*End of MOTD/s);
  type("/join #lobby");
  await sees(/Topic for #lobby: The front door.*This channel is public/);
  // The greeting may come before the topic.
  await sees(/You could ask/);
  type("doorman: How is shop tested?");
  await sees(/<\+doorman> hiring: I count 2 tests/);

  type("/query doorman");
  type("How is shop tested?");
  await sees(/I answer you in #private-/);
  type("/window 4");
  await sees(/<@doorman> I count 2 tests/);
  type("And how is it tested?");
  await sees(/And how is it tested\?.*<@doorman> /s);
});

test("the addresses of one IPv6 /48 have one cloak and share its limit on connections", async (t) => {
  const from = (address) => {
    const socket = connect(system.ircPort, "127.0.0.1");
    t.after(() => socket.destroy());
    socket.write(`PROXY TCP6 ${address} ::1 1 1\r\n`);
    return new Session(socket).register();
  };
  const cloakOf = async (address) => {
    const session = await from(address);
    return (await session.command(`WHOIS ${session.nick}`)).find(({ command }) => command === "311").params[3];
  };
  const cloaks = new Set();
  for (let net = 0; net < 16; net++) cloaks.add(await cloakOf(`2001:db8:1:${net.toString(16)}001::1`));
  assert.equal(cloaks.size, 1);
  await assert.rejects(from("2001:db8:1:ffff::1"), /Too many/);
  assert.ok(!cloaks.has(await cloakOf("2001:db8:2::1")));
});

test("a visitor cannot register an account or a channel, or take a reserved nick", async (t) => {
  const eve = await visitor(t, "eve");
  assert.match(await eve.replyTo("NS REGISTER a-password"), /disabled|Unknown command/);
  assert.match(await eve.replyTo("REGISTER * * a-password"), /FAIL REGISTER DISALLOWED/);
  assert.match(await eve.replyTo("JOIN #mine", "CS REGISTER #mine"), / 403 eve #mine/);
  assert.match(await eve.replyTo("JOIN #backoffice"), / 473 /);
  for (const nick of ["Doorman", "OWNER", "secretary"])
    assert.match(await eve.replyTo(`NICK ${nick}`), / 433 |NICKNAME_RESERVED/);
});

test("a visitor reads nothing that was said before they came, and sees nobody's address", async (t) => {
  const early = await visitor(t, "early");
  await early.command("JOIN #lobby", "PRIVMSG #lobby :Said before");
  const late = await visitor(t, "late");
  assert.match(await late.replyTo("WHOIS late"), /198\.18\./);
  const seen = await late.replyTo(
    "JOIN #lobby",
    "CHATHISTORY LATEST #lobby * 50",
    "HISTORY #lobby",
    "WHOIS early",
    "WHO early %ihn",
    "USERHOST early",
  );
  assert.match(seen, / 311 late early ~u \w+\.irc/);
  assert.doesNotMatch(seen, /Said before|198\.18\./);
});

test("a quiet lobby hides visitors from each other and answers in private, until it is opened again", async (t) => {
  await provision(system.ircPort, system.accounts, true);
  const cal = await visitor(t, "cal");
  await cal.command("JOIN #lobby");
  assert.match((await cal.ask("doorman", "How is shop tested?", { inLobby: true })).join(), /^I count 2 tests/);
  // A doorman that arrives later finds out too.
  await system.kill("doorman");
  await system.start("doorman");
  await isReady();
  const [ann, bob] = [await visitor(t, "ann"), await visitor(t, "bob")];
  assert.match(await ann.replyTo("JOIN #lobby"), /public, but quiet today/);
  await bob.command("JOIN #lobby");
  assert.match((await bob.ask("doorman", "How is shop tested?", { inLobby: true })).join(), /^I count 2 tests/);
  const seen = await ann.replyTo("NAMES #lobby", "WHO #lobby", "WHO *");
  await bob.command("NICK bobby", "PART #lobby");
  assert.doesNotMatch(seen + (await ann.replyTo()), /bob|cal\b|doorman: How|I count/);

  await provision(system.ircPort, system.accounts, false);
  assert.match(await bob.replyTo("JOIN #lobby", "PRIVMSG #lobby :Hello, ann"), /353 .*\+doorman/);
  assert.match(await ann.replyTo(), /bobby\S+ JOIN.*Hello, ann/s);
});

test("after a restart, the first visitor in #lobby is no operator, and the doorman's nick is still reserved", async (t) => {
  for (const name of ["doorman", "ergo"]) await system.kill(name);
  await system.start("ergo");
  const first = await visitor(t, "first");
  assert.match(await first.replyTo("JOIN #lobby"), /353 first = #lobby first$/m);
  assert.match(await first.replyTo("MODE #lobby +o first"), / 482 /);
  assert.match(await first.replyTo("CS OP #lobby", "TOPIC #lobby :Mine"), / 482 /);
  assert.match(await first.replyTo("NICK doorman"), / 433 |NICKNAME_RESERVED/);
});
