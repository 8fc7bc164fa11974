import type { Knowledge } from "./knowledge.ts";

export function greeting({ profile }: Knowledge): string {
  return `Hello! I am ${profile.name}'s doorman, an AI that answers from real code. ${profile.name} can read what we say.`;
}

/** Only questions that have an answer, with or without the model. */
export function suggestions({ profile, mirrors }: Knowledge): string[] {
  const tested = mirrors.find(({ facts }) => facts.tests.count !== null);
  return [
    tested && `How is ${tested.name} tested?`,
    mirrors.length > 0 && `Which languages does ${profile.name} use?`,
    profile.projects[0] && `Tell me about ${profile.projects[0].name}`,
    "How do I get in touch?",
  ].filter((question) => typeof question === "string");
}
