"""Calls Apprise once, as a process of its own, with JSON on its standard input and output. No Django here.

So a destination that never finishes answering can be cut off, Apprise's logs, which quote addresses, go nowhere, and
no other process spends half a second loading it.
"""

import logging
import os
import re
import sys
from threading import Timer

from apprise import Apprise, AppriseAsset, NotifyFormat
from apprise.plugins import url_to_dict
from msgspec import json

from slamopolis.posts.delivery import PATIENCE, Answer, Call

# Chats and webhooks. Of Apprise's other services, some act on this computer (syslog, dbus, macosx, windows) or read
# its files (fcm, vapid, mailto, mqtt), and the next release may add more.
SCHEMES = {
    *("discord", "gchat", "groupme", "slack", "telegram", "tgram", "whatsapp", "workflow", "workflows", "zulip"),
    *(
        scheme + secure
        for scheme in (
            "apprise",
            "form",
            "gotify",
            "json",
            "matrix",
            "mmost",
            "nctalk",
            "ntfy",
            "rocket",
            "signal",
            "xml",
        )
        for secure in ("", "s")
    ),
}
# `template` names a file to read. A redirect would lead to an address that the owner did not choose.
REFUSED_OPTIONS = {"template", "redirect"}
NOT_AN_ADDRESS = "Apprise cannot read that address. Check it against Apprise’s page for the service."


class Statuses(logging.Handler):
    """Keeps the HTTP status from Apprise's warnings, and nothing else of them."""

    last = ""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING and (found := re.search(r"error=(\d{3})\b", record.getMessage())):
            self.last = found[1]


def answer(call: Call) -> Answer:
    if not (parts := url_to_dict(call.url)):  # type: ignore[no-untyped-call]
        return Answer(error=NOT_AN_ADDRESS)
    if parts["schema"] not in SCHEMES:
        return Answer(error="That service is not one of the chats and webhooks that Slamopolis posts to.")
    if refused := REFUSED_OPTIONS & parts.get("qsd", {}).keys():
        return Answer(error=f"Leave the option “{min(refused)}” out of the address.")
    asset = AppriseAsset(app_id="Slamopolis", app_desc="Slamopolis", http_redirects=False, async_mode=False)
    # A long recap goes in parts, or the chat would refuse it.
    if (service := Apprise.instantiate({"overflow": "split"} | parts, asset)) is None:
        return Answer(error=NOT_AN_ADDRESS)
    logging.getLogger("apprise").addHandler(statuses := Statuses())
    if call.body and not Apprise(service, asset).notify(call.body, call.title, body_format=NotifyFormat.TEXT):
        status = statuses.last
        return Answer(
            error=f"It answered with status {status}." if status else "It could not be reached, or refused the post."
        )
    return Answer(service=str(service.service_name))


if __name__ == "__main__":
    deadline = Timer(2 * PATIENCE, os._exit, [1])  # in case the worker is killed meanwhile
    deadline.daemon = True
    deadline.start()
    sys.stdout.buffer.write(json.encode(answer(json.decode(sys.stdin.buffer.read(), type=Call))))
