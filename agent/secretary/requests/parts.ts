import type { Calendars } from "../calendar/calendars.ts";
import type { CallRules } from "../calendar/slots.ts";
import type { Outbox } from "../mail/outbox.ts";
import type { Raise } from "../owner/alerts.ts";
import type { Quota } from "../records/quota.ts";
import type { Records } from "../records/records.ts";
import type { Store } from "../store.ts";
import type { Chooser } from "./chooser.ts";
import type { Owner } from "./letters.ts";
import type { Register } from "./register.ts";

/** What taking a request and deciding it both work with. */
export interface RequestParts {
  store: Store;
  register: Register;
  records: Records;
  quota: Quota;
  calendars: Calendars;
  hasCalendar: boolean;
  rules: CallRules;
  holdHours: number;
  chooser: Chooser;
  owner: Owner;
  outbox: Outbox | undefined;
  raise: Raise;
  /** Says a line in #backoffice, which the edge reads: never a name, a title or anything from a mail. */
  report(line: string): void;
}
