import { createHash } from "node:crypto";
import { clip } from "../../runtime/text.ts";

export interface Server {
  host: string;
  port: number;
  username: string;
  password: string;
  /** TLS from the first byte, as on 993, or after STARTTLS, as on 587. Either way it is required and verified. */
  tls: "implicit" | "starttls";
}

export type MailAccess =
  { folder: string; owner: string } | { smtp: Server; imap?: Server; from: string; owner: string };

/** Only a server on this machine may do without TLS. One that offers it is still verified. */
export function isLoopback(host: string): boolean {
  return ["localhost", "127.0.0.1", "::1"].includes(host);
}

export interface Email {
  /** Posting a key again does nothing, even after the email was sent. */
  key: string;
  to: "owner" | { name: string; email: string };
  subject: string;
  /** With a token, it must start with our own words: some mail programs quote it with no mark. */
  text: string;
  /** For an email to the owner that has no token. An answer to a token must never go to anyone else. */
  replyTo?: string;
  /** 32 hex digits, which any ordinary reply carries back. Only for the owner. */
  token?: string;
  /** iCalendar text with a METHOD. */
  invitation?: string;
  /** Whose erasure takes this email with it. */
  visitor?: string;
  /** For the owner: alerts and calls each have their own queue and daily limit, and go before the rest. */
  lane?: "urgent" | "call";
  /** The text for notifyUrl, with no token in it. Without one, the email goes only by mail. */
  notice?: string;
}

/** Marks our own mails, which can arrive in the mailbox that we read. */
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

export function senderOf(access: MailAccess): string {
  return "from" in access ? access.from : "doorman@localhost";
}

/** With a token, the first paragraph is followed by links that open a ready reply. */
function withLinks({ subject, text, token }: Email, access: MailAccess): string {
  if (!token) return text;
  const address = encodeURIComponent(senderOf(access)).replace("%40", "@");
  const reply = encodeURIComponent(`Re: ${oneLine(subject).split(":")[0]} [doorman ${token}]`);
  const links = ["approve", "decline"].map((word) => `To ${word}: mailto:${address}?subject=${reply}&body=${word}`);
  return text.replace(/(?=\n\n)|$/, () => `\n\n${links.join("\n")}`);
}

/** A visitor's lines start with "|", so they never match. */
const LINK = /^To (approve|decline): (mailto:\S+)$/gm;

/** Many mail programs make no link of a mailto: address in plain text, or drop its subject. */
function asHtml(text: string): string {
  const escaped = text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<div>${escaped.replace(LINK, '<a href="$2">Reply "$1"</a>').replaceAll("\n", "<br>\n")}</div>`;
}

/** Enough for all but the conversation. */
const COMBINED_CHARACTERS = 20_000;

/** Several emails to the owner as one. It has no token of its own, so each is answered by its links. */
export function combined(emails: Email[], access: MailAccess): Email {
  const parts = emails.map(
    (email) => `== ${oneLine(email.subject)}\n\n${clip(withLinks(email, access).trim(), COMBINED_CHARACTERS)}`,
  );
  const heading =
    "Today's limit on mails is reached, so these come together. A reply to this mail does nothing: use the links, commands and addresses in it.";
  return {
    key: emails.map(({ key }) => key).join(),
    to: "owner",
    subject: `Doorman: ${emails.length} mails in one`,
    text: `${[heading, ...parts].join("\n\n")}\n`,
  };
}

/** The email as nodemailer takes it. */
export function compose(email: Email, access: MailAccess) {
  const from = senderOf(access);
  const { to, token, invitation } = email;
  const ownersReplyTo = token ? undefined : email.replyTo;
  const replyTo = to === "owner" ? ownersReplyTo : access.owner;
  const method = invitation?.match(/^METHOD:(\w+)/m)?.[1] ?? "REQUEST";
  const id = ["doorman", digest(email.key), ...(token ? [token] : [])].join(".");
  // Our own line comes last, so that a quotation which a mail program wraps badly never ends in a visitor's words.
  const text = token ? `${withLinks(email, access).trimEnd()}\n\n[doorman ${token}]\n` : email.text;
  return {
    from: { name: "Doorman", address: from },
    to: to === "owner" ? { name: "", address: access.owner } : { name: oneLine(to.name), address: to.email },
    ...(replyTo && isAddress(replyTo) && { replyTo: { name: "", address: replyTo } }),
    subject: oneLine(email.subject) + (token ? ` [doorman ${token}]` : ""),
    messageId: `<${id}@${from.split("@")[1]}>`,
    text,
    ...(text.match(LINK) && { html: asHtml(text) }),
    ...(invitation && { icalEvent: { method, filename: "invitation.ics", content: invitation } }),
    headers: { [OUR_HEADER]: "1", "Auto-Submitted": "auto-generated", "X-Auto-Response-Suppress": "OOF, AutoReply" },
    disableFileAccess: true,
    disableUrlAccess: true,
  };
}
