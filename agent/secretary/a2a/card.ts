import { AgentCard } from "@a2a-js/sdk";

const SKILLS = [
  ["availability", "Offers free times for a call, given a visitor's wish."],
  ["booking", "Holds one of those times until the owner answers."],
  ["contact", "Passes a visitor's message to the owner."],
];

const COMMON = {
  name: "Secretary",
  description: "The owner's private agent. A message is one data part, whose type is the id of a skill.",
  version: "1.0.0",
  capabilities: { streaming: false, pushNotifications: false },
  defaultInputModes: ["application/json"],
  defaultOutputModes: ["application/json"],
  skills: SKILLS.map(([id, description]) => ({ id, name: id, description, tags: [id] })),
};

function interfaces(url: string): object[] {
  return ["1.0", "0.3"].map((protocolVersion) => ({ url, protocolBinding: "JSONRPC", protocolVersion }));
}

export function card(url: string): AgentCard {
  return AgentCard.fromJSON({
    ...COMMON,
    supportedInterfaces: interfaces(url),
    securitySchemes: { edge: { httpAuthSecurityScheme: { scheme: "bearer" } } },
    securityRequirements: [{ schemes: { edge: { list: [] } } }],
  });
}

/** The SDK makes this form only for Express. */
export function legacyCard(url: string): object {
  return {
    ...COMMON,
    url,
    protocolVersion: "0.3.0",
    preferredTransport: "JSONRPC",
    securitySchemes: { edge: { type: "http", scheme: "bearer" } },
    security: [{ edge: [] }],
  };
}
