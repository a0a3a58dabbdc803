"""Names that differ, yet are probably one person's. They are pointed out, and never merged unasked."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from threading import Lock

from games.leagues.names import searchable

MOST_PAIRS = 100
_LONGEST = 40
_MOST_COMPARED = 5  # of the names that share a key


def alike(new: Iterable[str], known: Iterable[str]) -> list[tuple[str, str]]:
    """Names are indexed by their possible typos, so that no name is compared with every other."""
    index: dict[str, list[str]] = defaultdict(list)
    pairs: list[tuple[str, str]] = []
    for name in known:
        for key in _keys(name):
            index[key].append(name)
    for name in new:
        keys = _keys(name)
        others = dict.fromkeys(other for key in keys for other in index[key][:_MOST_COMPARED])
        pairs += [(name, other) for other in others if _are_alike(_words(name), _words(other))]
        if len(pairs) >= MOST_PAIRS:
            break
        for key in keys:
            index[key].append(name)
    return pairs[:MOST_PAIRS]


class AlikeNames:
    """The pairs in a roster that changes a little at a time. Only the names that have come or gone are looked at."""

    def __init__(self) -> None:
        self._lock, self._names = Lock(), set[str]()
        self._index: dict[str, list[str]] = {}
        self._pairs: dict[str, list[tuple[str, str]]] = {}  # by the key that they share

    def among(self, names: set[str]) -> list[tuple[str, str]]:
        with self._lock:
            changed = defaultdict(list)
            for name in names ^ self._names:
                for key in _keys(name):
                    changed[key].append(name)
            for key, some in changed.items():
                self._toggle(key, some)
            self._names = names
            pairs = {pair for some in self._pairs.values() for pair in some}
        return sorted(pairs, key=lambda pair: [*map(_in_order, pair)])[:MOST_PAIRS]

    def _toggle(self, key: str, names: list[str]) -> None:
        self._pairs.pop(key, None)
        if key in self._index:
            names = list({*names} ^ {*self._index.pop(key)})
        if names:
            self._index[key] = names
        if len(names) > 1:
            words = [(name, _words(name)) for name in sorted(names, key=_in_order)]
            compared = ((one, other) for at, one in enumerate(words) for other in words[: min(at, _MOST_COMPARED)])
            if pairs := [(one[0], other[0]) for one, other in compared if _are_alike(one[1], other[1])]:
                self._pairs[key] = pairs


def _in_order(name: str) -> tuple[str, str]:
    return searchable(name), name


def _words(name: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", searchable(name))


def _keys(name: str) -> list[str]:
    """Each carries the name's numbers, since "Player 10" and "Player 11" are meant to differ."""
    words = _words(name)
    numbers = " ".join(word.lstrip("0") for word in words if word.isdigit())
    letters = [word for word in words if not word.isdigit()]
    joined = "".join(letters)[:_LONGEST]
    keys = [joined, "".join(sorted(letters)), *_with_a_letter_dropped(joined)]
    if len(letters) == 2:
        keys += [f"{letters[0]} {letters[1][0]}", f"{letters[0][0]} {letters[1]}"]
    return [f"{numbers}:{key}" for key in dict.fromkeys(keys)] if words else []


def _with_a_letter_dropped(text: str) -> Iterator[str]:
    return (text[:index] + text[index + 1 :] for index in range(len(text)))


def _are_alike(one: list[str], other: list[str]) -> bool:
    one, other = ([word for word in words if not word.isdigit()] for words in (one, other))
    if "".join(one) == "".join(other) or sorted(one) == sorted(other):
        return True
    if len(one) != len(other):
        return min(map(len, one + other)) > 1 and _is_typo("".join(one), "".join(other))
    differing = [(a, b) for a, b in zip(one, other, strict=True) if a != b]
    if len(differing) != 1:
        return False
    short, long = sorted(differing[0], key=len)
    is_initial = len(one) > 1 and len(short) == 1 and len(long) > 2 and long.startswith(short)
    return is_initial or _is_typo(short, long)


def _is_typo(one: str, other: str) -> bool:
    """One letter dropped, changed or swapped with the next. Short names differ that little by right."""
    short, long = sorted((one, other), key=len)
    if len(short) < len(long):
        return len(long) >= 4 and short in _with_a_letter_dropped(long)
    at = [index for index in range(len(short)) if short[index] != long[index]]
    swapped = len(at) == 2 and at[1] == at[0] + 1 and (short[at[0]], short[at[1]]) == (long[at[1]], long[at[0]])
    return (swapped and len(long) >= 4) or (len(at) == 1 and len(long) >= 5)
