"""Times, formulas, encodings and file formats are read rightly or refused, and never misread."""

import io
import os
import resource
import subprocess
import sys
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from games.people.leagues import change_league
from games.store.projector.rebuild import differences
from slamopolis.transfer.sheets import grid
from tests.slamopolis.transfer.samples import asked, games, messages, nothing_written, workbook, zipped

HEAD = ["date", "game", "player", "score"]


def at(when):
    return f'date,winner,loser\n"{when}",Ada,Bo\n'


@pytest.mark.parametrize(
    "when",
    [
        "2025-11-05 23:30:00 GMT-0500",
        "2025-11-05T23:30-05:00",
        "5 Nov 2025 11:30 pm EST",
        "2025-11-05 23:30 UTC-5",
        "Wed Nov 05 2025 23:30:00 GMT-0500 (Eastern Standard Time)",
        "Wed Nov 5 23:30:00 EST 2025",
        "2025-11-05 23:30 America/New_York",
        "4.30am 6 November 2025",
    ],
)
def test_a_time_keeps_its_zone(club, bring, when):
    assert messages(bring(a_csv=at(when))) == ""
    assert club.league.games.get().played_at == datetime(2025, 11, 6, 4, 30, tzinfo=UTC)


def test_a_zone_that_may_mean_several_is_refused_unless_it_is_the_leagues(club, bring):
    assert "the time zone “IST” is not known" in messages(bring(a_csv=at("2025-11-05 19:00 IST")))
    club.league.time_zone = "Asia/Kolkata"
    assert bring(a_csv=at("2025-11-05 19:00 IST")).games.new == 1


def test_a_date_stays_as_written_when_the_zone_is_set_later(club, bring):
    sheet = "game,date,player,rank\n" + "".join(
        f"{game},{when},{name},{rank}\n"
        for game, when in enumerate(["2025-11-20", "2025-11-24 23:30", "2025-11-28T23:00Z"])
        for rank, name in enumerate(["Ada", "Bo"], 1)
    )
    bring(a_csv=sheet)
    for zone, last in ("Pacific/Kiritimati", "29"), ("Pacific/Pago_Pago", "28"):
        league = change_league(club.league, time_zone=zone)
        assert [game[:2] for game in games(league)] == ["20", "24", last]
        assert not any(differences(game.pk) for game in league.games.all())
        assert bring(a_csv=sheet, league=league).games.already == 3


def test_formulas_with_no_saved_value_are_named(bring):
    rows = [HEAD, [datetime(2025, 11, 5), 1, "Ada", 9], ["=A2", None, "Bo", 4], ["=A2+7", 2, "Ada", 3]]
    problems = messages(bring(a_xlsx=workbook(one=rows))).splitlines()
    assert [each.split("the cell ")[1][:2] for each in problems] == ["A3", "A4"]
    assert "Open the file in a spreadsheet and save it" in problems[0] and nothing_written()


def rewritten(book, old, new):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        return zipped({name: archive.read(name).replace(old, new) for name in archive.namelist()})


def test_a_formula_counts_only_where_its_value_is_needed_and_was_worked_out(club, bring):
    rows = [[*HEAD, "double"], ["2025-11-05", 1, "Ada", "=4+5", "=D2*2"], ["2025-11-05", 1, "Bo", 4, "=D3*2"]]
    assert "the cell D2" in messages(bring(a_xlsx=rewritten(workbook(one=rows), b"</f><v />", b"</f><v>0</v>")))
    assert messages(bring(a_xlsx=rewritten(workbook(one=rows), b"4+5</f><v />", b"4+5</f><v>9</v>"))) == ""
    assert games(club.league) == ["5 Nov: Ada 9 > Bo 4"]


def test_a_score_that_a_spreadsheet_took_for_a_date_is_refused(bring):
    rows = [["Date", "Player", "Opponent", "Result"], ["2025-11-05", "Ada", "Bo", datetime(2025, 4, 9)]]
    assert "turned this result into a date" in messages(bring(a_xlsx=workbook(one=rows)))


def ods(*rows):
    names = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in ("office", "table", "text")
    )
    body = "".join(row if "table-row" in row else f"<table:table-row>{row}</table:table-row>" for row in rows)
    table = f'<table:table table:name="R">{body}</table:table>'
    sheet = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {names}>{sheet}</office:document-content>",
        }
    )


def texts(*values):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    return "".join(map(cell.format, values))


def repeated(cell, rows, columns):
    cells = cell.replace("<table:table-cell", f'<table:table-cell table:number-columns-repeated="{columns}"', 1)
    return f'<table:table-row table:number-rows-repeated="{rows}">{cells}</table:table-row>'


def test_xls_and_ods_are_read(club, bring):
    head, day = (
        texts("Date", "Winner", "Loser"),
        '<table:table-cell office:value-type="date" office:date-value="2025-11-12"/>',
    )
    book = ods(head, day + texts("Bo", "Zoë"), repeated("<table:table-cell/>", 1048570, 16384))
    assert messages(bring(Path(__file__).parent / "results.xls", a_ods=book)) == ""
    assert games(club.league) == ["5 Nov: Zoë 9 > Bo 4", "12 Nov: Bo > Zoë"]
    unsaved = ods(head, day + texts("Bo", "Cy"), '<table:table-cell table:formula="of:=[.A2]+7"/>' + texts("Cy", "Di"))
    assert "the cell A3 has a formula" in messages(bring(a_ods=unsaved))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("windows-1250", ["Dvořák", "Łukasz"]),
        ("windows-1251", ["Иван", "Ольга"]),
        ("mac-roman", ["José", "Müller"]),
        ("mac-roman", ["François", "Åsa"]),
        ("windows-1252", ["Muñoz", "Søren"]),
    ],
)
def test_an_uncertain_encoding_is_asked_once(club, bring, encoding, names):
    sheet = f"date,winner,loser\n2025-11-05,{','.join(names)}\n"
    report = bring(a_csv=sheet.encode(encoding))
    assert asked(report) == {"encoding"} and nothing_written()
    assert sorted(report.sheets[0].readings[encoding].split(", ")) == names
    assert sorted(bring(a_csv=sheet.encode(encoding), answers={"encoding": encoding}).new_players) == names
    later = bring(a_csv=sheet.replace("-05", "-12").encode(encoding), b_csv=sheet.replace("-05", "-19"))
    assert (later.games.new, later.new_players) == (2, [])


def test_names_that_the_league_has_settle_the_encoding(bring):
    bring(a_csv="name\nSøren\n")
    assert bring(a_csv="name\nSøren\n".encode("cp1252")).players.already == 1


def with_rows(xml):
    return rewritten(workbook(one=[["name"]]), b"</sheetData>", xml + b"</sheetData>")


PAST_THE_LIMITS = {
    "empty cells": lambda: with_rows(b"<row>" + b"<c/>" * (grid.MAX_ELEMENTS + 1) + b"</row>"),
    "far corners": lambda: with_rows(b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
    "repeated cells": lambda: ods(repeated(texts("x"), 1_000_000, 50)),
    "one long row": lambda: b"ab," * 5_000_000,
    "empty lines": lambda: b"name" + b"\n" * 16_000_000 + b"Ada",
}


@pytest.mark.parametrize("kind", PAST_THE_LIMITS)
def test_a_small_file_that_asks_for_much_is_refused(bring, kind):
    assert "limit" in messages(bring(a_xlsx=PAST_THE_LIMITS[kind]()))


def test_the_command_refuses_such_files_under_a_cap_on_memory(tmp_path):
    for kind, content in PAST_THE_LIMITS.items():
        (tmp_path / f"{kind}.xlsx").write_bytes(content())
    done = subprocess.run(
        [sys.executable, "-m", "slamopolis", "import", "club", "--create", *tmp_path.glob("*.xlsx")],
        env={"PATH": os.environ["PATH"], "SLAMOPOLIS_DATA": str(tmp_path / "data")},
        cwd=Path(grid.__file__).parents[3],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (300 * 2**20,) * 2),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("the limit")) == (2, len(PAST_THE_LIMITS)), done.stderr
