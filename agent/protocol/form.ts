/** The form for a call or a message, as it passes between the doorman and the page. */

export const NAME_CHARACTERS = 80;
/** A message, or a call's topic. */
export const TEXT_CHARACTERS = 4000;

/** The link in a confirmation is the site's origin, this and a token. The page is there whoever made the home page. */
export const CALL_LINK = "/embed/#call=";

/** On a TAGMSG, in parts: a `Submission` to the doorman, and from it a `View`, or null when the form is put away. */
export const FORM_TAG = "+doorman/form";

export type Kind = "call" | "message";

/** What is not yet given is empty. */
export interface Values {
  /** A call's, in UTC. */
  start: string;
  zone: string;
  name: string;
  email: string;
  /** The message, or the call's topic. */
  text: string;
}

export interface View {
  kind: Kind;
  values: Values;
  /** When a call could start, in minutes since 1970, and how many it lasts. */
  starts: number[];
  minutes: number;
  /** A start on the day to show first. */
  near: number | undefined;
  /** The form came from a mailed link, and the office keeps all but the time. */
  onlyTime: boolean;
  /** What happens once it is sent. */
  terms: string;
}

export type Submission =
  /** What was edited on the page. It goes ahead of a typed line, which may be about it. */
  | { action: "fill"; kind: Kind; values: Partial<Values> }
  /** The button under the fields, with all that they show. */
  | { action: "send"; kind: Kind; values: Values; onlyTime: boolean }
  | { action: "link"; token: string };
