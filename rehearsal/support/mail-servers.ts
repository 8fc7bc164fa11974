/** Real mail servers on loopback: aiosmtpd delivers to Maildirs, which Dovecot serves. */
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { connect } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { createTransport } from "nodemailer";
import PostalMime, { type Email } from "postal-mime";
import { waitFor } from "../../agent/runtime/time.ts";
import type { MailAccess, Server } from "../../agent/secretary/mail/email.ts";
import { freePort } from "../../scripts/processes.ts";

export interface MailServers {
  /** For `doorman demo --set`. */
  settings: Record<string, string>;
  access: Extract<MailAccess, { smtp: Server }> & { imap: Server };
  owner: string;
  /** The file to trust, if the servers have TLS. */
  certificate: string;
  maildir(address: string): string;
  /** Oldest first. */
  mailbox(address: string): Promise<Email[]>;
  /** Answers as a mail program does, with the mail quoted below the text. It needs SMTP to be up. */
  reply(to: Email, text: string, headers?: Record<string, string>): Promise<void>;
  stopSmtp(): Promise<void>;
  startSmtp(): Promise<void>;
}

const SECRETARY = "secretary@example.com";
const OWNER = "owner@example.com";
const PASSWORD = "p@ss/w#rd 100%";

const beside = (name: string): string => readFileSync(join(import.meta.dirname, name), "utf8");
const output = (program: string, ...args: string[]): string =>
  execFileSync(program, args, { encoding: "utf8", stdio: "pipe" }).trim();

async function stop(child: ChildProcess | undefined): Promise<void> {
  if (child?.kill()) await once(child, "exit");
}

async function readMaildir(maildir: string): Promise<Email[]> {
  const files = [join(maildir, "new"), join(maildir, "cur")]
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .sort((a, b) => statSync(a).mtimeMs - statSync(b).mtimeMs);
  return Promise.all(files.map((file) => PostalMime.parse(readFileSync(file))));
}

/** They last until the test or file that asked for them ends. Mail to refused@ is refused, and to busy@ put off. */
export async function serveMail({ tls = false, host = "127.0.0.1" } = {}): Promise<MailServers> {
  // Dovecot will not read mail as root, and nobody else can enter a scratch folder.
  const user = userInfo().uid === 0 ? "nobody" : userInfo().username;
  const [uid, gid] = [Number(output("id", "-u", user)), Number(output("id", "-g", user))];
  const folder = mkdtempSync(join(tmpdir(), "doorman-mail-"));
  const [certificate, key] = [join(folder, "certificate.pem"), join(folder, "key.pem")];
  const [smtpPort, plainPort, tlsPort] = await Promise.all([freePort(), freePort(), freePort()]);

  if (tls) {
    const request = `req -x509 -newkey rsa:2048 -nodes -subj /CN=mail -addext subjectAltName=IP:${host}`;
    output("openssl", ...request.split(" "), "-out", certificate, "-keyout", key);
  }
  const blanks: Record<string, unknown> = {
    HOST: host,
    FOLDER: folder,
    USER: user,
    GROUP: output("id", "-gn", user),
    TLS: tls ? `ssl_cert = <${certificate}\nssl_key = <${key}` : "ssl = no",
    PLAIN_PORT: plainPort,
    TLS_PORT: tls ? tlsPort : 0,
  };
  const configuration = beside("dovecot.conf").replace(/@(\w+)@/g, (_, name) => String(blanks[name]));
  writeFileSync(join(folder, "dovecot.conf"), configuration);
  writeFileSync(join(folder, "passwords"), [SECRETARY, OWNER].map((name) => `${name}:{PLAIN}${PASSWORD}\n`).join(""));
  mkdirSync(join(folder, "mail"));
  for (const address of [SECRETARY, OWNER]) {
    for (const part of ["new", "cur", "tmp"]) mkdirSync(join(folder, "mail", address, part), { recursive: true });
  }
  output("chown", "-R", `${uid}:${gid}`, folder);

  const children: ChildProcess[] = [];
  const removeAll = (): void => {
    for (const child of children) child.kill();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  process.once("exit", removeAll);
  after(async () => {
    await Promise.all(children.map(stop));
    removeAll();
    process.off("exit", removeAll);
  });

  async function start(port: number, program: string, ...args: string[]): Promise<ChildProcess> {
    const child = spawn(program, args, { cwd: folder, uid, gid, env: {} });
    let said = "";
    child.stderr.on("data", (text) => (said += text));
    await once(child, "spawn");
    children.push(child);
    await waitFor(program, 60, async () => {
      if (child.exitCode !== null) return;
      const socket = connect(port, host);
      await once(socket, "data").finally(() => socket.destroy());
    });
    if (child.exitCode !== null) throw new Error(`${program} ended: ${said}`);
    return child;
  }

  let smtp: ChildProcess | undefined;
  async function startSmtp(): Promise<void> {
    const args = [beside("smtp-server.py"), host, String(smtpPort), SECRETARY, PASSWORD];
    smtp = await start(smtpPort, "/usr/bin/python3", "-c", ...args);
  }
  await Promise.all([startSmtp(), start(plainPort, "/usr/sbin/dovecot", "-F", "-c", join(folder, "dovecot.conf"))]);

  async function reply(to: Email, text: string, headers: Record<string, string> = {}): Promise<void> {
    const auth = { user: SECRETARY, pass: PASSWORD };
    const trust = tls ? { ca: readFileSync(certificate) } : {};
    const quotation = (to.text ?? "").trimEnd().replace(/^/gm, "> ");
    await createTransport({ host, port: smtpPort, auth, tls: trust }).sendMail({
      from: to.to?.[0]?.address ?? OWNER,
      to: (to.replyTo?.[0] ?? to.from)?.address ?? SECRETARY,
      subject: `Re: ${to.subject}`,
      inReplyTo: to.messageId ?? "",
      text: `${text}\n\nOn ${to.date}, ${to.from?.name} <${to.from?.address}> wrote:\n${quotation}\n`,
      headers,
    });
  }

  const login = { host, username: SECRETARY, password: PASSWORD };
  const maildir = (address: string): string => join(folder, "mail", address.toLowerCase());
  return {
    settings: {
      smtpServer: `${host}:${smtpPort}`,
      imapServer: `${host}:${plainPort}`,
      mailUser: SECRETARY,
      mailPassword: PASSWORD,
      ownerEmail: OWNER,
    },
    access: {
      smtp: { ...login, port: smtpPort, tls: "starttls" },
      imap: tls ? { ...login, port: tlsPort, tls: "implicit" } : { ...login, port: plainPort, tls: "starttls" },
      from: SECRETARY,
      owner: OWNER,
    },
    owner: OWNER,
    certificate,
    maildir,
    mailbox: (address) => readMaildir(maildir(address)),
    reply,
    stopSmtp: () => stop(smtp),
    startSmtp,
  };
}
