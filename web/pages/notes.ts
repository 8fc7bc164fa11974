/** Cuts the notes at their headings, so that a career written in Markdown takes the same places as one in keys. */
import { Lexer, type Token, type Tokens } from "marked";
import { topicOf } from "../../agent/profile/passages.ts";
import { periodIn } from "../../agent/profile/periods.ts";
import { type Passage, type Profile, WISHES } from "../../agent/profile/profile.ts";
import { groups, textOf } from "./markdown.ts";

export interface NotePart {
  title: string;
  /** As the note has it, if it has one. */
  heading: Tokens.Heading | undefined;
  topic: Passage["section"];
  tokens: Token[];
}

/** A dated heading is an entry, and belongs to the part that it stands in. */
const isSubject = (token: Token): token is Tokens.Heading => token.type === "heading" && !periodIn(token.text);

function cut(title: string, heading: Tokens.Heading | undefined, tokens: Token[], owner: string): NotePart[] {
  const found = title === owner ? "about" : (topicOf(title) ?? "other");
  const topic = found in WISHES ? "lookingFor" : found;
  const depth = Math.min(...tokens.filter(isSubject).map(({ depth }) => depth));
  const [lead, ...rest] = groups(tokens, (inner) => isSubject(inner) && inner.depth === depth);
  const titleOf = (inner: Tokens.Heading | undefined): string => textOf(inner?.tokens ?? []).trim() || title;
  // A file is cut at its outermost headings. Under those, only "About me" or a CV goes on to other subjects.
  const isCv = topic === "other" && rest.some((group) => topicOf(titleOf(group.heading)));
  const goesOn = topic === "about" || isCv || (!heading && (topic === "other" || depth === 1));
  if (!lead || rest.length === 0 || !goesOn) return [{ title, heading, topic, tokens }];
  const inner = rest.flatMap((group) => cut(titleOf(group.heading), group.heading, group.tokens, owner));
  return lead.tokens.length > 0 ? [{ title, heading, topic, tokens: lead.tokens }, ...inner] : inner;
}

export function partsOf({ notes, name }: Profile): NotePart[] {
  return notes.flatMap(({ title, text }) => cut(title, undefined, Lexer.lex(text), name));
}
