/** Every word up to the signature must be known. A wrong guess books a meeting, and "unclear" costs one more mail. */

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

export function verdictOf(lines: string[], writer: string): Verdict {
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
