"""A mail server on loopback."""

import email
import email.policy
import socketserver
import threading

import pytest


class Postman(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            reply = b"221 bye" if line.upper().startswith(b"QUIT") else b"250 ok"
            if line.upper().startswith(b"RCPT"):
                address = line.decode().partition("<")[2].partition(">")[0]
                reply = self.server.refusals.get(address, reply)
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.inbox.append(email.message_from_bytes(text, policy=email.policy.default))
                self.server.raw.append(text)
            self.wfile.write(reply + b"\r\n")


@pytest.fixture
def smtp():
    """`refusals` has the reply to give to a recipient."""
    with socketserver.TCPServer(("127.0.0.1", 0), Postman) as server:
        server.inbox, server.raw, server.refusals = [], [], {}
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def mail_is_set_up(settings, smtp):
    settings.SENDS_MAIL, settings.SITE_URL = True, "https://slam.example"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = smtp.server_address
