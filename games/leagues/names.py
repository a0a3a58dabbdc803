"""Searching for names, and telling whether a text mentions one."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

from games.engine.names import folded as folded
from games.engine.names import tidy as tidy

MAX_NAME = 200
MIN_PART = 3  # letters in a part of a name, for it to count as a mention by itself
_LETTER = "[0-9a-zß-öø-ԯ]"


def searchable(text: str) -> str:
    """Lower case with no accents, for searching and sorting alike on every database."""
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", tidy(text)).casefold())
    return "".join(char for char in letters if not unicodedata.combining(char))


def containing(text: str) -> str:
    """A pattern for `iregex`, as `icontains` knows only the case of ASCII letters on SQLite."""
    return re.escape(tidy(text))


def name_key(name: str) -> str:
    """Equal for two spellings of one name. A digest, since folding can make a name many times longer."""
    return hashlib.sha256(folded(name).encode()).hexdigest()[:32]


def mentions(text: str, names: Iterable[str]) -> bool:
    """Whether the text has one of the names, in any case, spacing or accents, and not just inside a longer word."""
    text = searchable(text)
    spellings = (" ?".join(map(re.escape, searchable(name).replace(" ", ""))) for name in names)
    # Only Latin, Greek and Cyrillic letters carry a word on, since Chinese and Japanese put no space round a name.
    return any(re.search(f"(?<!{_LETTER}){each}(?!{_LETTER})", text) for each in spellings if each)


def with_parts(names: set[str]) -> set[str]:
    return names | {part for name in names for part in name.split() if len(part) >= MIN_PART}
