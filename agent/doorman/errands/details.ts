/** Reads "Sam Lee, sam@example.org, about the SRE role", and the other ways in which people write that. */
import { Email, MAX_NAME_CHARACTERS } from "../../contract/hand-off.ts";
import { clip } from "../../irc/text.ts";
import { EMAIL } from "../answers/claims/contacts.ts";

export interface Details {
  name?: string | undefined;
  email?: string | undefined;
  /** They wrote something like an address that is not one. */
  hasBadEmail: boolean;
  /** Whatever else they said. */
  rest: string;
}

const LIKE_EMAIL = /(?<!\S)[^\s@]+@[^\s,;]*/;
const FILLER =
  /^(hi|hello|hey|sure|ok|okay|yes|yep|no|great|perfect|thanks|thank you|sorry|actually|oops|try again|retry|again)$/i;
const BEFORE_NAME =
  /^(?:(?:hi|hello|sure|ok|yes|and) )?(?:i['’]?m|i am|it['’]?s(?! about| for)|this is|(?:my )?name(?: is|['’]s|:)) /i;
const CORRECTS_NAME = /\bname(?: is|['’]s|:) /i;
const BEFORE_EMAIL =
  /(?:\band )?(?:\b(?:my )?e-?mail(?: address)?(?: is|:)?|\b(?:you can )?reach me at|\bat)? ?[<(]?(?:mailto:)?$/i;
const BETWEEN_PARTS = /[,;!\n]| [-–—/|](?: |$)|(?<=\p{L}{3})\. | (?=(?:from|about|at) )/u;
const NAME = /^(?!(?:about|from|at|re|it['’]?s) )[\p{L}\p{M}.'’-]+(?: [\p{L}\p{M}.'’-]+){0,4}$/iu;

export function emailIn(text: string): string | undefined {
  // The end of r&d@example.org is an address too, but somebody else's.
  const isWhole = (at: number): boolean =>
    !/[!#$%&*/=?^`{|}~]['.+-]*$|[\w.+-]'+$/.test(text.slice(Math.max(0, at - 64), at));
  return [...text.matchAll(EMAIL)].find((found) => isWhole(found.index) && Email.safeParse(found[0]).success)?.[0];
}

/** With `hasName`, only "my name is" gives another. */
export function detailsIn(written: string, hasName: boolean): Details {
  // A phone's keyboard curls the apostrophe of o'neil@example.org too.
  const text = written.replace(/[^\S\n]+/g, " ").replace(/’(?=[\w.+-]{1,64}@)/g, "'");
  const email = emailIn(text);
  const address = email ?? LIKE_EMAIL.exec(text)?.[0];
  const [before = "", ...after] = address ? text.split(address) : [text];
  const parts = [address ? before.replace(BEFORE_EMAIL, "") : before, after.join(" ").replace(/^[>)]/, "")]
    .flatMap((side) => side.split(BETWEEN_PARTS))
    .map((part) => part.replace(/^[ .:]+|(?<![ .:])[ .:]+$/g, ""))
    .filter((part) => part && !FILLER.test(part));
  const first = (parts[0] ?? "").replace(BEFORE_NAME, "").replace(/ here$/i, "");
  const isName = NAME.test(first) && (!hasName || CORRECTS_NAME.test(parts[0] ?? ""));
  return {
    name: isName ? clip(first, MAX_NAME_CHARACTERS) : undefined,
    email,
    hasBadEmail: address !== email,
    rest: parts.slice(isName ? 1 : 0).join(", "),
  };
}
