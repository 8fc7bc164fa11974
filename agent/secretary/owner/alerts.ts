import { explain, log } from "../../contract/log.ts";
import { dayOf } from "../calendar/clock.ts";
import type { Outbox } from "../mail/outbox.ts";
import type { Store } from "../store.ts";

/** #backoffice lives on the edge, so it gets only these. The details go by mail, and to the office's log. */
const PHRASES = {
  day_nearly_spent: "80% of today's budget is spent.",
  day_spent: "Today's budget is spent. Visitors get answers from facts until midnight UTC.",
  month_nearly_spent: "80% of this month's budget is spent.",
  month_spent: "This month's budget is spent. Visitors get answers from facts until it ends.",
  key_rejected: "The model's API rejects the key. Set a new anthropicKey, or look at the account's billing.",
  model_retired: "The model's API does not know one of our models. It may be retired: set its successor.",
  calendar_unreadable: "A calendar cannot be read, so no call can be offered or approved.",
  calendar_unwritable: "A call could not be written to the calendar.",
  doorman_away: "The doorman has been away for five minutes.",
  certificate_expiring: "A certificate is close to its end, and has not been renewed.",
  mail_trouble: "There is trouble with mail.",
  records_dropped: "The edge has sent a whole day's allowance of records. The rest of today's are dropped.",
};

/** Tells the owner once for each `occasion`, which by default is the day. Never throws. */
export type Raise = (alert: keyof typeof PHRASES, details: string, occasion?: string) => void;

export function alerting(store: Store, report: (line: string) => void, outbox: () => Outbox | undefined): Raise {
  return (alert, details, occasion) => {
    const day = dayOf(Date.now());
    const key = `${alert} ${occasion ?? day}`;
    try {
      if (!store.prepare("INSERT OR IGNORE INTO alerts VALUES (?, ?)").run(key, day).changes) return;
      log(`${PHRASES[alert]} ${details}`);
      report(PHRASES[alert]);
      const subject = `Doorman: ${PHRASES[alert].split(". ")[0]}`;
      outbox()?.post({ key, to: "owner", subject, text: `${PHRASES[alert]}\n\n${details}\n`, urgent: true });
    } catch (error) {
      log(`Could not tell the owner "${PHRASES[alert]}": ${explain(error)}`);
    }
  };
}
