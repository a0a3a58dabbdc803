"""Sets a line of text in whichever fonts have its scripts. Pillow draws with one font at a time."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from io import BytesIO
from threading import Lock
from typing import NamedTuple

import pymupdf_fonts
from PIL import ImageDraw
from PIL.ImageFont import FreeTypeFont, Layout, truetype

from slamopolis.recaps.plain import is_right_to_left, one_line

REGULAR, BOLD = 0, 1
LONGEST = 120  # characters, which is more than any line has room for
_NO_SUCH_CHARACTER = "\U0010ffff"

drawing = Lock()  # FreeType's fonts are shared here, and are not safe in two threads


class Family(NamedTuple):
    """The names of two fonts: packaged ones, or files in the system's font folders."""

    regular: str
    bold: str


# FiraGO has Latin, Greek, Cyrillic, Georgian, Hebrew, Arabic, Devanagari and Thai.
PACKAGED = [Family("figo", "figbo"), Family("notos", "notosbo"), Family("symbol2", "symbol2")]
SYSTEM = [
    Family("NotoSansCJK-Regular.ttc", "NotoSansCJK-Bold.ttc"),
    Family("msyh.ttc", "msyhbd.ttc"),  # Windows
    Family("malgun.ttf", "malgunbd.ttf"),
    Family("Nirmala.ttf", "NirmalaB.ttf"),
    *(Family(name, name) for name in ("Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc", "Arial Unicode.ttf")),  # macOS
    Family("DroidSansFallbackFull.ttf", "DroidSansFallbackFull.ttf"),
    Family("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"),
]


def _families(char: str) -> Iterator[Family]:
    yield from PACKAGED
    script = unicodedata.name(char, "?").split()[0].title()  # as in "TAMIL LETTER A", which is how Noto names its files
    yield Family(f"NotoSans{script}-Regular.ttf", f"NotoSans{script}-Bold.ttf")
    yield from SYSTEM


@cache
def _unpacked(name: str) -> bytes:
    return bytes(pymupdf_fonts.myfont(name))


def _source(name: str) -> BytesIO | str:
    return BytesIO(_unpacked(name)) if any(name in family for family in PACKAGED) else name


@lru_cache(256)
def _probe(name: str) -> FreeTypeFont | None:
    with suppress(OSError):
        return truetype(_source(name), 24, layout_engine=Layout.BASIC)
    return None


@lru_cache(48)
def _font(family: Family, size: int, weight: int) -> FreeTypeFont:
    return truetype(_source(family[weight] if _probe(family[weight]) else family.regular), size)


@lru_cache(8192)
def has_glyph(family: Family, char: str) -> bool:
    """Pillow does not say. A font draws all that it lacks as one and the same box."""
    if not (font := _probe(family.regular)):
        return False
    drawn, box = (font.getmask(each) for each in (char, _NO_SUCH_CHARACTER))
    return (drawn.size, bytes(drawn)) != (box.size, bytes(box))


def runs(text: str) -> list[tuple[Family, str]]:
    """Each stretch that one font can draw, from left to right. A letter that none has becomes a question mark."""
    found: list[tuple[Family, str]] = []
    for char in one_line(text)[:LONGEST]:
        kind, last = unicodedata.category(char)[0], found[-1][0] if found else None
        # Spaces, marks and joiners stay with their letters, which are shaped together.
        families = [last, *_families(char)] if last and kind in "ZMC" else _families(char)
        if not (family := next((each for each in families if has_glyph(each, char)), None)):
            family, char = PACKAGED[0], "?" if kind in "LN" else ""
        if char:
            found += [(family, (found.pop()[1] if family == last else "") + char)]
    first_letter = next((char for char in text if char.isalpha()), "a")
    return found[::-1] if is_right_to_left(first_letter) else found


def width_of(text: str, size: int, weight: int = REGULAR) -> float:
    return sum(_font(family, size, weight).getlength(part) for family, part in runs(text))


def fitted(text: str, size: int, weight: int, room: float) -> str:
    text = whole = one_line(text)[:LONGEST]
    kept = len(whole)
    while kept and (width := width_of(text, size, weight)) > room:
        kept = max(min(int(kept * room / width), kept - 1), 0)
        text = whole[:kept].rstrip() + "…"
    return text


def write(
    canvas: ImageDraw.ImageDraw, at: tuple[float, float], text: str, size: int, weight: int, colour: str, room: float
) -> float:
    """`at` is the left end of the baseline. What does not fit in `room` is cut short. Gives the right end."""
    x, y = at
    for family, part in runs(fitted(text, size, weight, room)):
        font = _font(family, size, weight)
        canvas.text((x, y), part, colour, font, anchor="ls")
        x += font.getlength(part)
    return x
