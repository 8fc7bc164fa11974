import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { createTransport } from "nodemailer";
import { compose } from "./email.ts";
import { readReply } from "./reply.ts";

const token = "0123456789abcdef".repeat(2);
const access = { folder: "unused", owner: "ada@example.com" };
const emailWith = (words) => compose({ key: "k", to: "owner", subject: "A request", text: words, token }, access);
const letter = emailWith("yes\n\nReply approve or decline.");
const quote = (text) => text.trimEnd().replace(/^/gm, "> ");
const WROTE = "On Mon, 4 Jan 2027 at 10:00, Doorman <doorman@example.com> wrote:";
const QUOTE = quote(letter.text);

async function read(mail) {
  const { message } = await createTransport({ streamTransport: true, buffer: true }).sendMail({
    from: "Ada Lovelace <ada@example.com>",
    subject: `Re: ${letter.subject}`,
    inReplyTo: letter.messageId,
    ...mail,
  });
  return readReply(message as Buffer);
}

const WORDS = {
  approve: [
    "Yes!",
    "ok",
    "Approved.",
    "YES, please",
    "Hi,\n\nyes\n\nThanks,\nAda",
    "👍🏽",
    "Sure, go ahead",
    "\ufeffyes",
  ],
  decline: ["no thanks", "No.", "Decline", "Sorry, no", "Not interested, thank you"],
  unclear: [
    ...["", "thanks", "no problem", "yes but not on Tuesday", "yes?", "not ok", "yes no", "I don't approve"],
    ...["Yes\n\nMake it 3pm", "yes\n\nAda\nPS not Tuesday", "yesterday", "approve or decline", "ok 👎"],
  ],
};
const HEADERS = "From: Doorman <doorman@example.com>\nSent: Monday\nSubject: A request";
const html = (text) => text.replaceAll("<", "&lt;").replaceAll("\n", "<br>");
const PROGRAMS = {
  Gmail: (words) => ({ text: `${words}\n\n${WROTE.replace("> wrote", ">\nwrote")}\n\n${QUOTE}` }),
  "Gmail in German": (words) => ({ text: `${words}\nAm 4. Jan. 2027 um 10:00 schrieb Doorman <d@e.de>:\n${QUOTE}` }),
  "Gmail in Chinese": (words) => ({ text: `${words}\n\nDoorman <d@e.cn> 于2027年3月1日周一 09:00写道：\n\n${QUOTE}` }),
  "Gmail in Danish": (words) => ({ text: `${words}\n\nman. 1. mar. kl. 09:00 skrev Doorman <d@e.dk\n>:\n\n${QUOTE}` }),
  "Gmail in Polish": (words) => ({ text: `${words}\n\npon., 1 mar o 09:00 Doorman <\nd@e.pl> napisał(a):\n${QUOTE}` }),
  "an attribution of three lines": (words) => ({
    text: `${words}\n\n${WROTE.replace(/ (<.*>) /, "\n$1\n")}\n\n${QUOTE}`,
  }),
  "an unmarked quotation": (words) => ({ text: `${words}\n\n${WROTE}\n${letter.text}` }),
  "Word's HTML": (words) => ({
    html: `<html><head><style>p{}</style><title>no</title><!--[if gte mso 9]><xml>x</xml><![endif]--></head>
      <body><!-- a > b --><![if !vml]><p>&#xFEFF;${html(words)}</p><![endif]><p><b>From:</b> Doorman</p><p>yes</p>`,
  }),
  "Apple Mail": (words) => ({ text: `${words}\n\nSent from my iPhone\n\n> ${WROTE}\n>\n${QUOTE}` }),
  Outlook: (words) => ({ text: `${words}\n\n${"_".repeat(32)}\n${HEADERS}\n\n${letter.text}` }),
  "old Outlook": (words) => ({ text: `${words}\n-----Original Message-----\n${HEADERS}\n\n${letter.text}` }),
  "below the quotation": (words) => ({ text: `${WROTE}\n${QUOTE}\n\n${words}\n-- \nNo. 1 engineer` }),
  base64: (words) => ({ text: `${words}\n\nAda Lovelace\nEngineer, Café Ltd\n${QUOTE}`, textEncoding: "base64" }),
  HTML: (words) => ({
    html: `<head><style>p{}</style></head><p>${html(words)}&nbsp;</p>${html(WROTE)}<blockquote>yes</blockquote>`,
  }),
  "Outlook's HTML": (words) => ({ html: `<div>${html(words)}<o:p></o:p></div><hr><b>From:</b> Doorman<p>yes</p>` }),
};

for (const [program, write] of Object.entries(PROGRAMS)) {
  test(`only the owner's words count: ${program}`, async () => {
    for (const [verdict, examples] of Object.entries(WORDS)) {
      for (const words of examples) assert.equal((await read(write(words)))?.verdict, verdict, words);
    }
  });
}

const FOOTERS = [
  "Von meinem iPhone gesendet",
  "iPhoneから送信",
  "Ada | CTO\nIf this is not for you, delete it. No liability.",
];

test("a first line of exactly approve or decline counts, whatever footer or quotation follows", async () => {
  for (const [program, write] of Object.entries(PROGRAMS).filter(([name]) => name !== "below the quotation"))
    for (const word of ["approve", "Decline", "\n APPROVE. "])
      for (const footer of FOOTERS) {
        const { verdict } = await read(write(`${word}\n${footer}`));
        assert.equal(verdict, word.toLowerCase().replace(/\W/g, ""), `${program}: ${word} ${footer}`);
      }
  const { text } = emailWith("A visitor says\ndecline\nPS hello");
  assert.equal((await read({ text: `approve\n\n${WROTE}\n${text}` }))?.verdict, "approve");
});

test("any other doubt stays", async () => {
  for (const text of [
    ...[
      "approve?",
      "approve if it is at 3",
      "don't\napprove",
      "> approve",
      "approve\ndecline",
      "approve\n\nPS make it 3pm",
    ],
    ...FOOTERS.map((footer) => `yes\n\n${footer}`),
    `yes\n\n${WROTE}\n${letter.text}\nbut not on Tuesday`,
    `yes\nbut not on Tuesday\n<doorman@example.com> wrote:\n${QUOTE}`,
  ])
    assert.equal((await read({ text }))?.verdict, "unclear", text);
});

test("a mail made from a link counts, though it answers none", async () => {
  const fromLink = async (text) => (await read({ subject: letter.subject, inReplyTo: undefined, text }))?.verdict;
  assert.equal(await fromLink(`approve\n\n${FOOTERS[0]}`), "approve");
  assert.equal(await fromLink("decline"), "decline");
  assert.equal(await fromLink("approve, but later"), "unclear");
  assert.equal(await fromLink("I am away until Monday."), undefined);
  assert.equal(await fromLink(`ok\n\n${HEADERS}\n\n${letter.text}`), undefined);
});

test("a remark within the quotation makes a reply unclear", async () => {
  assert.equal((await read({ text: "yes\n> Tuesday at 10\nnot then\n> Grace" }))?.verdict, "unclear");
});

test("either the subject or In-Reply-To carries the token", async () => {
  assert.equal((await read({ text: "yes", subject: "Changed" }))?.token, token);
  assert.equal((await read({ text: "yes", inReplyTo: undefined }))?.token, token);
  assert.equal(await read({ text: `yes\n${QUOTE}`, subject: "Re: lunch", inReplyTo: "<a@b>" }), undefined);
});

test("machines, forwards and our own mails are not replies", async () => {
  for (const mail of [
    { ...emailWith("yes"), inReplyTo: undefined },
    { ...emailWith("yes"), inReplyTo: undefined, headers: {} },
    { headers: { "Auto-Submitted": "auto-replied" } },
    { headers: { "X-Autoreply": "yes" } },
    { headers: { Precedence: "bulk" } },
    { headers: { "Return-Path": "<>" } },
    { from: "MAILER-DAEMON@example.com" },
    ...["Automatic reply:", "Read:", "Fwd:", "FW:", "WG:", "Re: Fwd:"].map((s) => ({
      subject: `${s} ${letter.subject}`,
    })),
    { text: "ok\n\n---------- Forwarded message ---------\nyes" },
    { raw: `In-Reply-To: ${letter.messageId}\nContent-Type: multipart/report; boundary=b\n\n--b\n\nok\n--b--\n` },
  ]) {
    assert.equal(await read({ text: "yes", ...mail }), undefined, JSON.stringify(mail));
  }
  assert.equal((await read({ text: "yes", headers: { "Auto-Submitted": "no" } }))?.verdict, "approve");
});

test("a visitor's words never decide, however they are quoted", async () => {
  const line = fc.constantFrom("yes", "no", "", "> x", "-- ", WROTE, "From: Ada", "Ada", "Sent from my phone");
  await fc.assert(
    fc.asyncProperty(fc.array(line), async (lines) => {
      const { text } = emailWith(lines.join("\n"));
      const badlyWrapped = `> A visitor says\n${lines.join("\n")}\n> [doorman ${token}]`;
      for (const quoted of [`${WROTE}\n${quote(text)}`, `${HEADERS}\n\n${text}`, `${WROTE}\n${text}`, badlyWrapped]) {
        assert.equal((await read({ text: quoted }))?.verdict, "unclear", quoted);
      }
    }),
    { examples: [[["> x", "yes", "Ada"]], [["> x", "yes", "From: Ada"]]], numRuns: 500 },
  );
});
