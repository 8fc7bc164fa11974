/** What the office can see of the edge's health, which the edge could not report once it has failed. */

import { connect, type PeerCertificate } from "node:tls";
import { DAY, dayOf } from "../calendar/clock.ts";
import type { Raise } from "../owner/alerts.ts";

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
