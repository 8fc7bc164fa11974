import assert from "node:assert/strict";
import { test } from "node:test";
import { MailSettings, mailAccess, mailMistakes } from "./mail.ts";

const ACCOUNT = { smtpServer: " SMTP.example.com ", mailUser: "bot@example.com", mailPassword: "p@ss/w#rd 100%\n" };

test("mail is optional", () => {
  const settings = MailSettings.parse({});
  assert.deepEqual(mailMistakes(settings, undefined), []);
  assert.equal(mailAccess(settings, "ada@example.com"), undefined);
});

test("host names and a login are enough, and nothing is escaped", () => {
  const settings = MailSettings.parse({ ...ACCOUNT, imapServer: "imap.example.com" });
  const login = { username: "bot@example.com", password: "p@ss/w#rd 100%" };
  assert.deepEqual(mailMistakes(settings, "ada@example.com"), []);
  assert.deepEqual(mailAccess(settings, "ada@example.com"), {
    smtp: { host: "smtp.example.com", port: 587, tls: "starttls", ...login },
    imap: { host: "imap.example.com", port: 993, tls: "implicit", ...login },
    from: "bot@example.com",
    owner: "ada@example.com",
  });
});

test("each mistake names its cause", () => {
  for (const [change, expected] of [
    [{ smtpServer: "smtp.example.com:465" }, /Hetzner blocks. Use smtp.example.com:587/],
    [{ smtpServer: "smtp.example.com:25" }, /Hetzner blocks/],
    [{ imapServer: "outlook.office365.com" }, /Microsoft's, which takes no password/],
    [{ imapServer: "imap-mail.outlook.com:993" }, /Microsoft's, which takes no password/],
    [{ smtpServer: undefined }, /but smtpServer is not/],
    [{ mailPassword: undefined }, /but mailPassword is not/],
    [{ mailUser: "bot" }, /set mailFrom/],
    [{ ownerEmail: undefined }, /Set ownerEmail/],
  ] as const) {
    const settings = MailSettings.parse({ ...ACCOUNT, ownerEmail: "ada@example.com", ...change });
    assert.match(mailMistakes(settings, undefined).join(), expected);
  }
  assert.throws(() => MailSettings.parse({ smtpServer: "smtp://example.com" }), /must be a host name/);
});

test("away from Hetzner, port 465 is allowed, with TLS from the first byte", () => {
  const settings = MailSettings.parse({ ...ACCOUNT, smtpServer: "smtp.example.com:465", imapServer: "myoutlook.com" });
  assert.deepEqual(mailMistakes({ ...settings, officeSsh: { host: "home" } }, "ada@example.com"), []);
  assert.deepEqual(mailMistakes(settings, "ada@example.com", false), []);
  assert.equal(mailAccess(settings, "ada@example.com").smtp.tls, "implicit");
});
