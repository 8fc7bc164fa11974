/** Names that the agents, the site and the deployment must agree on. */

export const STEWARD_NICK = "steward";

export const LOBBY = "#lobby";
export const BACKOFFICE = "#backoffice";
export const SECRETARY_NICK = "secretary";

/** Unlike any path of the owner's, because Cloudflare's free rate limit matches it on every host name in the zone. */
export const SOCKET_PATH = "/doorman-irc";

/** On a TAGMSG to the doorman: asks for its greeting. A value of 32 or more hex digits names a visit, to resume it. */
export const HELLO_TAG = "+doorman/hello";
/** On a hello: the LABEL of a link with `?from=LABEL`, by which the owner knows which application brought the visitor. */
export const FROM_TAG = "+doorman/from";
export const LABEL_CHARACTERS = 60;
/**
 * On each private line to the page: "CONVERSATION/NUMBER". On a hello or a question from it: the last one that it has,
 * so that what a dead socket swallowed is said again.
 */
export const NUMBER_TAG = "+doorman/number";
/** On a question: asks for the answer from facts and search, which costs nothing. */
export const NO_MODEL_TAG = "+doorman/no-model";
/** Our own checks ask this, without the model. It is not recorded, so that they do not count as visitors. */
export const CHECK_QUESTION = "Which languages, and how do I get in touch?";
/** On the first line of the greeting. A second one means that the doorman has forgotten the visit. */
export const GREETING_TAG = "+doorman/greeting";
/** On a line: its text is something that the visitor might say next. */
export const SUGGESTION_TAG = "+doorman/suggestion";
/**
 * On a TAGMSG to the doorman, in parts: a job advertisement. As a message it would pass Ergo's
 * limit, which is what keeps floods out of #lobby.
 */
export const JOB_TAG = "+doorman/job";
/** On a line of a job's fit: its finding. The text is the three cells. */
export const ROW_TAG = "+doorman/row";
/** On a line of an answer: it is code. */
export const CODE_LINE_TAG = "+doorman/is-code";
/** On a line of an answer: it goes on with the one before, after a space if the value is "space". */
export const GOES_ON_TAG = "+doorman/goes-on";
/** On what a visitor says: their IANA time zone, in which times are then written for them. */
export const ZONE_TAG = "+doorman/zone";
/** On a line that offers a call, which starts with its number: "START/END" in UTC. Saying the number chooses it. */
export const SLOT_TAG = "+doorman/slot";
/** On a NOTICE: its text says what the doorman is doing, and is stale once the next line comes. */
export const STATUS_TAG = "+doorman/status";
/** On a line of an answer: JSON that gives each reference in it a permalink, or "" if it has none, and a seal. */
export const CITES_TAG = "+doorman/cites";
/** On a TAGMSG to the doorman: "REFERENCE SEAL", to see what it stands for. The reply repeats this tag. */
export const LINES_TAG = "+doorman/lines";
/** On that reply: the cited lines, or as many as fit. It is missing if they cannot be had. */
export const CODE_TAG = "+doorman/code";
/** "active" while the doorman works on an answer, and "done" after its last line. */
export const TYPING_TAG = "+typing";
/** On a private NOTICE: has a client show it in that channel's window. */
export const CHANNEL_CONTEXT_TAG = "+draft/channel-context";
/** The capability, and the type of batch, for a message of several lines. */
export const MULTILINE = "draft/multiline";

/** The text that fits in one IRC line beside the longest sender and target that our Ergo allows. */
export const LINE_BYTES = 400;
/** The most of one question, however many lines it takes. */
export const QUESTION_CHARACTERS = 2000;
export const JOB_CHARACTERS = 12_000;

/** The exact words of these buttons are read by code, with or without a model. */
export const BUTTONS = {
  call: "Can I book a call?",
  message: "Leave a message",
  job: "Check a job ad",
  change: "Change my request",
  cancel: "Cancel my request",
} as const;

export const FINDINGS = { code: "In own code", cv: "In the CV only", none: "Not found" } as const;
export type Finding = keyof typeof FINDINGS;
export const ROW_JOINT = " | ";

/** A long text as the values of a tag, each "NUMBER/COUNT TEXT". A thousand characters fit, whatever their script. */
export function inParts(text: string): string[] {
  const parts = text.match(/.{1,1000}/gsu) ?? [];
  return parts.map((part, index) => `${index + 1}/${parts.length} ${part}`);
}

const MAX_PARTS = 40;

/** Gathers parts in `taken`. With the last one it gives the whole, or "" if a part is missing. */
export function takePart(taken: string[], value: string): string | undefined {
  const [, number, count, text = ""] = /^(\d+)\/(\d+) (.*)$/s.exec(value) ?? [];
  if (number === "1") taken.length = 0;
  if (Number(number) === taken.length + 1 && Number(number) <= MAX_PARTS) taken.push(text);
  if (number !== count) return undefined;
  const parts = taken.splice(0);
  return parts.length === Number(count) ? parts.join("") : "";
}
