/** What the owner says about themselves. All of it is public. */
export interface Profile {
  name: string;
  headline: string;
  summary?: string | undefined;
  location?: string | undefined;
  timeZone?: string | undefined;
  contact: { email?: string | undefined; phone?: string | undefined; links: string[] };
  cv: Record<Section, Entry[]>;
  lookingFor: Partial<Record<Wish, string | undefined>>;
  projects: Project[];
  /** These outrank everything else. */
  answers: { question: string; answer: string }[];
  suggestions: string[];
  /** The Markdown files beside profile.yaml. */
  notes: { title: string; text: string }[];
  /** All of the above, in the pieces that an answer cites. */
  passages: Passage[];
}

/** Each with its heading. */
export const SECTIONS = {
  work: "Work",
  education: "Education",
  skills: "Skills",
  talks: "Talks",
  languages: "Spoken languages",
  publications: "Publications",
  certificates: "Certificates",
  awards: "Awards",
  volunteer: "Volunteering",
  interests: "Interests",
} as const;
export type Section = keyof typeof SECTIONS;

export const WISHES = {
  roles: "Roles",
  start: "Start",
  pay: "Pay",
  place: "Place",
  rightToWork: "Right to work",
} as const;
export type Wish = keyof typeof WISHES;

/** The names are JSON Resume's, in profile.yaml too. */
export const ENTRY_TEXTS = [
  "position",
  "title",
  "studyType",
  "area",
  "language",
  "name",
  "organization",
  "institution",
  "event",
  "entity",
  "awarder",
  "issuer",
  "publisher",
  "location",
  "type",
  "level",
  "fluency",
  "score",
  "description",
  "summary",
  "startDate",
  "endDate",
  "date",
  "releaseDate",
] as const;
export const ENTRY_LISTS = ["roles", "highlights", "keywords", "courses"] as const;

/** A job, a degree, a talk or the like. Dates stay as they were typed. */
export type Entry = Partial<
  Record<(typeof ENTRY_TEXTS)[number] | "url", string | undefined> &
    Record<(typeof ENTRY_LISTS)[number], string[] | undefined>
>;

export type Project = Entry & { name: string };

export interface Passage {
  /** As an answer writes it: `profile:work-acme`. */
  reference: string;
  /** What it is about. For a note, that is told from its headings. A `break` is listed among the jobs, and is none. */
  section:
    | Section
    | Wish
    | "break"
    | "about"
    | "location"
    | "contact"
    | "lookingFor"
    | "projects"
    | "answers"
    | "other";
  /** From the outermost in. */
  headings: string[];
  text: string;
  period?: Period | undefined;
}

/** Each is a year, or a year and a month, as in 2021-03. Without an end, it lasts to this day. */
export interface Period {
  start: string;
  end?: string | undefined;
}

export interface Repository {
  name: string;
  /** `bundle` is how a local repository reaches the edge. */
  kind: "remote" | "local" | "bundle";
  location: string;
  /** Whether the owner lets a local repository leave their machine. */
  public: boolean;
  /** The page under which files can be linked to. */
  webUrl?: string | undefined;
  description?: string | undefined;
  /** Paths that nobody is shown, as in a .gitignore. */
  exclude?: string[] | undefined;
}

export function contactDetails({ contact }: Pick<Profile, "contact">): string[] {
  return [contact.email, contact.phone, ...contact.links].filter((detail) => detail !== undefined);
}
