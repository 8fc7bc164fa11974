import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";
import { ImapFlow } from "imapflow";
import PostalMime from "postal-mime";
import { bundle, secretaryRelease } from "../../../infra/services/bundle.ts";
import { serveMail } from "../../../rehearsal/support/mail-servers.ts";
import { scratch } from "../../../rehearsal/support/scratch.ts";
import { listen } from "../../../scripts/processes.ts";
import { waitFor } from "../../runtime/time.ts";
import { openStore, transaction } from "../store/store.ts";
import type { Email } from "./email.ts";
import { Inbox } from "./inbox.ts";
import { MAX_WAITING, Outbox } from "./outbox.ts";
import { smtpTransport } from "./send.ts";

const token = "0123456789abcdef".repeat(2);
const letter = (key, more = {}): Email => ({ key, to: "owner", subject: key, text: "approve", ...more });
const visitor = (email) => ({ to: { name: "Grace", email } });
const until = (condition) => waitFor(String(condition), 60, () => assert.ok(condition()));
const subjects = (mails) => mails.map(({ subject }) => subject).sort();

function open(t, access, { store = openStore(":memory:"), cap = 20 } = {}) {
  const troubles: string[] = [];
  const replies: string[] = [];
  const onTrouble = (details) => troubles.push(details);
  const outbox = new Outbox(store, access, cap, onTrouble);
  const inbox = new Inbox(store, access, async (r) => void replies.push(`${r.token} ${r.verdict}`), onTrouble);
  t.after(() => outbox.close());
  return { store, outbox, inbox, troubles, replies, sent: () => until(() => outbox.waiting === 0) };
}

test("a letter is sent once, and not at all if its transaction fails", async (t) => {
  const mail = await serveMail();
  const { store, outbox, sent } = open(t, mail.access);
  assert.throws(() => transaction(store, () => outbox.post(letter("undone")) && assert.fail()));
  for (const key of ["a", "a", "b"]) {
    outbox.post(letter(key));
    await sent();
  }
  assert.deepEqual(subjects(await mail.mailbox(mail.owner)), ["a", "b"]);
});

test("mails outlast a stopped server, a wrong password and a restart", async (t) => {
  const mail = await serveMail();
  const wrong = open(t, { ...mail.access, smtp: { ...mail.access.smtp, password: "wrong" } });
  wrong.outbox.post(letter("kept"));
  wrong.outbox.post(letter("erased", { visitor: "v" }));
  await until(() => wrong.troubles.length);
  assert.match(wrong.troubles[0], /535/);
  wrong.outbox.close();
  await mail.stopSmtp();
  const { outbox, troubles, sent } = open(t, mail.access, { store: wrong.store });
  await until(() => troubles.length);
  outbox.forget("v");
  await mail.startSmtp();
  await sent();
  assert.deepEqual(subjects(await mail.mailbox(mail.owner)), ["kept"]);
  assert.equal(troubles.length, 1);
});

test("sending resumes after the letter that failed was erased", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const folder = join(scratch({ mail: "a file in the folder's way" }), "mail");
  const { outbox, troubles } = open(t, { folder, owner: "ada@example.com" });
  outbox.post(letter("erased", { visitor: "v" }));
  t.mock.timers.tick(1);
  while (troubles.length === 0) await setImmediate();
  outbox.forget("v");
  rmSync(folder);
  t.mock.timers.tick(1000);
  t.mock.timers.reset();
  outbox.post(letter("next"));
  await until(() => outbox.waiting === 0);
});

test("a refused or busy recipient holds up nobody else", async (t) => {
  const mail = await serveMail();
  const { outbox, troubles } = open(t, mail.access);
  for (const name of ["refused", "busy", "grace"]) outbox.post(letter(name, visitor(`${name}@example.org`)));
  await until(() => outbox.waiting === 1);
  assert.deepEqual(subjects(await mail.mailbox("grace@example.org")), ["grace"]);
  assert.match(troubles.join("\n"), /refused for good: 550.*\n.*waits: 450/);
  assert.doesNotMatch(troubles.join(), /@/);
});

test("a visitor's text stays text, and the token never reaches a visitor", async (t) => {
  const mail = await serveMail();
  const { outbox, sent } = open(t, mail.access);
  const odd = 'Zoë", <x@example.org>\r\nBcc: x@example.org';
  const text = "one\n.\nRCPT TO:<x@example.org>\n<b>é</b>\n";
  const invitation = "BEGIN:VCALENDAR\r\nMETHOD:REQUEST\r\nSUMMARY:Zoë\\, a;b\r\nEND:VCALENDAR\r\n";
  outbox.post({ key: "a", to: { name: odd, email: "zoe@example.org" }, subject: odd, text, invitation });
  outbox.post(letter("b", { token, replyTo: "zoe@example.org" }));
  assert.throws(() => outbox.post(letter("c", visitor("a@example.org, x@example.org"))), /one email address/);
  assert.throws(() => outbox.post(letter("d", { token, ...visitor("a@example.org") })), /only to the owner/);
  await sent();
  const [got] = await mail.mailbox("zoe@example.org");
  assert.deepEqual(got.to, [{ name: odd.replace("\r\n", " "), address: "zoe@example.org" }]);
  assert.equal(got.subject, odd.replace("\r\n", " "));
  assert.equal(got.text?.trim(), text.trim());
  assert.equal(got.replyTo?.[0].address, mail.owner);
  const calendar = got.attachments.find(({ method }) => method === "REQUEST");
  assert.equal(new TextDecoder().decode(calendar?.content as ArrayBuffer), invitation.replaceAll("\r", ""));
  assert.deepEqual(await mail.mailbox("x@example.org"), []);
  assert.equal((await mail.mailbox(mail.owner))[0].replyTo, undefined);
});

test("a full queue refuses and says so, but still takes an alert", async (t) => {
  const { outbox, troubles } = open(t, { folder: scratch(), owner: "ada@example.com" });
  outbox.close();
  for (let i = 0; i < MAX_WAITING.owner; i++) outbox.post(letter(`${i}`));
  assert.equal(outbox.post(letter("more")), false);
  assert.equal(outbox.post(letter("alert", { lane: "urgent" })), true);
  await until(() => troubles.length);
  outbox.expire("2000-01-01");
  assert.equal(outbox.waiting, MAX_WAITING.owner + 1);
  outbox.expire("9999-01-01");
  assert.equal(outbox.waiting, 0);
  assert.match(troubles.join(), /is full.*expired unsent/);
});

test("in the owner's own mailbox, a reply counts once, nothing else counts, and nothing is marked", async (t) => {
  const mail = await serveMail();
  const { from, imap } = mail.access;
  const access = { ...mail.access, owner: from };
  const { store, outbox, inbox, replies, troubles, sent } = open(t, access);
  outbox.post(letter("request", { token }));
  await sent();
  const [request] = await mail.mailbox(from);
  await mail.reply(request, "ok", { "Auto-Submitted": "auto-replied" });
  await inbox.check();
  assert.deepEqual(replies, []);

  await mail.reply(request, "Yes!");
  const failing = new Inbox(
    store,
    access,
    () => Promise.reject(new Error("not now")),
    (text) => troubles.push(text),
  );
  await failing.check();
  await failing.check();
  await Promise.all([inbox.check(), inbox.check()]);
  await inbox.check();
  assert.deepEqual(replies, [`${token} approve`]);

  const client = new ImapFlow({ ...imap, secure: false, auth: { user: from, pass: imap.password }, logger: false });
  await client.connect();
  client.on("error", (error) => t.diagnostic(error.message));
  const before = await client.mailboxOpen("INBOX", { readOnly: true });
  assert.deepEqual(await client.search({ seen: false, recent: true }), [1, 2, 3]);
  await client.mailboxClose();

  // A mailbox restored from a backup: a new UIDVALIDITY, under which a new reply gets a number that was used before.
  await mail.reply(request, "no thanks");
  const files = readdirSync(join(mail.maildir(from), "new"))
    .sort()
    .reverse();
  const uids = [`3 V${before.uidValidity + 1n} N5`, ...files.map((name, i) => `${i + 1} :${name}`)];
  writeFileSync(join(mail.maildir(from), "dovecot-uidlist"), `${uids.join("\n")}\n`);
  await inbox.check();
  assert.deepEqual(replies, [`${token} approve`, `${token} decline`]);
  assert.notEqual((await client.mailboxOpen("INBOX", { readOnly: true })).uidValidity, before.uidValidity);
  await client.logout();
  assert.deepEqual(troubles, ["Replies cannot be read: not now"]);
});

test("replies are found on a server that, like Gmail, cannot search for part of a header", async (t) => {
  const mail = await serveMail();
  const { imap, from } = mail.access;
  let commands = "";
  const gmail = createServer((client) => {
    const server = connect(imap.port, imap.host);
    client.on("data", (data) => {
      commands += data;
      server.write(String(data).replace(/(HEADER \S+|SUBJECT) "[^"]*[^\w>"]"/gi, '$1 "no whole word"'));
    });
    client.on("error", () => {}).on("close", () => server.destroy());
    server.on("error", () => {}).pipe(client);
  });
  t.after(() => gmail.close());
  const access = { ...mail.access, imap: { ...imap, port: await listen(gmail, 0) } };
  const { outbox, inbox, replies, troubles, sent } = open(t, access);
  outbox.post(letter("request", { token }));
  await sent();
  const [request] = await mail.mailbox(mail.owner);
  await mail.reply({ ...request, subject: "lunch", messageId: "<a@example.org>" }, "yes");
  await mail.reply({ ...request, subject: "changed" }, "decline");
  const fromLink = { from: mail.owner, to: from, subject: `Zoë [doorman ${token}]`, text: "approve" };
  await (await smtpTransport(access.smtp)).sendMail(fromLink);
  await inbox.check();
  await inbox.check();
  assert.deepEqual([replies.sort(), troubles], [[`${token} approve`, `${token} decline`], []]);
  assert.deepEqual([commands.match(/ENVELOPE/g).length, commands.match(/BODY\.PEEK/g).length], [1, 2]);
});

test("with a folder, mails and replies are files", async (t) => {
  const folder = join(scratch(), "mail");
  const { outbox, inbox, replies, sent } = open(t, { folder, owner: "ada@example.com" });
  outbox.post(letter("request", { token }));
  await sent();
  const [name] = readdirSync(folder).filter((name) => name.endsWith(".eml"));
  const { subject } = await PostalMime.parse(readFileSync(join(folder, name)));
  writeFileSync(join(folder, "replies/a.eml"), `\ufeffSubject: Re: ${subject}\r\n\r\nyes`);
  writeFileSync(join(folder, "replies/b.eml"), `Subject: Re: ${subject}\r\rno`);
  await inbox.check();
  await inbox.check();
  assert.deepEqual(replies, [`${token} approve`, `${token} decline`]);
});

test("away from localhost, a server without TLS gets no password", async (t) => {
  const mail = await serveMail({ host: "127.0.0.2" });
  const { outbox, inbox, troubles } = open(t, mail.access);
  await inbox.check();
  outbox.post(letter("a"));
  await until(() => troubles.length === 2);
  for (const trouble of troubles) assert.match(trouble, /STARTTLS/);
});

test("a bundle sends and reads over TLS, but only with a certificate that it trusts", async (t) => {
  const mail = await serveMail({ tls: true, host: "127.0.0.2" });
  const distrustful = open(t, mail.access);
  await distrustful.inbox.check();
  distrustful.outbox.post(letter("a"));
  await until(() => distrustful.troubles.length === 2);
  for (const trouble of distrustful.troubles) assert.match(trouble, /self.signed certificate/);

  const program = `
    import { openStore } from "${import.meta.dirname}/../store/store.ts";
    import { Inbox } from "${import.meta.dirname}/inbox.ts";
    import { Outbox } from "${import.meta.dirname}/outbox.ts";
    const [store, access] = [openStore(":memory:"), ${JSON.stringify(mail.access)}];
    const fail = (details) => { console.error(details); process.exit(1); };
    const outbox = new Outbox(store, access, 9, fail);
    outbox.post(${JSON.stringify(letter("Zoë", { token }))});
    new Inbox(store, access, async ({ verdict }) => console.log(verdict), fail).check()
      .then(() => setInterval(() => outbox.waiting || process.exit(), 20));`;
  const folder = scratch({
    ...(await secretaryRelease([`${process.platform}-${process.arch}`])),
    "bin/mail.cjs": await bundle(join(scratch({ "main.ts": program }), "main.ts")),
  });
  const env = { NODE_EXTRA_CA_CERTS: mail.certificate };
  const run = () => promisify(execFile)(process.execPath, [join(folder, "bin/mail.cjs")], { env });
  assert.equal((await run()).stdout, "");
  await mail.reply((await mail.mailbox(mail.owner))[0], "Approved.");
  assert.equal((await run()).stdout, "approve\n");
});
