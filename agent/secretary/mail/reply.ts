/** Whether a message is a person's answer to one of our emails, and what it says. */
import type { Email } from "postal-mime";
import { digest, OUR_HEADER, TOKEN_IN_MESSAGE_ID, TOKEN_IN_SUBJECT } from "./email.ts";
import { aboveQuotation, isForwarded, linesOf, ownWords, textOfHtml } from "./own-words.ts";

export type Verdict = "approve" | "decline" | "unclear";

const phrases = (list: string): RegExp => new RegExp(`(?<!\\S)(${list.replaceAll(", ", "|")})(?!\\S)`, "gu");

const YES = phrases(
  "yes, yep, yeah, ok, okay, sure, (i )?(approve|accept|confirm)( it| this)?, approved, accepted, confirmed, " +
    "go ahead, book it, sounds good, (that )?works for me, that works, 👍",
);
const NO = phrases(
  "no, nope, (i )?(decline|reject)( it| this)?, declined, rejected, not interested, not this time, 👎",
);
const COURTESY = phrases("(many )?thanks, thank you, please, cheers, see you then, (hi|hello|hey)( doorman)?");
const APOLOGY = phrases("sorry");
const SIGNATURE = /^(--$|sent (from|with|via) |get outlook for )/i;
const SIGN_OFF = /^((best|kind|warm) )?(regards|wishes)$|^(best|sincerely)$/;
const POSTSCRIPT = /^p\.? ?s\b/i;

/** Keeps "?" and emoji, which change the meaning. */
function plain(line: string): string {
  return line
    .toLowerCase()
    .replace(/\p{Cf}|\p{Emoji_Modifier}|\ufe0f/gu, "")
    .replace(/[\s.,;:!*_"'“”‘’()–—-]+/g, " ")
    .trim();
}

function exactVerdict(line: string): Verdict | undefined {
  return /^(approve|decline)[.!]?$/.exec(line.toLowerCase())?.[1] as Verdict | undefined;
}

/** The very word that our mail asks for, as the first line, counts whatever footer or quotation follows. */
function verdictOf(text: string, writer: string): Verdict {
  const [first = "", ...rest] = aboveQuotation(linesOf(text));
  const verdict = exactVerdict(first);
  if (!verdict) return verdictInWords(ownWords(text), writer);
  return rest.some((line) => POSTSCRIPT.test(line) || (exactVerdict(line) ?? verdict) !== verdict)
    ? "unclear"
    : verdict;
}

/** Any other wording counts only if nothing else stands beside it. */
function verdictInWords(lines: string[], writer: string): Verdict {
  if (lines.some((line) => POSTSCRIPT.test(line))) return "unclear";
  const names = plain(writer).split(" ");
  const isName = (word: string): boolean => names.includes(word);
  const endsIt = (line: string): boolean =>
    SIGNATURE.test(line) || SIGN_OFF.test(plain(line)) || (plain(line) !== "" && plain(line).split(" ").every(isName));
  const end = lines.findIndex(endsIt);
  const words = plain((end < 0 ? lines : lines.slice(0, end)).join(" ")).replace(COURTESY, "");
  const saysOnly = (text: string, meaning: RegExp): boolean => {
    const rest = text.replace(meaning, "");
    return rest !== text && rest.split(" ").every((word) => word === "" || isName(word));
  };
  if (saysOnly(words, YES)) return "approve";
  return saysOnly(words.replace(APOLOGY, ""), NO) ? "decline" : "unclear";
}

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

function isByHand({ headers, subject = "", messageId }: Email): boolean {
  if (headers.some(({ key, value }) => Object.hasOwn(AUTOMATIC_HEADERS, key) && AUTOMATIC_HEADERS[key]?.test(value))) {
    return false;
  }
  if (lastToken(messageId, TOKEN_IN_MESSAGE_ID)) return false;
  return !AUTOMATIC_SUBJECT.test(subject) && !FORWARD_SUBJECT.test(subject);
}

export async function readReply(source: Buffer): Promise<Reply | undefined> {
  const { default: PostalMime } = await import("postal-mime");
  // Anyone can write to the mailbox, and what cannot be parsed is no reply.
  const mail = await PostalMime.parse(source, { forceRfc822Attachments: true }).catch(() => undefined);
  if (!mail || !isByHand(mail)) return undefined;
  const token = lastToken(mail.inReplyTo, TOKEN_IN_MESSAGE_ID) ?? lastToken(mail.subject, TOKEN_IN_SUBJECT);
  const text = mail.text?.trim() || textOfHtml(mail.html ?? "");
  if (!token || isForwarded(text)) return undefined;
  const verdict = verdictOf(text, mail.from?.name ?? "");
  if (mail.inReplyTo === undefined && !REPLY_SUBJECT.test(mail.subject ?? "")) {
    // A mail made from a link answers none. Nor does a forward in another language, but that holds our mail.
    const isMeant = verdict !== "unclear" || /^(approve|decline)/i.test(text);
    if (!isMeant || text.includes("[doorman")) return undefined;
  }
  return { token, verdict, id: digest(mail.messageId ? token + mail.messageId : source) };
}
