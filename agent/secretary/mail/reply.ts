/** Whether a message is a person's answer to one of our letters. */
import type { Email } from "postal-mime";
import { digest, OUR_HEADER, TOKEN_IN_MESSAGE_ID, TOKEN_IN_SUBJECT } from "./letter.ts";
import { isForwarded, ownWords, textOfHtml } from "./own-words.ts";
import { type Verdict, verdictOf } from "./verdict.ts";

export interface Reply {
  token: string;
  verdict: Verdict;
  /** The same whenever this message is read. */
  id: string;
}

/** RFC 3834's header, and what programs send in its place. */
const AUTOMATIC_HEADERS: Record<string, RegExp> = {
  [OUR_HEADER]: /^/,
  "auto-submitted": /^(?!no\b)/i,
  "x-autoreply": /^/,
  "x-autorespond": /^/,
  "x-failed-recipients": /^/,
  "x-forwarded-message-id": /^/,
  "resent-from": /^/,
  precedence: /^(auto.reply|bulk|junk)/i,
  "return-path": /^<\s*>/,
  "content-type": /^multipart\/report/i,
  from: /\b(mailer-daemon|postmaster)@/i,
};
const AUTOMATIC_SUBJECT =
  /^(auto(matic|matische)?[ -]?(reply|response|antwort)?|out of (the )?office|(not )?read|undeliverable)\s*:/i;
const FORWARD_SUBJECT =
  /^(\[[^\]]*\]\s*|\p{L}{1,4}\s*[:：]\s*)*\[?(fwd?|wg|tr|rv|enc|doorst|vb|pd|转发|転送)\s*[:：]/iu;
const REPLY_SUBJECT = /^(re|aw|sv|antw)\s*:/i;

function lastToken(text: string | undefined, pattern: RegExp): string | undefined {
  return [...(text ?? "").matchAll(pattern)].at(-1)?.[1];
}

function isByHand({ headers, subject = "", inReplyTo }: Email): boolean {
  if (headers.some(({ key, value }) => Object.hasOwn(AUTOMATIC_HEADERS, key) && AUTOMATIC_HEADERS[key]?.test(value))) {
    return false;
  }
  if (AUTOMATIC_SUBJECT.test(subject) || FORWARD_SUBJECT.test(subject)) return false;
  return inReplyTo !== undefined || REPLY_SUBJECT.test(subject);
}

export async function readReply(source: Buffer): Promise<Reply | undefined> {
  const { default: PostalMime } = await import("postal-mime");
  // Anyone can write to the mailbox, and what cannot be parsed is no reply.
  const mail = await PostalMime.parse(source, { forceRfc822Attachments: true }).catch(() => undefined);
  if (!mail || !isByHand(mail)) return undefined;
  const token = lastToken(mail.inReplyTo, TOKEN_IN_MESSAGE_ID) ?? lastToken(mail.subject, TOKEN_IN_SUBJECT);
  const text = mail.text?.trim() || textOfHtml(mail.html ?? "");
  if (!token || isForwarded(text)) return undefined;
  const verdict = verdictOf(ownWords(text), mail.from?.name ?? "");
  return { token, verdict, id: digest(mail.messageId ? token + mail.messageId : source) };
}
