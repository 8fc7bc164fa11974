/** Cuts a profile into the pieces that an answer cites: one for each entry, and one for each paragraph of a note. */
import { Lexer, type Token, type Tokens } from "marked";
import { isBreak, periodIn, periodOf } from "./periods.ts";
import {
  contactDetails,
  type Entry,
  type Passage,
  type Profile,
  SECTIONS,
  type Section,
  WISHES,
  type Wish,
} from "./profile.ts";

type Piece = Omit<Passage, "reference"> & { name: string };

/** The first that a heading matches tells what stands under it. */
const HEADINGS: [Passage["section"], RegExp][] = [
  ["rightToWork", /\b(visas?|right to work|work (permit|authori[sz]ation)|citizenship)\b/i],
  ["pay", /^(salary|pay|compensation|rates?)\b/i],
  ["start", /^(availability|notice)\b/i],
  ["lookingFor", /\b(looking for|seeking|next (role|job|step)|hir(e|ing) me|open to|what i want|job search)\b/i],
  ["interests", /\b(interests|hobbies|outside (of )?work|(spare|free) time|away from)\b/i],
  ["volunteer", /\bvolunteer/i],
  ["projects", /\b(projects|open.source|repositories)\b/i],
  ["work", /^work$|\b(experience|career|employment|jobs|positions|work history|where i.* worked)\b/i],
  ["education", /\b(education|studies|degrees?|university|school)\b/i],
  ["skills", /\b(skills|stack|technolog\w+|tools|toolbox|expertise|programming languages)\b/i],
  ["languages", /\b(languages|i speak)\b/i],
  ["talks", /\b(talks|speaking|conferences|presentations)\b/i],
  ["publications", /\b(publications|papers|writing|books|articles)\b/i],
  ["certificates", /\bcertifi/i],
  ["awards", /\b(awards|honou?rs|prizes)\b/i],
  ["about", /^(about|summary|bio|intro\w*|who i am|profile)\b/i],
];

export function topicOf(heading: string): Passage["section"] | undefined {
  return HEADINGS.find(([, words]) => words.test(heading))?.[0];
}

function joined(parts: (string | false | undefined)[], separator: string): string {
  return parts.filter(Boolean).join(separator);
}

/** What it is, and where: "Staff Engineer, Acme, Lisbon". */
export function titleOf(entry: Entry): string {
  const degree = joined([entry.studyType, entry.area], " in ");
  const { position, title, language, name, organization, institution, event, entity, awarder, issuer } = entry;
  const where = [name, organization, institution, event, entity, awarder, issuer, entry.publisher, entry.location];
  return joined([position, title, language, degree, ...where], ", ");
}

export function datesOf({ startDate, endDate, date, releaseDate }: Entry): string {
  const period = startDate ? `${startDate} to ${endDate ?? "present"}` : endDate && `until ${endDate}`;
  return joined([period, date, releaseDate], ", ");
}

function textOf(entry: Entry): string {
  const { type, roles = [], level, fluency, score, highlights = [], keywords = [], courses = [] } = entry;
  const aside = joined([type, ...roles, level, fluency, datesOf(entry), score && `score ${score}`], ", ");
  const details = [entry.description, entry.summary, ...highlights, [...keywords, ...courses].join(", "), entry.url];
  const head = joined([titleOf(entry), aside && `(${aside})`], " ");
  return joined([head, joined(details, "; ").replaceAll(".; ", ". ")], ": ");
}

function piecesOfKeys(profile: Omit<Profile, "passages">): Piece[] {
  const piece = (
    section: Passage["section"],
    heading: string,
    name: string,
    text: string | false | undefined,
  ): Piece => ({ section, headings: [heading], name, text: text || "" });
  const entries = (section: Section | "projects", heading: string, list: Entry[]): Piece[] =>
    list.map((entry) => ({
      ...piece(
        section === "work" && isBreak(titleOf(entry)) ? "break" : section,
        heading,
        `${section} ${entry.name ?? entry.language ?? entry.institution ?? titleOf(entry)}`,
        textOf(entry),
      ),
      period: periodOf(entry.startDate, entry.endDate),
    }));
  const { name, headline, summary, location, timeZone, cv, lookingFor } = profile;
  const contact = contactDetails(profile).join(" or ");
  return [
    ...profile.answers.map(({ question, answer }, index) => piece("answers", question, `answer ${index + 1}`, answer)),
    piece("about", "In short", "headline", `${name}: ${headline}`),
    piece("about", "In short", "summary", summary),
    piece(
      "location",
      "In short",
      "location",
      joined([location && `Based in ${location}.`, timeZone && `Time zone: ${timeZone}.`], " "),
    ),
    piece("contact", "In short", "contact", contact && `You can reach ${name} at ${contact}`),
    ...(Object.keys(WISHES) as Wish[]).map((wish) =>
      piece(wish, "Looking for", WISHES[wish], lookingFor[wish] && `${WISHES[wish]}: ${lookingFor[wish]}`),
    ),
    ...(Object.keys(SECTIONS) as Section[]).flatMap((section) => entries(section, SECTIONS[section], cv[section])),
    ...entries("projects", "Projects", profile.projects),
  ];
}

/** A list of dated items is a list of entries. */
function blocksOf(token: Token): string[] {
  const items = token.type === "list" ? (token as Tokens.List).items.map(({ text }) => text) : [];
  return items.length > 0 && items.every((item) => periodIn(item.split("\n")[0] ?? "")) ? items : [token.raw];
}

function piecesOfNote({ title, text }: Profile["notes"][number]): Piece[] {
  const pieces: Piece[] = [];
  /** By depth. */
  const open: string[] = [];
  let last: Piece | undefined;
  const add = (block: string): void => {
    const headings = open.some(Boolean) ? open.filter(Boolean) : [title];
    const name = headings.at(-1) ?? title;
    // A dated heading names one entry, and a company may well be called "Acme Tools".
    const isEntry = periodIn(name) !== undefined;
    const topics = [title, ...headings.filter((heading) => !periodIn(heading))].reverse();
    const section = topics.map(topicOf).find(Boolean) ?? "other";
    const isDated = isEntry || section === "work" || section === "education";
    const period = isDated ? periodIn(isEntry ? name : block.split("\n").slice(0, 2).join(" ")) : undefined;
    if (last && (isEntry || last.text.endsWith(":") || (last.period && !period)))
      last.text = `${last.text}\n${block}`.trim();
    else {
      // Under "About me", a file may go on to headings about anything.
      const isOther = section === "about" && headings.length > 1 && !/^about/i.test(name);
      last = {
        section: period && (isBreak(name) || isBreak(block)) ? "break" : isOther ? "other" : section,
        headings,
        name,
        text: block,
        period,
      };
      pieces.push(last);
    }
  };
  const tokens = Lexer.lex(text).filter(({ type }) => type !== "space" && type !== "hr");
  for (const [index, token] of tokens.entries()) {
    if (token.type !== "heading") {
      for (const block of blocksOf(token)) add(block.trim());
      continue;
    }
    open.length = token.depth;
    open[token.depth] = token.text;
    last = undefined;
    // A heading with nothing under it is all that the owner has to say of that.
    const next = tokens[index + 1];
    if (!next || (next.type === "heading" && next.depth <= token.depth)) add(token.text);
  }
  return pieces;
}

export function passagesOf(profile: Omit<Profile, "passages">): Passage[] {
  const taken = new Set<string>();
  return [...piecesOfKeys(profile), ...profile.notes.flatMap(piecesOfNote)]
    .filter(({ text }) => text)
    .map(({ name, ...piece }) => {
      const words = name
        .replace(/\(.*/, "")
        .normalize("NFD")
        .replace(/\p{M}/gu, "")
        .toLowerCase()
        .match(/[a-z\d]+/g) ?? ["note"];
      const stem = `profile:${words.slice(0, 5).join("-").slice(0, 48).replace(/-$/, "")}`;
      let reference = stem;
      for (let number = 2; taken.has(reference); number++) reference = `${stem}-${number}`;
      taken.add(reference);
      return { reference, ...piece };
    });
}
