/**
 * A backup on the owner's machine. Format 1 is a line that names the format, a line of JSON, then a nonce, the office's
 * snapshot under AES-256-GCM, and the tag, which covers the two lines as well. Old archives must always open.
 */
import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";

export interface ArchiveKey {
  /** In hex. */
  key: string;
  /** The root secret's, which tells a wrong secret from a damaged file. */
  fingerprint: string;
}

const FORMAT = 1;
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

export function seal(snapshot: Buffer, { key, fingerprint }: ArchiveKey, takenAt: Date): Buffer {
  const header = Buffer.from(`doorman backup ${FORMAT}\n${JSON.stringify({ fingerprint, takenAt })}\n`);
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv("aes-256-gcm", Buffer.from(key, "hex"), nonce).setAAD(header);
  return Buffer.concat([header, nonce, cipher.update(snapshot), cipher.final(), cipher.getAuthTag()]);
}

export function unseal(archive: Buffer, { key, fingerprint }: ArchiveKey): Buffer {
  const start = archive.toString("latin1", 0, 200);
  const format = /^doorman backup (\d+)\r?\n/.exec(start)?.[1];
  if (!format) throw new Error("It is not a doorman backup.");
  if (Number(format) !== FORMAT) throw new Error(`It has format ${format}. Update doorman to open it.`);
  const [header = "", madeWith = fingerprint] = /^.*\n\{"fingerprint":"([\da-f]{16})".*\n/.exec(start) ?? [];
  if (madeWith !== fingerprint) throw new Error("It was made with another rootSecret.");
  try {
    const body = header.length + NONCE_BYTES;
    const nonce = archive.subarray(header.length, body);
    const decipher = createDecipheriv("aes-256-gcm", Buffer.from(key, "hex"), nonce, { authTagLength: TAG_BYTES });
    decipher.setAAD(archive.subarray(0, header.length)).setAuthTag(archive.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(archive.subarray(body, -TAG_BYTES)), decipher.final()]);
  } catch {
    throw new Error("It is damaged or incomplete.");
  }
}
