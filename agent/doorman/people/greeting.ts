import { LOBBY, SUGGESTION_TAG } from "../../contract/chat.ts";
import type { Knowledge } from "../knowledge.ts";
import type { Visitor } from "./visitor.ts";

function introduction({ profile: { name } }: Knowledge): string {
  return `Hello! I am ${name}'s doorman, an AI that answers from real code. ${name} can read this conversation.`;
}

/** Only questions that have an answer, with or without the model. */
function suggestions({ profile, mirrors }: Knowledge): string[] {
  const tested = mirrors.find(({ facts }) => facts.tests.count !== null);
  const project = profile.projects[0] ?? mirrors[0];
  return [
    tested && `How is ${tested.name} tested?`,
    mirrors.length > 0 && `Which languages does ${profile.name} use?`,
    project && `Tell me about ${project.name}`,
    "How do I get in touch?",
    "Can I book a call?",
  ].filter((question) => typeof question === "string");
}

/** The page makes a button of each suggestion. */
export function greetInBrowser(visitor: Visitor, knowledge: Knowledge): void {
  visitor.greeted = true;
  visitor.say(false, introduction(knowledge));
  for (const question of suggestions(knowledge)) visitor.say(false, question, { [SUGGESTION_TAG]: "1" });
}

/** Once, and by notice: the channel does not see it, and no bot answers it. */
export function greetOnIrc(visitor: Visitor, knowledge: Knowledge, nick: string, inLobby: boolean): void {
  if (visitor.greeted) return;
  visitor.greeted = true;
  // irssi shows a notice that starts so in the channel's window.
  const place = inLobby ? `[${LOBBY}] ` : "";
  const how = inLobby ? `Start a line with "${nick}:" to ask, or send me a private message. ` : "";
  const questions = suggestions(knowledge).map((question) => `"${question}"`);
  visitor.notice(inLobby, place + introduction(knowledge));
  visitor.notice(inLobby, `${place}${how}You could ask: ${questions.join(", ")}`);
}
