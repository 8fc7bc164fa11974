/** A real CalDAV server on loopback, with one account and one calendar. */
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import type { CalendarSource } from "../../agent/secretary/calendar/calendars.ts";
import { freePort } from "../../scripts/processes.ts";
import { scratch } from "./scratch.ts";

export interface Radicale {
  source: CalendarSource;
  put(name: string, ics: string): Promise<void>;
  /** The text of each stored event. */
  events(): Promise<string[]>;
  stop(): Promise<void>;
}

/** Runs until the test or the file ends. */
export async function serveRadicale(): Promise<Radicale> {
  const password = randomUUID();
  const folder = scratch({ users: `owner:${password}\n` });
  const host = `127.0.0.1:${await freePort()}`;
  const options = [
    "--config=",
    `--server-hosts=${host}`,
    "--auth-type=htpasswd",
    `--auth-htpasswd-filename=${join(folder, "users")}`,
    "--auth-htpasswd-encryption=plain",
    "--auth-delay=0",
    "--rights-type=owner_only",
    `--storage-filesystem-folder=${folder}`,
  ];
  const server = spawn("radicale", options, { stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  server.stderr.on("data", (chunk) => {
    log += chunk;
  });
  await once(server, "spawn");
  const closed = once(server, "close");
  const stop = async (): Promise<void> => {
    server.kill("SIGKILL");
    await closed;
  };
  after(stop);

  const url = `http://${host}/owner/work/`;
  const send = async (method: string, name: string, body?: string): Promise<void> => {
    const headers = { authorization: `Basic ${btoa(`owner:${password}`)}`, "content-type": "text/calendar" };
    const response = await fetch(url + name, { method, headers, body });
    const answer = await response.text();
    if (!response.ok) throw new Error(`Radicale answered ${method} with ${response.status}: ${answer}\n${log}`);
  };
  while (!(await fetch(`http://${host}/`, { method: "OPTIONS" }).catch(() => undefined))) {
    if (server.exitCode !== null || server.signalCode) throw new Error(`Radicale did not start:\n${log}`);
    await setTimeout(50);
  }
  await send("MKCALENDAR", "");

  const stored = join(folder, "collection-root/owner/work");
  return {
    source: { url, username: "owner", password, write: true },
    put: (name, ics) => send("PUT", name.replace(/(\.ics)?$/, ".ics"), ics),
    events: async () => {
      const names = (await readdir(stored)).filter((name) => !name.startsWith(".")).sort();
      return Promise.all(names.map((name) => readFile(join(stored, name), "utf8")));
    },
    stop,
  };
}
