/** The doorman's own loop, behind the secretary's own gateway and a ledger that is capped at the limit. */
import { randomUUID } from "node:crypto";
import { Answerer } from "../../agent/doorman/answer.ts";
import { askForVerdict, type Case, type Verdict } from "../../agent/doorman/check/verdict.ts";
import type { Dossier } from "../../agent/doorman/dossier.ts";
import { Desk } from "../../agent/doorman/form/desk.ts";
import { Model } from "../../agent/doorman/model.ts";
import { Memory } from "../../agent/doorman/turn.ts";
import { VISITOR_HEADER } from "../../agent/protocol/gateway.ts";
import type { Happening } from "../../agent/protocol/records.ts";
import { Gateway } from "../../agent/secretary/gateway/gateway.ts";
import { Ledger } from "../../agent/secretary/gateway/ledger.ts";
import { type Nanos, nanos } from "../../agent/secretary/gateway/prices.ts";
import { guarded, serve } from "../../agent/secretary/http.ts";
import { openStore } from "../../agent/secretary/store/store.ts";
import { upstreamOf } from "../../infra/services/agents.ts";
import type { AgentSettings } from "../../infra/settings/settings.ts";
import { listen } from "../processes.ts";

export interface Heard {
  lines: string[];
  records: Happening[];
  /** Why the answer is not a model's. */
  excuse: string | undefined;
}

export interface Bench {
  ask(question: string, memory?: Memory): Promise<Heard>;
  check(statement: Case): Promise<Verdict | undefined>;
  spent(): Nanos;
  close(): void;
}

export async function openBench(
  dossier: Dossier,
  settings: AgentSettings & { anthropicKey: string },
  limit: number,
): Promise<Bench> {
  const ledger = new Ledger(openStore(":memory:"), { day: nanos(limit), month: nanos(limit) });
  const gateway = new Gateway(upstreamOf(settings), ledger, () => {});
  const token = randomUUID();
  const server = serve(
    guarded(token, {
      "POST /v1/messages": (request, response) => {
        // Only the limit counts here, not a visitor's share of it.
        request.headers[VISITOR_HEADER] = randomUUID();
        return gateway.messages(request, response);
      },
    }),
  );
  const model = new Model({ url: `http://127.0.0.1:${await listen(server, 0)}`, token }, settings);
  const answerer = new Answerer({
    model,
    office: { orders: { paused: false, banned: [] }, isReachable: async () => true, claim: async () => "granted" },
    desk: new Desk({
      profile: () => dossier.profile,
      handOver: () => Promise.reject(new Error("An evaluation books nothing.")),
    }),
    alert: console.error,
    dossier: () => dossier,
  });
  return {
    async ask(question, memory = new Memory()) {
      const [lines, records]: [string[], Happening[]] = [[], []];
      const nothing = (): void => {};
      await answerer.answer({
        ...{
          question,
          memory,
          isJob: false,
          useModel: true,
          inLobby: false,
          inBrowser: false,
          heardAt: performance.now(),
          visitor: "eval",
          zone: undefined,
          conversations: [],
        },
        say: (line) => lines.push(typeof line === "string" ? line : line.text),
        record: (happening) => records.push(happening),
        ...{ offer: nothing, showForm: nothing, showWork: nothing, moveToPrivate: nothing, isAbandoned: () => false },
      });
      return { lines, records, excuse: memory.excuse };
    },
    check: (statement) => askForVerdict(model, { dossier, visitor: "eval", deadline: model.deadline() }, statement),
    spent: () => ledger.standing(new Date())[1]?.spent ?? 0,
    close: () => server.close().closeAllConnections(),
  };
}
