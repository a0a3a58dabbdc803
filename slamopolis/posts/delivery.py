"""Has a child process check an address, or post to it."""

import subprocess
import sys

from msgspec import Struct, json

PATIENCE = 20  # seconds


class Call(Struct):
    """With no body, the address is only checked, and nothing is sent."""

    url: str
    title: str = ""
    body: str = ""


class Answer(Struct):
    """`error` is one of a few fixed sentences, so it can hold no part of the address."""

    service: str = ""
    error: str = ""


def call_apprise(call: Call) -> Answer:
    try:
        child = subprocess.run(
            [sys.executable, "-m", "slamopolis.posts.apprise_call"],
            input=json.encode(call),  # not an argument, which the computer's other users could read
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=PATIENCE,
            check=True,
        )
    except subprocess.TimeoutExpired:
        return Answer(error=f"It did not finish answering in {PATIENCE} seconds.")
    except (subprocess.CalledProcessError, OSError):
        return Answer(error="Apprise stopped with a fault.")
    return json.decode(child.stdout, type=Answer)
