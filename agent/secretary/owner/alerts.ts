/** What the owner is told of at once, and what the office watches of the edge, which cannot report its own failure. */
import { connect, type PeerCertificate } from "node:tls";
import { explain, log } from "../../runtime/program.ts";
import { DAY, dayOf } from "../../runtime/time.ts";
import type { Email } from "../mail/email.ts";
import type { Store } from "../store/store.ts";

/** #backoffice lives on the edge, so it gets only these. The details go by mail, to notifyUrl and to the office's log. */
const PHRASES = {
  day_nearly_spent: "80% of today's budget is spent.",
  day_spent: "Today's budget is spent. Visitors get answers from facts until midnight UTC.",
  month_nearly_spent: "80% of this month's budget is spent.",
  month_spent: "This month's budget is spent. Visitors get answers from facts until it ends.",
  key_rejected: "The model's API rejects the key. Set a new anthropicKey, or look at the account's billing.",
  credit_spent: "The model's API wants payment. Buy credit, or put the payment method right, in its Console.",
  own_limit: "The limit that you set on the key's workspace or account is reached. Raise it in the API's Console.",
  tier_limit:
    "The account has reached its tier's or contract's spending limit. Ask for a higher one, or wait for the new month.",
  account_on_hold:
    "The account with the model's API is on hold. Appeal in its Console, or set another account's anthropicKey.",
  api_refuses: "The model's API refuses our calls. Its words are in the mail and the office's log. Run: doorman doctor",
  api_down: "The model's API has been failing for five minutes. Calls start again by themselves when it is back.",
  model_retired:
    "One of our two models is retired, or unknown to the API. The other model does both jobs, if it is still there. Set a successor as model or investigationModel.",
  calendar_unreadable: "A calendar cannot be read, so no call can be offered or approved.",
  calendar_unwritable: "A call could not be written to the calendar, or taken out of it.",
  doorman_away: "The doorman has been away for five minutes.",
  certificate_expiring: "A certificate is close to its end, and has not been renewed.",
  mail_trouble: "There is trouble with mail.",
  notify_trouble: "There is trouble with notifyUrl.",
  records_dropped:
    "An address, or the whole site, has used up a day's allowance of records. Past it, only the latest and those behind a request are kept.",
  budget_rationed:
    "The budget is going faster than the day or the month. Investigations and frequent askers now wait, so that newcomers still get answers.",
  investigations_limited: "The site's hourly limit on investigations is reached. Other answers and requests go on.",
  requests_limited:
    "A limit on everybody's requests is reached. A first message from each address is still taken, up to 200 a day.",
};

export type Alert = keyof typeof PHRASES;

/** Tells the owner once for each `occasion`, which by default is the day. Never throws. */
export type Raise = (alert: Alert, details: string, occasion?: string) => void;

export function alerting(store: Store, report: (line: string) => void, post: (email: Email) => unknown): Raise {
  return (alert, details, occasion) => {
    const day = dayOf(Date.now());
    const key = `${alert} ${occasion ?? day}`;
    try {
      if (!store.prepare("INSERT OR IGNORE INTO alerts VALUES (?, ?)").run(key, day).changes) return;
      log(`${PHRASES[alert]} ${details}`);
      report(PHRASES[alert]);
      const subject = `Doorman: ${PHRASES[alert].split(". ")[0]}`;
      const text = `${PHRASES[alert]}\n\n${details}\n`;
      post({ key, to: "owner", lane: "urgent", subject, text, notice: text });
    } catch (error) {
      log(`Could not tell the owner "${PHRASES[alert]}": ${explain(error)}`);
    }
  };
}

export interface Endpoint {
  host: string;
  port: number;
}

const AWAY_MS = 5 * 60_000;
const WARNING_MS = 10 * DAY;
const DEADLINE_MS = 20_000;

/** Tells the owner once for each absence. Its times are from a clock that is never set. */
export class Absences {
  #raise: Raise;
  #report: (line: string) => void;
  #seenAt: number;
  #told = false;

  constructor(raise: Raise, report: (line: string) => void, now: number) {
    this.#raise = raise;
    this.#report = report;
    this.#seenAt = now;
  }

  note(isPresent: boolean, now: number): void {
    if (isPresent) {
      if (this.#told) this.#report("The doorman is back.");
      [this.#seenAt, this.#told] = [now, false];
    } else if (!this.#told && now - this.#seenAt >= AWAY_MS) {
      this.#told = true;
      this.#raise(
        "doorman_away",
        "The edge, Ergo, the doorman or the tailnet is down. Run: doorman status",
        new Date().toISOString(),
      );
    }
  }
}

/** As it is served. It is not verified, because an expired one must be read too, and nothing is sent. */
function certificateOf({ host, port }: Endpoint): Promise<PeerCertificate> {
  return new Promise((resolve, reject) => {
    const socket = connect({ host, port, servername: host, rejectUnauthorized: false, timeout: DEADLINE_MS }, () => {
      resolve(socket.getPeerCertificate());
      socket.destroy();
    });
    socket.on("error", reject).on("timeout", () => socket.destroy(new Error(`${host} did not answer.`)));
  });
}

export async function watchCertificate(endpoint: Endpoint, raise: Raise, now: number): Promise<void> {
  const { valid_from, valid_to } = await certificateOf(endpoint);
  const end = Date.parse(valid_to);
  // Renewal starts with a third of the lifetime left, however short that is.
  if (end - now > Math.min(WARNING_MS, (end - Date.parse(valid_from)) / 4)) return;
  const details = `The certificate of ${endpoint.host} ends on ${new Date(end).toUTCString()}. Run: doorman status`;
  raise("certificate_expiring", details, `${endpoint.host} ${dayOf(now)}`);
}
