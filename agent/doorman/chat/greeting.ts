import { BUTTONS, GREETING_TAG, LOBBY } from "../../protocol/chat.ts";
import type { Dossier } from "../dossier.ts";
import { suggestionsOf } from "../quotes/quote.ts";
import type { Visitor } from "./visitor.ts";

function introduction({ profile: { name } }: Dossier): string {
  return `Hello! I am ${name}'s doorman, an AI that answers from real code. ${name} can read this conversation.`;
}

/** The page makes a button of each suggestion. */
export function greetInBrowser(visitor: Visitor, dossier: Dossier): void {
  visitor.greeted = true;
  visitor.say(false, introduction(dossier), { [GREETING_TAG]: "1" });
  visitor.offer(false, [...suggestionsOf(dossier), BUTTONS.job, BUTTONS.call]);
}

/** Once, and by notice: the channel does not see it, and no bot answers it. */
export function greetOnIrc(visitor: Visitor, dossier: Dossier, nick: string, inLobby: boolean): void {
  if (visitor.greeted) return;
  visitor.greeted = true;
  // irssi shows a notice that starts so in the channel's window.
  const place = inLobby ? `[${LOBBY}] ` : "";
  const how = inLobby ? `Start a line with "${nick}:" to ask, or send me a private message. ` : "";
  const questions = [...suggestionsOf(dossier), BUTTONS.call].map((question) => `"${question}"`);
  visitor.notice(inLobby, place + introduction(dossier));
  visitor.notice(inLobby, `${place}${how}You could ask: ${questions.join(", ")}`);
}
