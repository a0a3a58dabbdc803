"""Sample sheets, and ways to see what an import left."""

import io
import zipfile

from openpyxl import Workbook

from games.catalogue.models import CatalogueKap
from games.leagues.models import Player
from games.store.log.models import Game, StoredEntry
from games.store.projector.reading import with_seats
from slamopolis.transfer.export import ROWS

RESULTS = """game,date,player,score
1,2025-03-04,Zoë Müller,31
1,2025-03-04,José,17
2,2025-03-25,José,20
2,2025-03-25,Ada,20
2,2025-03-25,Zoë Müller,3
"""
READ = [
    ("2025-03-04", "Zoë Müller", 31, 1),
    ("2025-03-04", "José", 17, 2),
    ("2025-03-25", "José", 20, 1),
    ("2025-03-25", "Ada", 20, 1),
    ("2025-03-25", "Zoë Müller", 3, 3),
]
KAPS = 'name,attack,defense,kind,statement\nBrick,3,2,,\nAmbush,1,0,action,"Add 2, and win ties"\n'
TUBES = "player,tube,kap,count\nAda,Red,Brick,4\nAda,Red,Ambush,\n"
ROSTER = "name,email\nAda,ada@example.org\nJosé,\n"


def cells(text):
    return [line.split(",") for line in text.splitlines()]


def workbook(**sheets):
    book, content = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def results(league):
    return [(str(day), *rest) for _, day, *rest in ROWS["results"](league)]


def sheet(league, slug):
    return [tuple(row) for row in ROWS[slug](league)]


def messages(report):
    return "\n".join(problem.message for problem in report.problems)


def nothing_written():
    return not any(
        rows.exists() for rows in (Game.with_staged, StoredEntry.objects, Player.objects, CatalogueKap.objects)
    )


def asked(report):
    return {problem.option for problem in report.problems}


def games(league):
    """In playing order, each like "5 Nov: Ada 9 > Bo 4 = Cy 4"."""
    told = []
    for game in with_seats(league.games.order_by("played_at", "pk")):
        day, words, above = game.played_at.astimezone(league.zone), "", None
        for seat in sorted(game.seats.all(), key=lambda seat: (seat.rank, seat.player.person.name)):
            words += "" if not above else " = " if seat.rank == above else " > "
            words += seat.player.person.name + ("" if seat.circle is None else f" {seat.circle}")
            above = seat.rank
        told.append(f"{day.day} {day:%b}: {words}")
    return told
