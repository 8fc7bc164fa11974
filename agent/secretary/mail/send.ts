import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Transporter } from "nodemailer";
import { compose, digest, type Email, isLoopback, type MailAccess, type Server } from "./email.ts";

interface Failure {
  /** "refused" is final. "deferred" concerns this email alone, and "down" every email. */
  kind: "refused" | "deferred" | "down";
  reason: string;
}

export async function send(email: Email, access: MailAccess): Promise<void> {
  const { createTransport } = await import("nodemailer");
  const mail = compose(email, access);
  if ("folder" in access) {
    const { message } = await createTransport({ streamTransport: true, newline: "windows" }).sendMail(mail);
    const file = join(access.folder, digest(email.key));
    await mkdir(join(access.folder, "replies"), { recursive: true, mode: 0o700 });
    await writeFile(`${file}.part`, message);
    return rename(`${file}.part`, `${file}.eml`);
  }
  await (await smtpTransport(access.smtp)).sendMail(mail);
}

export async function smtpTransport({ host, port, username, password, tls }: Server): Promise<Transporter> {
  const { createTransport } = await import("nodemailer");
  return createTransport({
    host,
    port,
    secure: tls === "implicit",
    requireTLS: !isLoopback(host),
    auth: { user: username, pass: password },
    connectionTimeout: 20_000,
    socketTimeout: 60_000,
  });
}

/** Servers also answer RCPT TO with these when it is our login, sender or quota that they dislike. */
const ABOUT_OUR_ACCOUNT = /^53\d|^\d+[ -]5\.(7\.\d+|4\.5|1\.[78])\b/;

export function failureOf(error: unknown): Failure {
  const {
    message,
    code,
    command,
    status,
    response = "",
  } = error as Error & { code?: string; command?: string; status?: number; response?: string };
  // Of what notifyUrl can answer, only these are about the notice.
  if (status === 400 || status === 413) return { kind: "deferred", reason: message };
  if (code === "EENVELOPE" && command === "API") return { kind: "refused", reason: "the address is not valid" };
  if (command !== "RCPT TO" && command !== "DATA") return { kind: "down", reason: message };
  const final = response.startsWith("5") && !ABOUT_OUR_ACCOUNT.test(response);
  // Servers repeat the address, and a reason is kept where erasing the visitor does not reach.
  return { kind: final ? "refused" : "deferred", reason: response.replace(/\S+@\S+/g, "(address)").slice(0, 300) };
}
