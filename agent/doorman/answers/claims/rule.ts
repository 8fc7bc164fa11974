/** Finds one kind of claim in a sentence, and says whether it is founded. With undefined it leaves that to later rules. */
export type Rule = [pattern: RegExp, isFounded: (match: string, ...groups: string[]) => boolean | undefined];

/** Whether a text has a term by itself, and not as part of a longer one. */
export function holds(text: string, term: string, before: RegExp = /\w$/, after: RegExp = /^\w/): boolean {
  for (let at = text.indexOf(term); at !== -1; at = text.indexOf(term, at + 1)) {
    const end = at + term.length;
    if (!before.test(text.charAt(at - 1)) && !after.test(text.slice(end, end + 2))) return true;
  }
  return false;
}
