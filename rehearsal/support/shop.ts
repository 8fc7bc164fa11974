/** An example owner with one small repository, and the whole system running on it with the scripted model. */
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import type { Files } from "../../infra/boxes/files.ts";
import { Session } from "../../infra/services/ergo/session.ts";
import { type RunningDemo, runDemo, serveModel } from "./demo.ts";
import { commit, scratch } from "./scratch.ts";
import type { Reply, ScriptedModel } from "./scripted-model.ts";
import { API_KEY } from "./stand-ins.ts";

export const SHOP: Files = {
  "src/cart.ts": [
    "// Questions go to someone@else.example or +1 555 010 9999.",
    "export function totalPrice(items: number[]): number {",
    "  return items.reduce((sum, item) => sum + item, 0);",
    "}\n",
  ].join("\n"),
  "src/cart.test.ts": 'import { test } from "node:test";\ntest("adds", () => {});\ntest("is empty", () => {});\n',
  ".github/workflows/ci.yml":
    "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: npm test\n",
};

export interface Shop extends RunningDemo {
  model: ScriptedModel;
  /** The flags that it was started with. */
  args: string[];
  /** Has the model give these replies in turn, and the last one from then on. A string is a reply of that text. */
  script(...replies: (Reply | string)[]): void;
  /** A visitor from an address of their own, as nginx would name it. */
  stranger(nick?: string): Promise<Session>;
}

export function shopProfile(repository: string = commit(SHOP)): string {
  const folder = scratch({ "about.md": "She sails a dinghy at weekends." });
  const profile = {
    name: "Ada",
    headline: "Engineer",
    identities: ["Example"],
    timeZone: "Europe/Berlin",
    contact: { email: "ada@example.com", phone: "+49 30 5550 1234" },
    repos: [{ source: repository, name: "shop", url: "https://example.com/shop" }],
    projects: [{ name: "shop", summary: "A small web shop." }],
  };
  writeFileSync(join(folder, "profile.yaml"), JSON.stringify(profile));
  return folder;
}

let strangers = 0;

export function stranger(ircPort: number, nick?: string, address?: string): Promise<Session> {
  const socket = connect(ircPort, "127.0.0.1");
  strangers++;
  socket.write(`PROXY TCP4 ${address ?? `198.18.${strangers >> 8}.${strangers & 255}`} 127.0.0.1 1 1\r\n`);
  return new Session(socket).register(nick);
}

export async function runShop(settings: Record<string, unknown> = {}, profile: string = shopProfile()): Promise<Shop> {
  const { model, url } = await serveModel();
  const set = Object.entries(settings).flatMap(([key, value]) => [
    "--set",
    `${key}=${typeof value === "string" ? value : JSON.stringify(value)}`,
  ]);
  const args = ["--model-url", url, "--profile", profile, ...set];
  const demo = await runDemo(args, { DOORMAN_API_KEY: API_KEY });
  const script = (...replies: (Reply | string)[]): void => {
    model.script = () => {
      const reply = (replies.length > 1 ? replies.shift() : replies[0]) ?? "";
      return typeof reply === "string" ? { text: reply } : reply;
    };
  };
  return { ...demo, model, args, script, stranger: (nick) => stranger(demo.ircPort, nick) };
}
