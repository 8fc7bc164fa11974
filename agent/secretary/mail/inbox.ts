import { mkdir, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { ImapFlow as Client } from "imapflow";
import { DAY } from "../../runtime/time.ts";
import type { Store } from "../store/store.ts";
import { digest, isLoopback, type MailAccess, type Server } from "./email.ts";
import { type Reply, readReply } from "./reply.ts";

const LOOK_BACK_DAYS = 60;
/** The words come first. What follows them may be megabytes of pictures. */
const MAX_BYTES = 256_000;
const MAX_MESSAGES_PER_CHECK = 200;
const ENVELOPES_AT_ONCE = 500;

const daysAgo = (days: number): Date => new Date(Date.now() - days * DAY);

export async function imapClient({ host, port, username, password, tls }: Server): Promise<Client> {
  const { ImapFlow } = await import("imapflow");
  const client = new ImapFlow({
    host,
    port,
    secure: tls === "implicit",
    ...(tls === "starttls" && !isLoopback(host) && { doSTARTTLS: true }),
    auth: { user: username, pass: password },
    logger: false,
    disableAutoIdle: true,
    connectionTimeout: 20_000,
    socketTimeout: 60_000,
  });
  // The command under way fails as well. Unheard, this event would end the process.
  client.on("error", () => {});
  return client;
}

/** Finds the owner's replies, and changes nothing in the mailbox, which may be the owner's own. */
export class Inbox {
  #store: Store;
  #access: MailAccess;
  #onReply: (reply: Reply) => Promise<void>;
  #onTrouble: (details: string) => void;
  #checking: Promise<void> | undefined;
  #troubled = false;
  /** Whether each message of the last check, by its place, may be a reply. */
  #sorted = new Map<string, boolean>();

  constructor(
    store: Store,
    access: MailAccess,
    onReply: (reply: Reply) => Promise<void>,
    onTrouble: (details: string) => void,
  ) {
    this.#store = store;
    this.#access = access;
    this.#onReply = onReply;
    this.#onTrouble = onTrouble;
  }

  /** Never rejects: a run of failures is reported once. A call during a check joins that check. */
  check(): Promise<void> {
    this.#checking ??= this.#check().finally(() => {
      this.#checking = undefined;
    });
    return this.#checking;
  }

  async #check(): Promise<void> {
    const failures: (Error & { responseText?: string })[] = [];
    try {
      for await (const { place, source } of this.#unread()) {
        await this.#take(place, source).catch((error) => failures.push(error));
      }
    } catch (error) {
      failures.push(error as Error);
    }
    const [first] = failures;
    if (first && !this.#troubled) this.#onTrouble(`Replies cannot be read: ${first.responseText ?? first.message}`);
    this.#troubled = first !== undefined;
  }

  /** A message's place saves fetching it again. Its id keeps it from counting twice when the server renumbers. */
  async #take(place: string, source: Buffer): Promise<void> {
    const reply = await readReply(source);
    if (reply && !this.#knows(reply.id)) {
      await this.#onReply(reply);
      this.#remember(reply.id);
    }
    this.#remember(place);
  }

  async *#unread(): AsyncGenerator<{ place: string; source: Buffer }> {
    const access = this.#access;
    if ("folder" in access) yield* this.#inFolder(join(access.folder, "replies"));
    else if (access.imap) yield* this.#onServer(access.imap);
  }

  async *#inFolder(folder: string): AsyncGenerator<{ place: string; source: Buffer }> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    for (const name of (await readdir(folder)).filter((name) => /\.eml$/i.test(name)).sort()) {
      const text = new TextDecoder().decode(await readFile(join(folder, name)));
      const source = Buffer.from(text.replace(/\r(?!\n)/g, "\n")).subarray(0, MAX_BYTES);
      const place = `file ${digest(source)}`;
      if (!this.#knows(place)) yield { place, source };
    }
  }

  async *#onServer(server: Server): AsyncGenerator<{ place: string; source: Buffer }> {
    this.#store.prepare("DELETE FROM mail_seen WHERE at < ?").run(daysAgo(LOOK_BACK_DAYS + 3).toISOString());
    const { host, username } = server;
    const client = await imapClient(server);
    try {
      await client.connect();
      const { uidValidity } = await client.mailboxOpen("INBOX", { readOnly: true });
      const placeOf = (uid: number): string => digest(`${username} ${host} ${uidValidity} ${uid}`);
      const found = await this.#mayBeReplies(client, placeOf);
      for (const uid of found.filter((uid) => !this.#knows(placeOf(uid))).slice(0, MAX_MESSAGES_PER_CHECK)) {
        const message = await client.fetchOne(String(uid), { source: { maxLength: MAX_BYTES } }, { uid: true });
        const { source } = message || {};
        if (source) yield { place: placeOf(uid), source };
      }
      await client.logout();
    } finally {
      client.close();
    }
  }

  /** Gmail searches only for whole words, so each new message's envelope is looked at here, once. */
  async #mayBeReplies(client: Client, placeOf: (uid: number) => string): Promise<number[]> {
    const recent = await client.search({ since: daysAgo(LOOK_BACK_DAYS) }, { uid: true });
    if (!recent) throw new Error("the server did not search the mailbox");
    const places = new Map(recent.map((uid) => [placeOf(uid), uid]));
    for (const place of this.#sorted.keys()) if (!places.has(place)) this.#sorted.delete(place);
    const unsorted = [...places].filter(([place]) => !this.#sorted.has(place)).map(([, uid]) => uid);
    while (unsorted.length > 0) {
      const some = unsorted.splice(0, ENVELOPES_AT_ONCE).join();
      for (const { uid, envelope } of await client.fetchAll(some, { envelope: true }, { uid: true }))
        if (envelope)
          this.#sorted.set(placeOf(uid), /\[doorman|<doorman\./.test(`${envelope.subject} ${envelope.inReplyTo}`));
    }
    return [...places].filter(([place]) => this.#sorted.get(place)).map(([, uid]) => uid);
  }

  #knows(id: string): boolean {
    return this.#store.prepare("SELECT 1 FROM mail_seen WHERE id = ?").get(id) !== undefined;
  }

  #remember(id: string): void {
    this.#store.prepare("INSERT OR IGNORE INTO mail_seen VALUES (?, ?)").run(id, new Date().toISOString());
  }
}
