import { explain } from "../../agent/contract/log.ts";
import { dollars } from "../../agent/secretary/gateway/prices.ts";
import type { Replies } from "../../agent/secretary/owner/route.ts";
import type { AskSecretary } from "../owner/target.ts";
import { Unreachable } from "../stack/ssh.ts";
import { type Checks, couldNotCheck, failed, ok, shared, type Verdict } from "./checks.ts";

/** A call reserves its worst case, so calls are refused somewhat before a cap is met. */
const ALL_BUT_SPENT = 0.95;

export function judgeSpend(caps: Replies["standing"]["caps"]): Verdict {
  const when = { day: "today", month: "this month" };
  const finding = `${caps.map(({ period, spent, cap }) => `${dollars(spent)} of ${dollars(cap)} ${when[period]}`).join(", and ")}.`;
  const reached = caps.findLast(({ spent, cap }) => cap > 0 && spent >= ALL_BUT_SPENT * cap);
  if (!reached) return ok(finding);
  const setting = reached.period === "day" ? "dailyCap" : "monthlyCap";
  return failed(
    finding,
    `When it is spent, answers come without the model until the next UTC ${reached.period}. Wait, or raise ${setting}.`,
  );
}

export function secretaryChecks(ask: AskSecretary, remedy: string): Checks {
  const standing = shared(() => ask({ command: "standing" }));
  return {
    secretary: () =>
      standing().then(
        ({ doormanInLobby }) =>
          doormanInLobby
            ? ok("It answers, and sees the doorman in #lobby.")
            : failed("It answers, but does not see the doorman in #lobby.", remedy),
        (error) =>
          error instanceof Unreachable
            ? couldNotCheck("The office could not be asked.")
            : failed(`It does not answer: ${explain(error)}`, remedy),
      ),
    spend: () =>
      standing().then(
        ({ caps }) => judgeSpend(caps),
        () => couldNotCheck("The secretary, which keeps the ledger, did not answer."),
      ),
  };
}
