/** How the owner is told of a visitor's request: asked for, and tried by sending them a test. */
import { randomUUID } from "node:crypto";
import { explain } from "../../agent/runtime/program.ts";
import { isAddress } from "../../agent/secretary/mail/email.ts";
import { notify } from "../../agent/secretary/mail/notify.ts";
import { send } from "../../agent/secretary/mail/send.ts";
import { MailSettings, mailAccess, mailMistakes } from "../../infra/settings/mail.ts";
import { checkMail } from "../checks/services.ts";
import type { Conversation } from "./conversation.ts";
import type { StackConfig } from "./stack.ts";
import { setting } from "./values.ts";

type Values = Record<string, string>;

const SUBJECT = "Doorman: a test";
const TEXT = "This is how you will hear of visitors' requests for calls, their messages, and alerts.\n";

/** Tries each way in `values`, and says how it went. False if one failed. */
export async function sendTest(values: Values, profileEmail: string | undefined, talk: Conversation): Promise<boolean> {
  const mail = MailSettings.strip().parse(values);
  const access = mailAccess(mail, profileEmail);
  try {
    if (values.notifyUrl) {
      await notify(values.notifyUrl, SUBJECT, TEXT);
      talk.say("Sent a test to notifyUrl.");
    }
    if (access) {
      const { state, findings, remedy = "" } = await checkMail(mail, profileEmail);
      if (state !== "ok") throw new Error([...findings, remedy].join(" "));
      await send({ key: randomUUID(), to: "owner", subject: SUBJECT, text: TEXT }, access);
      talk.say(`Sent a test to ${access.owner}.`);
    }
    return true;
  } catch (error) {
    talk.warn(`The test could not be sent: ${explain(error)}`);
    return false;
  }
}

async function askForMail(known: Values, profileEmail: string | undefined, talk: Conversation): Promise<Values> {
  talk.say("The secretary needs a mail account with an app password. One of its own is safer than yours.");
  const ask = (key: string, question: string, usual?: string): Promise<string> =>
    talk.line(question, setting(key), known[key] ?? usual);
  const smtpServer = await ask("smtpServer", "Its SMTP server (smtp.example.com)");
  const imapServer = await talk.line(
    "Its IMAP server, so that you can approve by replying. Empty for none",
    (typed) => typed.trim() && setting("imapServer")(typed),
    known.imapServer ?? (smtpServer.startsWith("smtp.") ? smtpServer.replace(/^smtp([^:]*).*/, "imap$1") : ""),
  );
  const mailUser = await ask("mailUser", "Its login");
  return {
    ...{ smtpServer, mailUser, ...(imapServer && { imapServer }) },
    ...(!isAddress(mailUser) && { mailFrom: await ask("mailFrom", "Its address") }),
    mailPassword: await talk.secret("Its password", setting("mailPassword")),
    ownerEmail: await ask("ownerEmail", "Your own address", profileEmail),
  };
}

async function askForNotifyUrl(talk: Conversation): Promise<Values> {
  talk.say(
    "For ntfy, subscribe in its app to a topic that nobody can guess, and give https://ntfy.sh/TOPIC.\n" +
      "For Slack or Discord, make an incoming webhook for a private channel.",
  );
  return { notifyUrl: await talk.secret("Paste its address", setting("notifyUrl")) };
}

/** The answers are saved only after the test, because init never replaces a setting. */
export async function askHowToHear(
  config: StackConfig,
  profileEmail: string | undefined,
  talk: Conversation,
): Promise<void> {
  for (let answers: Values = {}; ; ) {
    const way = await talk.choose("How do you want to hear of a visitor's request for a call, or their message?", {
      mail: "By mail, which also sends both of you the invitation",
      notify: "By ntfy, Slack or Discord. You then write to the visitor yourself",
      backoffice: "Only in the IRC channel #backoffice, which I keep open",
    });
    if (way === "backoffice") return config.set("watchBackoffice", "true");
    const known = { ...config.values, ...answers };
    answers = way === "mail" ? await askForMail(known, profileEmail, talk) : await askForNotifyUrl(talk);
    const mistakes = way === "mail" ? mailMistakes({ ...answers, officeSsh: known.officeSsh }, profileEmail) : [];
    for (const mistake of mistakes) talk.warn(mistake);
    if (mistakes.length > 0) continue;
    const isSent = await sendTest(answers, profileEmail, talk);
    if (!(await talk.confirm(isSent ? "Has it arrived?" : "Keep these settings all the same?", isSent))) continue;
    for (const [key, value] of Object.entries(answers)) await config.set(key, value);
    return;
  }
}
