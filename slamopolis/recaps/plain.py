"""Keeps users' words as words in programs that read markup, mentions and links out of plain text.

Chats and calendars agree on no way of escaping, so each character that one of them would act on is swapped for one
that looks like it.
"""

import re
import unicodedata

from games.leagues.names import tidy

_ACTIVE = re.compile(r"[*_~`|<>\[\]@#\\$]|&(?=\S)|:(?=\S)|/|(?<=\w)[.。](?=\w)")
_REORDERING = re.compile("[\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]")
_FULL_WIDTH = 0xFEE0
_ONE_DOT = "\u2024"


def one_line(text: str) -> str:
    """With nothing that could break the line or turn the rest of it round."""
    return _REORDERING.sub("", tidy(text))


def is_right_to_left(char: str) -> bool:
    return unicodedata.bidirectional(char) in ("R", "AL")


def plain(text: str) -> str:
    return _ACTIVE.sub(
        lambda found: _ONE_DOT if found[0] in ".。" else chr(ord(found[0]) + _FULL_WIDTH), one_line(text)
    )


def plain_name(name: str) -> str:
    """One that is written from the right is isolated, or it would change places with the score beside it."""
    return f"\u2068{plain(name)}\u2069" if any(map(is_right_to_left, name)) else plain(name)


def no_html(text: str) -> str:
    """For calendars, some of which show an event's text as HTML."""
    return one_line(text).replace("<", "＜").replace(">", "＞")
