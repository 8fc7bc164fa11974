import { createHash } from "node:crypto";
import type { MailAccess } from "./account.ts";

export interface Letter {
  /** Posting a key again does nothing, even after the letter was sent. */
  key: string;
  to: "owner" | { name: string; email: string };
  subject: string;
  /** With a token, it must start with our own words: some mail programs quote it with no mark. */
  text: string;
  /** For a letter to the owner that has no token. An answer to a token must never go to anyone else. */
  replyTo?: string;
  /** 32 hex digits, which any ordinary reply carries back. Only for the owner. */
  token?: string;
  /** iCalendar text with METHOD:REQUEST. */
  invitation?: string;
  /** Whose erasure takes this letter with it. */
  visitor?: string;
  /** An alert to the owner, which does not wait behind the daily cap. */
  urgent?: boolean;
}

/** Marks our own letters, which can arrive in the mailbox that we read. */
export const OUR_HEADER = "x-doorman-letter";
export const TOKEN_IN_SUBJECT = /\[doorman\s+([\da-f]{32})\]/g;
export const TOKEN_IN_MESSAGE_ID = /<doorman\.[\da-f]{32}\.([\da-f]{32})@/g;

/** Exactly one plain address, so that no text can add a recipient. */
export function isAddress(text: string): boolean {
  return text.length <= 254 && /^[\w.!#$&'*+/=?^`{|}~-]+@[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)*$/u.test(text);
}

export function digest(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 32);
}

/** A mail reader would decode "=?", and show something other than what was checked. */
function oneLine(text: string): string {
  return text
    .replace(/[\p{Cc}\s\u202a-\u202e\u2066-\u2069]+/gu, " ")
    .replaceAll("=?", "= ?")
    .trim();
}

/** The letter as nodemailer takes it. */
export function compose(letter: Letter, access: MailAccess) {
  const from = "from" in access ? access.from : "doorman@localhost";
  const { to, token, invitation } = letter;
  const ownersReplyTo = token ? undefined : letter.replyTo;
  const replyTo = to === "owner" ? ownersReplyTo : access.owner;
  const id = ["doorman", digest(letter.key), ...(token ? [token] : [])].join(".");
  return {
    from: { name: "Doorman", address: from },
    to: to === "owner" ? { name: "", address: access.owner } : { name: oneLine(to.name), address: to.email },
    ...(replyTo && isAddress(replyTo) && { replyTo: { name: "", address: replyTo } }),
    subject: oneLine(letter.subject) + (token ? ` [doorman ${token}]` : ""),
    messageId: `<${id}@${from.split("@")[1]}>`,
    // Our own line comes last, so that a quotation which a mail program wraps badly never ends in a visitor's words.
    text: token ? `${letter.text.trimEnd()}\n\n[doorman ${token}]\n` : letter.text,
    ...(invitation && { icalEvent: { method: "REQUEST", filename: "invitation.ics", content: invitation } }),
    headers: { [OUR_HEADER]: "1", "Auto-Submitted": "auto-generated", "X-Auto-Response-Suppress": "OOF, AutoReply" },
    disableFileAccess: true,
    disableUrlAccess: true,
  };
}
