/** Names that the agents, the site and the deployment must agree on. */

export const LOBBY = "#lobby";
export const BACKOFFICE = "#backoffice";
export const SECRETARY_NICK = "secretary";

/** Unlike any path of the owner's, because Cloudflare's free rate limit matches it on every host name in the zone. */
export const SOCKET_PATH = "/doorman-irc";

/** On a TAGMSG to the doorman: asks for its greeting. A value of 32 or more hex digits names a visit, to resume it. */
export const HELLO_TAG = "+doorman/hello";
/** On a question: asks for the answer from facts and search, which costs nothing. */
export const NO_MODEL_TAG = "+doorman/no-model";
/** Our own checks ask this, without the model. It is not recorded, so that they do not count as visitors. */
export const CHECK_QUESTION = "Which languages, and how do I get in touch?";
/** On a line of the greeting: its text is a question that the visitor might ask. */
export const SUGGESTION_TAG = "+doorman/suggestion";
/** On what a visitor says: their IANA time zone, in which times are then written for them. */
export const ZONE_TAG = "+doorman/zone";
/** On a line that offers a call, which starts with its number: "START/END" in UTC. Saying the number chooses it. */
export const SLOT_TAG = "+doorman/slot";
/** On a NOTICE: its text says what the doorman is doing, and is stale once the next line comes. */
export const STATUS_TAG = "+doorman/status";
/** On a line of an answer: JSON that gives each reference in it a permalink, or "" if it has none. */
export const CITES_TAG = "+doorman/cites";
/** On a TAGMSG to the doorman: a reference that it has given this visitor. Its reply repeats this tag. */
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
