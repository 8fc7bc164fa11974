import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { Ledger } from "../../agent/secretary/gateway/ledger.ts";
import { Records } from "../../agent/secretary/store/records.ts";
import { openStore } from "../../agent/secretary/store/store.ts";
import { scratch } from "../support/scratch.ts";
import { type Benchmark, median, ms, repeat, timed } from "./figures.ts";

const CALLS_A_DAY = 500;
/** Beyond the noise of a disk's sync. */
const SAME = 1.5;

/** Gives the work that the store does for one call, on a store with so many days of calls, and two records for each. */
function filled(days: number, folder: string): () => void {
  const store = openStore(join(folder, `${days}.db`));
  const calls = Math.max(1, days * CALLS_A_DAY);
  const counting = (limit: number): string =>
    `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < ${limit - 1})`;
  const day = (perDay: number): string => `date('now', (i / ${perDay} - ${days} + 1) || ' days')`;
  // Ids in order are quick to make, and spread as evenly as the random ones that come later.
  const id = `printf('%08x-0000-4000-8000-000000000000', i * ${Math.floor(2 ** 31 / calls)})`;
  store.exec(`${counting(calls)} INSERT INTO calls SELECT NULL, '', min(${day(CALLS_A_DAY)}, date()), 'v' || i % 100, 'm', 9, 4 FROM n;
    INSERT INTO days SELECT day, sum(settled_nanos) FROM calls GROUP BY day;
    ${counting(calls * 2)} INSERT INTO records SELECT NULL, ${id}, ${day(CALLS_A_DAY * 2)}, '', 'v', 'n', ${id}, 'said', 'Hello', NULL, NULL, NULL, 0 FROM n;
    PRAGMA wal_checkpoint(TRUNCATE)`);
  const [ledger, records] = [new Ledger(store, { day: 2e9, month: 3e10 }), new Records(store)];
  return () => {
    ledger.settle(ledger.reserve("v1", "m", 9, new Date()) as number, 4);
    const entry = {
      at: new Date().toISOString(),
      visitor: "v1",
      nick: "n",
      conversation: randomUUID(),
      kind: "tool",
      text: "{}",
    } as const;
    records.add([{ ...entry, id: randomUUID() }], new Date());
  };
}

export const store: Benchmark = async () => {
  const folder = scratch();
  const calls = [0, 365, 3650].map((days) => filled(days, folder));
  // In turn, so that a slow spell of the disk hits all three.
  const rounds = await repeat(300, () => repeat(calls.length, (index) => timed(() => calls[index]?.())));
  rmSync(folder, { recursive: true });
  const [empty = 0, year = 0, decade = 0] = calls.map((_, index) => median(rounds.map((round) => round[index] ?? NaN)));
  return [
    {
      what: "Ledger and audit for a call: empty, with a year's rows, and ten times that",
      measured: [empty, year, decade].map(ms).join(", "),
      target: "the same",
      met: Math.max(year, decade) <= empty * SAME,
    },
  ];
};
