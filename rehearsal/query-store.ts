import { DatabaseSync } from "@photostructure/sqlite";

export function queryStore(file: string, sql: string, ...values: string[]): Record<string, unknown>[] {
  const store = new DatabaseSync(file, { readOnly: true, timeout: 10_000 });
  try {
    return store
      .prepare(sql)
      .all(...values)
      .map((row) => ({ ...row }));
  } finally {
    store.close();
  }
}
