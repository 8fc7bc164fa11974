/** Mail's settings, as a provider's help page gives them. */
import { z } from "zod";
import { isAddress, isLoopback, type MailAccess, type Server } from "../../agent/secretary/mail/email.ts";
import { text, whole } from "./values.ts";

const address = text.refine(isAddress, "must be one email address, such as ada@example.com");
const login = text.regex(/^\P{Cc}+$/u, "must be one line of text");
const server = text
  .toLowerCase()
  .regex(/^[a-z\d][a-z\d.-]*(:[1-9]\d*)?$/, "must be a host name with an optional port, such as mail.example.com:587")
  .refine((given) => !(Number(given.split(":")[1]) > 65535), "has a port above 65535");

export const MailSettings = z.strictObject({
  smtpServer: server.optional().describe("Turns mail on. A host, or `host:port` if the port is not 587."),
  imapServer: server.optional().describe("Where replies are read. A host, or `host:port` if the port is not 993."),
  mailUser: login.optional().describe("The login of the secretary's mail account."),
  mailPassword: login.optional().describe("That account's password, usually an app password."),
  mailFrom: address.optional().describe("That account's address. By default `mailUser`."),
  ownerEmail: address.optional().describe("Where the owner is told of requests. By default the profile's address."),
  dailyMails: whole(1, 500)
    .default(20)
    .describe("Mails to the owner in a UTC day, for calls and again for the rest. More are combined."),
});

export type MailSettings = z.output<typeof MailSettings>;

const BLOCKED_AT_HETZNER = [25, 465];
const MICROSOFT = /(^|\.)(office365|outlook|office|hotmail|live)\.com(:|$)/;

function hostAndPort(given: string, usualPort: number): { host: string; port: number } {
  const [host = "", port = usualPort] = given.split(":");
  return { host, port: Number(port) };
}

/** `atHetzner` is where the secretary runs: not in the demo, nor with an office on the owner's own machine. */
export function mailMistakes(
  settings: Partial<MailSettings> & { officeSsh?: unknown },
  profileEmail: string | undefined,
  atHetzner: boolean = !settings.officeSsh,
): string[] {
  const { smtpServer, imapServer, mailUser, mailFrom, ownerEmail } = settings;
  if (!smtpServer) {
    return (["imapServer", "mailUser", "mailPassword", "mailFrom"] as const)
      .filter((name) => settings[name])
      .map((name) => `${name} is set, but smtpServer is not. Set smtpServer too, or remove ${name}.`);
  }
  const mistakes = (["mailUser", "mailPassword"] as const)
    .filter((name) => !settings[name])
    .map((name) => `smtpServer is set, but ${name} is not. Set it, or remove smtpServer to do without mail.`);
  const { host, port } = hostAndPort(smtpServer, 587);
  if (atHetzner && BLOCKED_AT_HETZNER.includes(port)) {
    mistakes.push(`smtpServer has port ${port}, which Hetzner blocks. Use ${host}:587.`);
  }
  if (imapServer && MICROSOFT.test(imapServer)) {
    mistakes.push(
      "imapServer is Microsoft's, which takes no password, not even an app password. Give the secretary an account elsewhere (ownerEmail can stay at Microsoft), or remove imapServer and approve with `doorman bookings`.",
    );
  }
  if (mailUser && !mailFrom && !isAddress(mailUser)) {
    mistakes.push("mailUser is not an email address, so set mailFrom to the account's address.");
  }
  if (!ownerEmail && !profileEmail) {
    mistakes.push("Mail needs the owner's address. Set ownerEmail, or contact.email in the profile.");
  }
  return mistakes;
}

/** For settings in which mailMistakes finds nothing. Undefined means that mail is off. */
export function mailAccess(settings: MailSettings, profileEmail: string | undefined): MailAccess | undefined {
  const { smtpServer, imapServer, mailUser: username, mailPassword: password } = settings;
  const owner = settings.ownerEmail ?? profileEmail;
  if (!smtpServer || !username || !password || !owner) return undefined;
  const imap = (given: string): Server => {
    const { host, port } = hostAndPort(given, 993);
    const startsPlain = port === 143 || (isLoopback(host) && port !== 993);
    return { host, port, username, password, tls: startsPlain ? "starttls" : "implicit" };
  };
  const smtp = hostAndPort(smtpServer, 587);
  return {
    smtp: { ...smtp, username, password, tls: smtp.port === 465 ? "implicit" : "starttls" },
    ...(imapServer && { imap: imap(imapServer) }),
    from: settings.mailFrom ?? username,
    owner,
  };
}
