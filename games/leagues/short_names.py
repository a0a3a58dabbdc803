"""The name that visitors see. It is a guess at which part is the surname, so an organiser can choose another."""

import re
from collections.abc import Iterable

from games.leagues.names import MAX_NAME, searchable, tidy

MAX_SHORT = MAX_NAME - 10  # leaves room for a number

_EAST_ASIAN = "\u1100-\u11ff\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
_SURNAME_FIRST = re.compile(f"[{_EAST_ASIAN}\U00020000-\U0003ffff]+")
_KANA = re.compile("[\u3040-\u30ff]{1,3}")
_ASIDE = re.compile(r"[(\[（].*?[)\]）]|[\"“].*?[\"”]|@\S*\.\S*")
_BETWEEN_WORDS = re.compile(rf"[\s\u200b._/@&+,;:·・，、()\[\]]+|(?<=[a-z])(?=[{_EAST_ASIAN}])")
_INSIDE_A_WORD = re.compile(r"[-–—]|\d+")
_NOT_SURNAMES = {"jr", "sr", "jnr", "snr", "junior", "senior", "ii", "iii", "iv"}
_PREFIXES = {"Mc", "Mac", "De", "La", "Le"}


def is_automatic(short: str, name: str) -> bool:
    return re.sub(r" \(\d+\)$", "", short) == shortened(name)


def shortened(name: str) -> str:
    """The given name and the surname's initial, as in "Ada L.". One word stays as it is."""
    name = tidy(name)
    words = _words(_ASIDE.sub(" ", name)) or _words(name)
    lettered = [word for word in words if _initial(word)]
    if not lettered:
        return name[:MAX_SHORT]
    if _SURNAME_FIRST.match(lettered[0]) and not re.search("[·・]", name):  # a dot marks a name from abroad
        return _given_name(lettered)[:MAX_SHORT]
    first, *rest = lettered if len(lettered) > 1 else _run_together(lettered[0])
    rest = [word for word in rest if word.casefold() not in _NOT_SURNAMES]
    if not _SURNAME_FIRST.match(first):  # in "Ada 王" the initial would be the whole surname
        rest = [word for word in rest if not _SURNAME_FIRST.match(word)]
    if not rest:
        return " ".join([first, *(word for word in words[1:2] if word.isdigit() and len(word) < 4)])[:MAX_SHORT]
    if first.isupper() and not rest[-1].isupper():  # "LOVELACE Ada" and "ALEX Smith" look alike
        first = f"{_initial(first)}."
    return f"{first[: MAX_SHORT - 4]} {_initial(rest[-1])}."


def _words(name: str) -> list[str]:
    surname, comma, given = name.partition(",")
    if comma and given.strip(" .").casefold() not in _NOT_SURNAMES and not _SURNAME_FIRST.match(name):
        name = f"{given} {surname}"
    return [word for word in _BETWEEN_WORDS.split(name) if word]


def _initial(word: str) -> str:
    return next((char.upper()[0] for char in word if char.isalpha()), "")


def _run_together(word: str) -> list[str]:
    """There are two words in "AdaLovelace" and in "ada-lovelace"."""
    parts = [part for part in _INSIDE_A_WORD.split(word) if _initial(part)]
    if len(parts) > 1:
        return parts
    capitals = [at for at in range(1, len(word) - 1) if word[at].isupper() and word[at + 1].islower()]
    at = next((at for at in capitals if word[:at] not in _PREFIXES), None)
    return [word[:at], word[at:]] if at else [word]


def _given_name(words: list[str]) -> str:
    """In Chinese, Japanese and Korean it comes last, often with no space before it."""
    first, *rest = [part[0] for word in words for part in _SURNAME_FIRST.finditer(word)]
    if rest or _KANA.fullmatch(first):
        return rest[-1] if rest else first
    return first[-2:] if len(first) > 2 else first[-1]


class Distinct:
    """Tells equal short names apart by a number, since more letters would spell the surname out."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)  # as `searchable` gives them
        self._last: dict[str, int] = {}

    def __call__(self, short: str) -> str:
        found = short
        while searchable(found) in self._taken:
            self._last[short] = self._last.get(short, 1) + 1
            found = f"{short[:MAX_SHORT]} ({self._last[short]})"
        self._taken.add(searchable(found))
        return found
