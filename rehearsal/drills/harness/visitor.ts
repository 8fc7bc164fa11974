import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { connect, type TLSSocket } from "node:tls";
import { waitFor } from "../../../agent/runtime/time.ts";
import { PORTS } from "../../../infra/boxes/ports.ts";
import { Session, visit } from "../../../infra/services/ergo/session.ts";
import { visitorAddress } from "../../machines/internet/addresses.ts";
import type { Lab } from "../../machines/lab.ts";
import { homePage } from "../check/probes.ts";
import type { Afterwards } from "./drill.ts";

export const QUESTION = "How is the project tested?";
export const FROM_FACTS = /answering from the profile and computed facts\.\n.*\d+ tests/s;

/** From one of many addresses, so that the drills together reach none of the limits for a single visitor. */
export function dial({ ircHostname: host, internet }: Lab): TLSSocket {
  const options = { host, servername: host, port: PORTS.ircTls, family: 4, localAddress: visitorAddress() };
  return connect({ ...options, ca: internet.roots.acme });
}

/** A visitor who stays until the drill ends. */
export function arrive(lab: Lab, afterwards: Afterwards): Promise<Session> {
  const session = new Session(dial(lab));
  afterwards(session.close);
  return session.register();
}

export function ask(lab: Lab, question: string = QUESTION): Promise<string> {
  return visit(dial(lab), async (session) => (await session.ask("doorman", question)).join("\n"));
}

/** Waits until a visitor's question has gone all the way to the model and back. */
export function modelAnswers(lab: Lab): Promise<void> {
  return waitFor("an answer from the model", 600, async () => assert.match(await ask(lab), /^I count \d+ tests/m));
}

/** Fails if the visitor's connection was dropped at any time since it was made. */
export async function isStillConnected(visitor: Session): Promise<void> {
  await visitor.command();
}

/** Waits until the page is served through Cloudflare, and gives it. */
export function page(lab: Lab): Promise<string> {
  return waitFor("the site", 180, () => homePage(lab));
}

/** Asks for the site through Cloudflare again and again while the work lasts, and gives each outcome. */
export async function watchSite(lab: Lab, work: () => Promise<void>): Promise<string[]> {
  const seen: string[] = [];
  let working = true;
  const watch = async (): Promise<void> => {
    for (; working; await sleep(3000)) {
      const page = await homePage(lab).catch(String);
      const form = page.includes("has retired") ? "retired" : "live";
      seen.push(page.includes("Ada Example") ? form : `no site: ${page}`);
    }
  };
  await Promise.all([watch(), work().finally(() => (working = false))]);
  return seen;
}
