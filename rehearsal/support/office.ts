/** The secretary by itself, asked as the doorman and the `doorman` command ask it. */
import { randomUUID } from "node:crypto";
import { DatabaseSync } from "@photostructure/sqlite";
import { handOver } from "../../agent/doorman/office/a2a.ts";
import type { HandOff, Outcome } from "../../agent/protocol/hand-off.ts";
import { type Command, callSecretary } from "../../agent/secretary/owner/route.ts";
import { type Programs, separatePrograms } from "./separate-programs.ts";

/** One visitor's form. Each method takes the fields that differ from the usual ones. */
type Form = Record<"look" | "book" | "write" | "cancel", (fields?: object) => Promise<Outcome>> & {
  email: string;
  requestId: string;
  /** The states of its rows, as "changed held". */
  rows(): string;
  /** Its latest number. */
  id(): number;
};

export interface Office extends Programs {
  ask(handOff: HandOff): Promise<Outcome>;
  owner(command: Command): Promise<unknown>;
  form(name: string, visitor?: string): Form;
  /** Moves a request's times into the past, as waiting would. */
  age(id: number, ms: number, columns?: string[]): void;
}

export async function runOffice(settings: object = {}): Promise<Office> {
  const system = await separatePrograms({ replyCheckSeconds: 1, ...settings });
  await system.start("secretary");
  const ask = (handOff: object): Promise<Outcome> => handOver(system.configs.doorman.gateway, handOff as HandOff);
  const form = (name: string, visitor = name): Form => {
    const [requestId, email] = [randomUUID(), `${name.toLowerCase()}@example.org`];
    const sender = { visitor, requestId, conversations: [], name, email };
    const rows = (): Record<string, unknown>[] =>
      system.query("SELECT id, state FROM requests WHERE request_id = ? ORDER BY id", requestId);
    return {
      ...{ email, requestId },
      look: (fields) => ask({ type: "availability", visitor, wish: "", request: { requestId }, ...fields }),
      book: (fields) => ask({ type: "booking", ...sender, zone: "Asia/Tokyo", topic: "A role", ...fields }),
      write: (fields) => ask({ type: "contact", ...sender, message: "Hello", ...fields }),
      cancel: (fields) => ask({ type: "cancel", visitor, request: { requestId }, ...fields }),
      rows: () =>
        rows()
          .map(({ state }) => state)
          .join(" "),
      id: () => Number(rows().at(-1)?.id),
    };
  };
  const age = (id: number, ms: number, columns = ["created_ms", "held_until_ms"]): void => {
    const store = new DatabaseSync(system.configs.secretary.database, { timeout: 10_000 });
    store.prepare(`UPDATE requests SET ${columns.map((name) => `${name} = ${name} - ?1`)} WHERE id = ?2`).run(ms, id);
    store.close();
  };
  return { ...system, ask, form, age, owner: (command) => callSecretary(system.configs.secretary, command) };
}
