import { createReadStream } from "node:fs";
import { CalendarError, MAX_MEGABYTES } from "./limits.ts";

async function boundedText(chunks: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<string> {
  const kept: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > MAX_MEGABYTES * 1e6) throw new CalendarError(`it is larger than the limit of ${MAX_MEGABYTES} MB`);
    kept.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(kept));
}

export function bodyOf(response: Response): Promise<string> {
  return boundedText(response.body ?? []);
}

export function refusal(status: number): CalendarError {
  const advice = [401, 403, 404].includes(status) ? "; check the address, and the user name and password if any" : "";
  return new CalendarError(`the server answered ${status}${advice}`);
}

export async function download(url: URL, init: RequestInit): Promise<string> {
  if (url.protocol === "file:") return boundedText(createReadStream(url));
  const response = await fetch(url, init);
  if (response.ok) return bodyOf(response);
  await response.body?.cancel();
  throw refusal(response.status);
}
