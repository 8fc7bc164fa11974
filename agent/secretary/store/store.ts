import { DatabaseSync, type DatabaseSyncInstance } from "@photostructure/sqlite";

export type Store = DatabaseSyncInstance;

/** Only ever append: a database's `user_version` is the number of these that it has had. */
export const MIGRATIONS = [
  `CREATE TABLE calls (
     id INTEGER PRIMARY KEY,
     at TEXT NOT NULL,
     day TEXT NOT NULL,
     visitor TEXT NOT NULL,
     model TEXT NOT NULL,
     reserved_nanos INTEGER NOT NULL,
     settled_nanos INTEGER
   ) STRICT;
   CREATE INDEX calls_by_visitor ON calls (day, visitor);
   CREATE TABLE days (day TEXT PRIMARY KEY, spent_nanos INTEGER NOT NULL) STRICT;`,
  `CREATE TABLE records (
     number INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     day TEXT NOT NULL,
     at TEXT NOT NULL,
     visitor TEXT NOT NULL,
     nick TEXT NOT NULL,
     conversation TEXT NOT NULL,
     kind TEXT NOT NULL,
     text TEXT NOT NULL,
     tool TEXT,
     outcome TEXT,
     ms INTEGER
   ) STRICT;
   CREATE INDEX records_by_day ON records (day);
   CREATE INDEX records_by_conversation ON records (conversation);
   CREATE TABLE record_bytes (day TEXT, share TEXT, bytes INTEGER NOT NULL, PRIMARY KEY (day, share)) STRICT;
   CREATE TABLE actions (at_ms INTEGER NOT NULL, visitor TEXT NOT NULL) STRICT;`,
  `CREATE TABLE outbox (
     id TEXT PRIMARY KEY,
     day TEXT NOT NULL,
     lane TEXT NOT NULL,
     visitor TEXT,
     letter TEXT,
     attempts INTEGER NOT NULL DEFAULT 0,
     due_ms INTEGER NOT NULL DEFAULT 0,
     sent_day TEXT
   ) STRICT;
   CREATE TABLE mail_seen (id TEXT PRIMARY KEY, at TEXT NOT NULL) STRICT;`,
  `CREATE TABLE requests (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     request_id TEXT NOT NULL UNIQUE,
     state TEXT NOT NULL,
     created_ms INTEGER NOT NULL,
     visitor TEXT NOT NULL,
     name TEXT NOT NULL,
     email TEXT NOT NULL,
     text TEXT NOT NULL,
     token TEXT NOT NULL UNIQUE,
     start_ms INTEGER,
     end_ms INTEGER,
     zone TEXT,
     held_until_ms INTEGER
   ) STRICT;
   CREATE TABLE tasks (id TEXT PRIMARY KEY, at_ms INTEGER NOT NULL, task TEXT NOT NULL) STRICT;
   CREATE TABLE alerts (key TEXT PRIMARY KEY, day TEXT NOT NULL) STRICT;
   CREATE TABLE orders (orders TEXT NOT NULL) STRICT;
   INSERT INTO orders VALUES ('{"paused":false,"banned":[]}');`,
  // A change is another row with the same request_id. The count of numbers is carried over, so that none is used twice.
  `ALTER TABLE requests RENAME TO former;
   CREATE TABLE requests (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     request_id TEXT NOT NULL,
     state TEXT NOT NULL,
     created_ms INTEGER NOT NULL,
     visitor TEXT NOT NULL,
     name TEXT NOT NULL,
     email TEXT NOT NULL,
     text TEXT NOT NULL,
     token TEXT NOT NULL UNIQUE,
     start_ms INTEGER,
     end_ms INTEGER,
     zone TEXT,
     held_until_ms INTEGER,
     uid TEXT,
     sequence INTEGER,
     link TEXT NOT NULL,
     reminded INTEGER NOT NULL DEFAULT 0
   ) STRICT;
   UPDATE sqlite_sequence SET name = 'requests' WHERE name = 'former';
   INSERT INTO requests
     SELECT *, iif(start_ms, request_id || '-' || id || '@doorman', NULL), iif(start_ms, 0, NULL),
       lower(hex(randomblob(16))), 0
     FROM former;
   DROP TABLE former;
   CREATE INDEX requests_by_request_id ON requests (request_id);
   CREATE TABLE cancellations (request_id TEXT PRIMARY KEY, was TEXT NOT NULL, at_ms INTEGER NOT NULL) STRICT;
   ALTER TABLE outbox ADD COLUMN channel TEXT NOT NULL DEFAULT 'mail';`,
  `ALTER TABLE requests ADD COLUMN label TEXT NOT NULL DEFAULT '';
   ALTER TABLE requests ADD COLUMN conversation TEXT NOT NULL DEFAULT '';`,
  `ALTER TABLE actions ADD COLUMN kind TEXT NOT NULL DEFAULT 'investigation';
   ALTER TABLE records ADD COLUMN spare INTEGER NOT NULL DEFAULT 0;
   CREATE INDEX spare_records ON records (visitor) WHERE spare;
   CREATE INDEX requests_by_conversation ON requests (conversation);
   CREATE TABLE clock (
     name TEXT PRIMARY KEY,
     trusted_ms INTEGER NOT NULL,
     doubted_ms INTEGER NOT NULL,
     earliest_ms INTEGER NOT NULL,
     earliest_until_ms INTEGER NOT NULL
   ) STRICT;`,
];

export function transaction<T>(store: Store, work: () => T): T {
  store.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    store.exec("COMMIT");
    return result;
  } finally {
    if (store.isTransaction) store.exec("ROLLBACK");
  }
}

/** Spares the wait for the disk. It survives a crash of ours, but a power cut may undo it. */
export function unsyncedTransaction(store: Store, work: () => void): void {
  store.exec("PRAGMA synchronous = NORMAL");
  try {
    transaction(store, work);
  } finally {
    store.exec("PRAGMA synchronous = FULL");
  }
}

export function openStore(file: string): Store {
  const store = new DatabaseSync(file);
  // FULL, because a reservation must be on disk before the money is spent.
  store.exec("PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
  // What is erased is overwritten too.
  store.exec("PRAGMA secure_delete = ON");
  transaction(store, () => {
    const version: number = store.prepare("PRAGMA user_version").get().user_version;
    if (version > MIGRATIONS.length) throw new Error(`${file} was written by a newer release. Upgrade to open it.`);
    for (const migration of MIGRATIONS.slice(version)) store.exec(migration);
    store.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
  });
  // Our statements are a fixed few, and compiling one takes longer than running it.
  const [compile, compiled] = [store.prepare.bind(store), new Map<string, unknown>()];
  const prepare = (sql: string): unknown => compiled.get(sql) ?? compiled.set(sql, compile(sql)).get(sql);
  return Object.defineProperty(store, "prepare", { value: prepare });
}
