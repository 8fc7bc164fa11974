/** Names that the agents, the site and the deployment must agree on. */

export const LOBBY = "#lobby";
export const BACKOFFICE = "#backoffice";
export const SECRETARY_NICK = "secretary";

/** Unlike any path of the owner's, because Cloudflare's free rate limit matches it on every host name in the zone. */
export const SOCKET_PATH = "/doorman-irc";

/** On a TAGMSG to the doorman: asks for its greeting. */
export const HELLO_TAG = "+doorman/hello";
/** On a question: asks for the answer from facts and search, which costs nothing. */
export const NO_MODEL_TAG = "+doorman/no-model";
/** On a line of the greeting: its text is a question that the visitor might ask. */
export const SUGGESTION_TAG = "+doorman/suggestion";
/** "active" while the doorman works on an answer, and "done" after its last line. */
export const TYPING_TAG = "+typing";

/** The text that fits in one IRC line beside the longest sender and target that our Ergo allows. */
export const LINE_BYTES = 400;
