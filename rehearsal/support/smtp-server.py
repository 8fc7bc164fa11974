"""aiosmtpd as a submission server: it wants a login, and delivers to a Maildir for each recipient.

It refuses refused@ for good and busy@ for now, and ends when its standard input does.
"""

import mailbox
import os
import ssl
import sys

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

host, port, username, password = sys.argv[1:]
REFUSALS = {"refused": "550 5.1.1 <{}>: no such user", "busy": "450 4.2.1 <{}>: try again later"}


class Delivery:
    async def handle_RCPT(self, server, session, envelope, address, options):
        if refusal := REFUSALS.get(address.split("@")[0]):
            return refusal.format(address)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        for address in envelope.rcpt_tos:
            maildir = mailbox.Maildir(os.path.join("mail", address.lower().replace("/", "_")))
            maildir.add(envelope.content.replace(b"\r\n", b"\n"))
        return "250 OK"


def authenticate(server, session, envelope, mechanism, given):
    return AuthResult(success=given == (username.encode(), password.encode()), handled=False)


tls = None
if os.path.exists("certificate.pem"):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain("certificate.pem", "key.pem")

Controller(
    Delivery(),
    hostname=host,
    port=int(port),
    server_hostname="mail.example.com",
    ready_timeout=60,
    authenticator=authenticate,
    auth_required=True,
    auth_require_tls=bool(tls),
    require_starttls=bool(tls),
    tls_context=tls,
).start()
sys.stdin.read()
