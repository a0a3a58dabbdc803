"""Pictures to post, at the size that link previews use: a recap, and a list of places such as one game's result."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

from django.http import HttpResponse
from PIL import Image, ImageDraw

from games.seasons.standings import as_figure, listed
from slamopolis.recaps import typesetting
from slamopolis.recaps.days import in_words
from slamopolis.recaps.shapes import Recap, RecapResult
from slamopolis.recaps.typesetting import BOLD, REGULAR, width_of, write

WIDTH, HEIGHT = 1200, 630
LEFT, RIGHT, TOP, BOTTOM, GAP = 56, 1144, 172, 566, 14
NIGHT, CARD, WHITE, MUTED, GOLD = "#221548", "#342468", "#f3effd", "#c3b9e4", "#ffd23f"  # as in theme.css
MOST_ROWS, MOST_NOTES, MOST_PLACES = 8, 3, 5
_CROWN = [(1, 4), (7, 9), (12, 1), (17, 9), (23, 4), (21, 19), (3, 19)]
_BOLT = [(37, 13), (20, 35), (30, 35), (27, 51), (44, 28), (34, 28)]


class Entry(NamedTuple):
    name: str
    score: str
    first: bool
    place: str = ""


class Note(NamedTuple):
    title: str
    name: str
    words: str


class Picture(NamedTuple):
    """All that is drawn: `places` large, or else a row for each of `results`, with `notes` beside them."""

    league: str
    title: str
    footnote: str
    places: tuple[Entry, ...] = ()
    results: tuple[tuple[Entry, ...], ...] = ()
    notes: tuple[Note, ...] = ()


def entries_of(result: RecapResult) -> tuple[Entry, ...]:
    return tuple(Entry(seat.name, seat.score if seat.rank else "", seat.rank == 1) for seat in result.seats)


def recap_picture(recap: Recap) -> Picture:
    shown, lines = [], 0
    for result in recap.results:
        if (lines := lines + _lines(result.seats)) <= MOST_ROWS:
            shown.append(entries_of(result))
    footnote = recap.summary + (f" · {len(shown)} results shown" if len(shown) < len(recap.results) else "")
    footnote += " · a result is disputed" if any(result.disputed for result in recap.results) else ""
    return Picture(recap.league, in_words(recap.day), footnote, (), tuple(shown), tuple(_notes(recap))[:MOST_NOTES])


def _notes(recap: Recap) -> Iterator[Note]:
    yield from (Note("King of Kaps", listed(each.kings), each.name) for each in recap.crowns)
    yield from (Note(each.title, each.name, each.words) for each in recap.highlights)
    for table in recap.tables:
        if leaders := [place for place in table.places if place.rank == 1]:
            points = f"{as_figure(leaders[0].points)} point{'' if leaders[0].points == 1 else 's'} in {table.name}"
            yield Note("Top of the table", listed([place.name for place in leaders]), points)
    yield from (Note(each.title, each.name, each.words) for each in recap.personal_bests)


def picture_response(picture: Picture) -> HttpResponse:
    return HttpResponse(png(picture), content_type="image/png", headers={"Cache-Control": "private, no-cache"})


@lru_cache(32)  # a posted link is fetched by every member's phone
def png(picture: Picture) -> bytes:
    image, file = Image.new("RGB", (WIDTH, HEIGHT), NIGHT), BytesIO()
    with typesetting.drawing:
        canvas = ImageDraw.Draw(image)
        _frame(image, canvas, picture)
        _places(image, canvas, picture.places)
        _results(canvas, picture.results, 680 if picture.notes else RIGHT)
        _draw_notes(canvas, picture.notes, 704)
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _shape(
    image: Image.Image, at: tuple[int, int], size: int, colour: str, outline: Sequence[tuple[int, int]], grid: int
) -> None:
    """Drawn large and scaled down, as Pillow does not smooth edges. With no outline it is a disc."""
    mask = Image.new("L", (8 * grid, 8 * grid))
    if outline:
        ImageDraw.Draw(mask).polygon([(8 * x, 8 * y) for x, y in outline], 255)
    else:
        ImageDraw.Draw(mask).ellipse((0, 0, *mask.size), 255)
    image.paste(colour, at, mask.resize((size, size), Image.Resampling.LANCZOS))


def _frame(image: Image.Image, canvas: ImageDraw.ImageDraw, picture: Picture) -> None:
    canvas.rectangle((0, 0, WIDTH, 9), GOLD)
    _shape(image, (RIGHT - 88, 48), 88, GOLD, (), 64)
    _shape(image, (RIGHT - 88, 48), 88, NIGHT, _BOLT, 64)
    room = RIGHT - LEFT - 110
    write(canvas, (LEFT, 72), picture.league, 30, BOLD, GOLD, room)
    write(canvas, (LEFT, 136), picture.title, 52, BOLD, WHITE, room)
    write(canvas, (LEFT, 606), picture.footnote, 22, REGULAR, MUTED, room - 40)
    _to_the_left(canvas, (RIGHT, 606), "Slamopolis", 22, BOLD, MUTED)


def _to_the_left(
    canvas: ImageDraw.ImageDraw, end: tuple[float, float], text: str, size: int, weight: int, colour: str
) -> float:
    start = end[0] - width_of(text, size, weight)
    write(canvas, (start, end[1]), text, size, weight, colour, WIDTH)
    return start


def _places(image: Image.Image, canvas: ImageDraw.ImageDraw, places: Sequence[Entry]) -> None:
    step = (BOTTOM - TOP + GAP) // max(len(places), 2)
    height = step - GAP
    size = min(int(height * 0.55), 68)
    for row, entry in enumerate(places):
        top, ink = TOP + row * step, NIGHT if entry.first else WHITE
        baseline, name_at = top + height / 2 + 0.36 * size, LEFT + 28 + 1.5 * size
        canvas.rounded_rectangle((LEFT, top, RIGHT, top + height), 18, GOLD if entry.first else CARD)
        if entry.first:
            _shape(image, (LEFT + 28, int(baseline - 0.85 * size)), size, NIGHT, _CROWN, 24)
        else:
            write(canvas, (LEFT + 28 + 0.2 * size, baseline), entry.place, size, REGULAR, MUTED, WIDTH)
        score_at = _to_the_left(canvas, (RIGHT - 32, baseline), entry.score, size, BOLD, ink)
        write(canvas, (name_at, baseline), entry.name, size, BOLD, ink, score_at - name_at - 30)


def _lines(seats: Sequence[object]) -> int:
    return (len(seats) + 1) // 2


def _results(canvas: ImageDraw.ImageDraw, results: Sequence[Sequence[Entry]], right: int) -> None:
    """Two players to a line."""
    step = (BOTTOM - TOP + 8) / max(sum(map(_lines, results)), 4)
    top, size, half = float(TOP), 30 if step > 70 else 26, (right - LEFT) / 2
    for entries in results:
        height = _lines(entries) * step - 8
        canvas.rounded_rectangle((LEFT, top, right, top + height), 14, CARD)
        for at, entry in enumerate(entries):
            middle = top + height / 2 + (at // 2 - (_lines(entries) - 1) / 2) * 1.6 * size
            left, baseline = LEFT + at % 2 * half + 12, middle + 0.36 * size
            weight, ink = (BOLD, GOLD) if entry.first else (REGULAR, WHITE)
            score_ends = left + max(width_of(entry.score, size, BOLD), 1.5 * size)
            _to_the_left(canvas, (score_ends, baseline), entry.score, size, BOLD, ink)
            write(canvas, (score_ends + 14, baseline), entry.name, size, weight, ink, left + half - 40 - score_ends)
        top += height + 8


def _draw_notes(canvas: ImageDraw.ImageDraw, notes: Sequence[Note], left: int) -> None:
    step, room = (BOTTOM - TOP + GAP) // MOST_NOTES, RIGHT - left - 40
    for row, note in enumerate(notes):
        top = TOP + row * step
        canvas.rounded_rectangle((left, top, RIGHT, top + step - GAP), 14, WHITE if row else GOLD)
        write(canvas, (left + 20, top + 30), note.title.upper(), 17, BOLD, "#5b2fd1" if row else NIGHT, room)
        write(canvas, (left + 20, top + 69), note.name, 34, BOLD, NIGHT, room)
        size = next((each for each in (21, 19) if width_of(note.words, each) <= room), 17)
        write(canvas, (left + 20, top + 103), note.words, size, REGULAR, NIGHT, room)
