/**
 * A restore takes nothing away: the office has been answering, booking and spending since the backup was made. Where
 * both have a row, the office's is the newer and wins. Restoring twice is the same as restoring once.
 */
import { type Store, transaction } from "./store.ts";

/** These have rules of their own, below. In any other table a row is known by its unique key. */
const SPECIAL = ["calls", "days", "orders"];

/** There is one row. The backup's counts only in an office that has been given no orders. */
const ORDERS = `
  UPDATE main.orders SET orders = theirs.orders FROM live.orders AS theirs
  WHERE theirs.orders ->> 'paused' OR json_array_length(theirs.orders, '$.banned') > 0`;

/** A call that both have is the same even if its visitor has since been forgotten. */
const SPEND_SINCE_THE_BACKUP = `
  CREATE INDEX main.calls_by_time ON calls (at);
  CREATE TEMP TABLE since AS
    SELECT at, day, visitor, model, reserved_nanos, settled_nanos FROM live.calls AS theirs
    WHERE NOT EXISTS (
      SELECT 1 FROM main.calls
      WHERE (at, day, model, reserved_nanos) = (theirs.at, theirs.day, theirs.model, theirs.reserved_nanos)
        AND theirs.visitor IN (visitor, 'forgotten'))
    ORDER BY id;
  DROP INDEX main.calls_by_time;
  INSERT INTO main.calls (at, day, visitor, model, reserved_nanos, settled_nanos) SELECT * FROM since;
  INSERT INTO main.days SELECT day, sum(coalesce(settled_nanos, reserved_nanos)) FROM since GROUP BY day
    ON CONFLICT DO UPDATE SET spent_nanos = spent_nanos + excluded.spent_nanos;
  -- A call that was open in the backup may have cost more than was set aside for it.
  INSERT INTO main.days SELECT * FROM live.days WHERE true
    ON CONFLICT DO UPDATE SET spent_nanos = max(spent_nanos, excluded.spent_nanos);`;

function names(store: Store, query: string, ...values: string[]): string[] {
  return store
    .prepare(query)
    .all(...values)
    .map(({ name }) => name);
}

function same(columns: string[]): string {
  return columns.map((column) => `ours.${column} IS theirs.${column}`).join(" AND ");
}

/**
 * The owner answers a request by its number, so rows keep theirs. But a new office counts from 1 again, and if a number
 * has come to mean two rows, the office's rows move up past the backup's.
 */
function numberShift(store: Store, table: string, number: string, columns: string[]): number {
  const uniqueColumns = `SELECT part.name FROM pragma_index_list(?, 'main') AS list,
    pragma_index_info(list.name, 'main') AS part WHERE list."unique"`;
  const key = names(store, uniqueColumns, table);
  const clash = `SELECT 1 FROM main.${table} AS ours JOIN live.${table} AS theirs USING (${number})
    WHERE NOT (${same(key.length > 0 ? key : columns)})`;
  return store.prepare(`SELECT iif(EXISTS (${clash}), max(${number}), 0) AS shift FROM main.${table}`).get().shift;
}

function copyRows(store: Store, table: string): void {
  const columnsWhere = (condition: string): string[] =>
    names(
      store,
      `SELECT name FROM pragma_table_info(?, 'main') WHERE ${condition} (pk = 1 AND type = 'INTEGER')`,
      table,
    );
  const [numbers, columns] = [columnsWhere(""), columnsWhere("NOT")];
  const shifted = numbers.map((number) => `${number} + ${numberShift(store, table, number, columns)}`);
  store.exec(
    `INSERT INTO main.${table} (${[...numbers, ...columns]}) SELECT ${[...shifted, ...columns]} FROM live.${table} AS theirs
     WHERE NOT EXISTS (SELECT 1 FROM main.${table} AS ours WHERE ${same(columns)})
     ON CONFLICT DO UPDATE SET ${columns.map((column) => `${column} = excluded.${column}`)}`,
  );
}

/** Brings the rows of the live database into the backup. Both have had every migration. */
export function carryOver(backup: Store, liveDatabase: string): void {
  const tables = names(backup, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'");
  backup.prepare("ATTACH ? AS live").run(liveDatabase);
  transaction(backup, () => {
    backup.exec(SPEND_SINCE_THE_BACKUP);
    backup.exec(ORDERS);
    for (const table of tables.filter((table) => !SPECIAL.includes(table))) copyRows(backup, table);
  });
  backup.exec("DETACH live");
}
