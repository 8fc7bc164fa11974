import type { Lab } from "../lab.ts";

/** Reads the office's database, as its own user so that no file of root's is left beside it. */
export async function query(lab: Lab, sql: string): Promise<Record<string, unknown>[]> {
  const read = `import json, sqlite3
store = sqlite3.connect("file:/var/lib/secretary/secretary.db?mode=ro", uri=True)
store.row_factory = sqlite3.Row
print(json.dumps([dict(row) for row in store.execute(${JSON.stringify(sql)})]))`;
  return JSON.parse(await lab.onBox("office", `runuser -u secretary -- python3 -I - <<'END'\n${read}\nEND`));
}
