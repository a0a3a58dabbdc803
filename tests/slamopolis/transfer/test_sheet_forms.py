"""However a sheet is saved, it gives what the clean one gives, or a message that names the place and the cause."""

import codecs
import unicodedata
from datetime import date, datetime

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from games.common.downloads import as_csv, as_xlsx
from slamopolis.transfer.sheets import grid
from tests.slamopolis.transfer.samples import (
    KAPS,
    READ,
    RESULTS,
    ROSTER,
    TUBES,
    cells,
    messages,
    nothing_written,
    results,
    sheet,
    workbook,
    zipped,
)

HEADER, *ROWS = RESULTS.splitlines(keepends=True)


def dated(first, second):
    return RESULTS.replace("2025-03-04", first).replace("2025-03-25", second)


def typed(convert):
    head, *rows = cells(RESULTS)
    return [head, *([int(game), convert(date.fromisoformat(day)), who, float(score)] for game, day, who, score in rows)]


FORMS = {
    "clean": RESULTS,
    "semicolons and decimal commas": RESULTS.replace(",", ";").replace(";31", ";31,00"),
    "tabs": RESULTS.replace(",", "\t"),
    "sep line": "sep=|\r\n" + RESULTS.replace(",", "|"),
    "byte-order mark and CRLF": codecs.BOM_UTF8 + RESULTS.replace("\n", "\r\n").encode(),
    "old Mac line ends": RESULTS.replace("\n", "\r"),
    "cp1252": RESULTS.encode("cp1252"),
    "Excel's Unicode text": RESULTS.replace(",", "\t").encode("utf-16"),
    "decomposed accents": unicodedata.normalize("NFD", RESULTS),
    "case and spaces": " GAME , Date,Player\xa0,SCORE \n" + "".join(ROWS[:4]) + "2 , 2025-03-25, ZOË  MÜLLER , 3\n",
    "synonyms": "Match #,Played on,Name,Score (Kaps)\n" + "".join(ROWS),
    "titles and empty rows": "Results, spring\n\nPlayer,,,\n,,,\n" + RESULTS.replace("17\n", "17\n,,,\n\n"),
    "extra columns": "".join(f"x,{line},points\n" for line in RESULTS.splitlines()),
    "repeated header": RESULTS.replace("17\n", f"17\n{HEADER}"),
    "second header in another order": RESULTS.split("2,2025")[0]
    + "date,score,game,player\n2025-03-25,20,2,José\n2025-03-25,20,2,Ada\n2025-03-25,3,2,Zoë Müller\n",
    "headings and a total": RESULTS.replace("17\n", "17\nWeek two\n") + "Total,,,91\n",
    "decimal-looking": RESULTS.replace("\n1,", "\n1.0,", 1).replace("31", "3.1E+01").replace(",17", ",17.0"),
    "merged cells": HEADER + ROWS[0] + ",,José,17\n" + ROWS[2] + ",,Ada,20\n,,Zoë Müller,3\n",
    "sorted by player": HEADER + "".join(ROWS[index] for index in (0, 2, 1, 3, 4)),
    "pasted twice": RESULTS + RESULTS,
    "day first": dated("04/03/2025", "25/03/2025"),
    "month first": dated("3/4/2025", "3/25/2025"),
    "dots and short years": dated("4.3.25", "25.3.25"),
    "dashes and short years": dated("04-03-25", "25-03-25"),
    "year first": dated("2025/3/4", "20250325"),
    "month names": dated('"Tuesday, March 4th, 2025"', "25-Mar-25"),
    "times": dated("2025-03-04T19:30:00Z", "25/03/2025 7:30 PM"),
    "serial numbers": dated("45720", "45741.8125"),
    "xlsx of text": workbook(one=cells(RESULTS)),
    "xlsx with date cells": workbook(
        one=[["Results"], [], *typed(lambda day: datetime(day.year, day.month, day.day, 19))]
    ),
    "xlsx with serial numbers": workbook(one=typed(lambda day: (day - date(1899, 12, 30)).days)),
    "worksheets": workbook(notes=[["Hello"]], a=cells(RESULTS)[:3], b=cells(HEADER + "".join(ROWS[2:])), empty=[]),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_reads_as_the_clean_sheet(club, bring, form):
    assert messages(bring(results_csv=FORMS[form])) == ""
    assert results(club.league) == READ
    again = bring(results_csv=RESULTS)
    assert (messages(again), again.games.new, again.games.already) == ("", 0, 2)


REFUSED = {
    "row 2, column B (date): “03/04/2025” is ambiguous: it could be 4 March 2025 or 3 April": dated(
        "03/04/2025", "5/4/2025"
    ),
    "“27-03-04” is ambiguous": dated("27-03-04", "27-03-25"),
    "mixes day-first and month-first": dated("13/04/2025", "04/14/2025"),
    "row 4, column B (date): “2025-02-30” is not a date": dated("2025-03-04", "2025-02-30"),
    "“March 2025” is not a date": dated("March 2025", "2025-03-25"),
    "“4 March” is not a date": dated("4 March", "2025-03-25"),
    "row 3, column B (date): it is empty": RESULTS.replace("2025-03-04,José", ",José"),
    "row 3, column D (score): “17.5” is not a whole number": RESULTS.replace("17", "17.5"),
    "“1.000” is ambiguous": RESULTS.replace("17", "1.000"),
    "row 3, column D (score): in game “1” of 2025-03-04: José has no score": RESULTS.replace("17", ""),
    "row 3, column C (player): it holds the spreadsheet's error #REF!": RESULTS.replace("José", "#REF!", 1),
    "row 5, column C (player): in game “2” of 2025-03-25: “JOSÉ” is in it twice": RESULTS.replace("Ada", "JOSÉ"),
    "has 2 to 4 players, not 1": HEADER + ROWS[0],
    "row 5, column E: the header has no such column": RESULTS.replace("Ada", "Lovelace, Ada"),
    "in row 5, a quotation mark that is never closed": RESULTS.replace("Ada", '"Ada'),
    "has no date column": "game,player,score,email\n1,Ada,3,\n",
    "has no score or rank column": "game,date,player\n",
    "has no defense column": "name,attack\nBrick,3\n",
    "has two score columns": "game,date,player,score,Score\n",
    "has no header row": "".join(ROWS),
    "row 2, column B (attack): 100 is not from 0 to 99": KAPS.replace("3,2", "100,2"),
    "row 3, column E (statement): Only an Action Kap": KAPS.replace("action", "character"),
    "row 2, column C (kap): the catalogue has no “Brick”": TUBES,
    "row 2, column B (email): “ada” is not an e-mail address": ROSTER.replace("@example.org", ""),
    "bad.csv is empty": "\r\n \r\n",
    "is a damaged workbook, or": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600),
    "or not one at all": zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}),
    "is a damaged workbook": workbook(one=cells(RESULTS))[:-40],
    "is not a record, a log or a sheet": b"\x89PNG\r\n\x1a\n" + bytes(range(256)) + bytes(101),
    "limit of 200 columns": "name" + ",x" * 200,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_sheet_is_refused_with_its_cause(bring, cause):
    report = bring(good_csv="name\nCy\n", bad_csv=REFUSED[cause])
    assert cause in messages(report)
    assert all(problem.message.startswith("bad.csv") for problem in report.problems)
    assert report.unreadable
    assert nothing_written()


def test_the_order_of_dates_can_be_stated(club, bring):
    ambiguous = dated("03/04/2025", "05/04/2025")
    assert bring(results_csv=ambiguous).ambiguous_dates
    bring(results_csv=ambiguous, answers={"dates": "mdy"})
    assert {row[0] for row in results(club.league)} == {"2025-03-04", "2025-05-04"}


def test_dates_that_a_spreadsheet_half_converted_are_pointed_out(bring):
    half = typed(lambda day: date(2025, day.day, day.month) if day.day < 13 else f"{day:%d/%m/%Y}")
    assert "swapped day and month" in bring(results_xlsx=workbook(one=half), dry_run=True).notes[0]


def test_problems_are_listed_together_up_to_a_limit(bring):
    report = bring(results_csv=HEADER + "".join(f"{game},2025-01-01,Ada,x\n" for game in range(150)))
    assert (len(report.problems), report.unlisted_problems) == (100, 50)


def test_limits(bring):
    rows = "<row><c><v>1</v></c></row>" * (grid.MAX_ROWS + 100)
    report = bring(
        large_csv=b"x" * (grid.MAX_BYTES + 1),
        long_csv="name\n" + "a\n" * (grid.MAX_ROWS + 100),
        long_xlsx=zipped({"xl/worksheets/sheet1.xml": rows}),
        packed_xlsx=zipped({"xl/sharedStrings.xml": bytes(grid.MAX_UNPACKED + 1)}),
    )
    limits = [
        "limit of 16 MB",
        "limit of 200,000 rows",
        "limit of 200,000 rows",
        "unpacks to more than the limit of 96 MB",
    ]
    assert all(limit in problem.message for limit, problem in zip(limits, report.problems, strict=True))


def test_one_column_of_names_is_not_cut_at_a_comma(club, bring):
    bring(roster_csv="Name\nLovelace, Ada\nBo\n")
    assert sheet(club.league, "roster") == [("Bo", ""), ("Lovelace, Ada", "")]


@pytest.mark.parametrize("write", [as_csv, as_xlsx])
def test_names_like_formulas_come_back_from_a_download(club, bring, write):
    names = ["=1+1", "'=1+1", "-Ace-", "+44", "@bo", "'Tis", "007"]
    assert messages(bring(roster_csv=write(["name"], [[name] for name in names]))) == ""
    assert sorted(club.league.players.values_list("name", flat=True)) == sorted(names)


NAMES = ["Zoë", "José", "Åsa Öberg", "François", "Þór", "Müßig", "O’Neil", "Ñ", "Šárka", "Søren", "Bo", "Éé", "€ric"]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(NAMES), min_size=1, max_size=6),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_the_smallest_files_decode_in_each_encoding(names, encoding, end):
    [read] = grid.read_grids("roster", end.join(["name", *names]).encode(encoding))
    assert [row.cells[0] for row in read.rows] == ["name", *names]


ODD = [
    "",
    "0",
    "-1",
    "1e99",
    "9" * 30,
    "2,5",
    "٣",
    "²",
    "31/12/9999",
    "0001-01-01",
    "1 Jan 1",
    "2025-01-01 25:00",
    "Total",
]
ODD += [
    "2025-01-01T00:00+99:00",
    "2999-12-31T23:59-14:00",
    '"',
    "\x00",
    "=A1",
    "game",
    "name",
    "\ufeff",
    "x" * 300,
    "\x1b",
]


@settings(max_examples=120)
@given(st.data())
def test_a_damaged_sheet_imports_whole_or_not_at_all(club, bring, data):
    rows = cells(data.draw(st.sampled_from([RESULTS, RESULTS, KAPS, TUBES, ROSTER])))
    for _ in range(data.draw(st.integers(1, 3))):
        row = data.draw(st.sampled_from(rows))
        row[data.draw(st.integers(0, len(row) - 1))] = data.draw(st.sampled_from(ODD) | st.text(max_size=12))
    content = as_xlsx(rows[0], rows[1:]) if data.draw(st.integers(0, 4)) == 0 else "\n".join(map(",".join, rows))
    with transaction.atomic():
        report = bring(kaps_csv="name,attack,defense\nBrick,3,2\n", sheet_csv=content)
        assert nothing_written() == bool(report.problem_count)
        assert report.problem_count or club.league.games.count() == report.games.new
        transaction.set_rollback(True)


@given(st.integers(0, 4000), st.binary(min_size=1, max_size=8), st.booleans())
def test_damaged_bytes_never_give_a_traceback(bring, at, noise, packed):
    content = FORMS["xlsx with date cells"] if packed else RESULTS.encode()
    at %= len(content)
    with transaction.atomic():
        report = bring(sheet_csv=content[:at] + noise + content[at + len(noise) :])
        assert nothing_written() == bool(report.problem_count)
        transaction.set_rollback(True)
