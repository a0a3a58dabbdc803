"""An export that arrives in parts, is only previewed, or is cut short."""

import json
import sys
from contextlib import contextmanager
from itertools import permutations

import pytest
from django.db import transaction

from games.engine.bots.simulate import season
from games.engine.log.entries import Aside
from games.engine.messages import SetAside
from games.engine.rules.moves import Slam
from games.leagues.models import League, Player
from games.people import merging
from games.store.log.models import Game
from games.store.service import batch
from games.store.service.callers import COMMAND_LINE
from games.store.service.holds import WHOLE_GAME
from games.store.service.queued import record_queued
from replays.receipts import export as receipts_export
from replays.receipts import signing_off
from slamopolis.transfer import importing
from slamopolis.transfer.export import Export
from slamopolis.transfer.sources import InputPath
from tests.replays.disputing import seat, short_game
from tests.slamopolis.transfer.samples import RESULTS, messages, nothing_written, results
from tests.slamopolis.transfer.test_whole_league import command, fill


@contextmanager
def exported_and_forgotten(out):
    """What is done in the block is left only as an export."""
    with transaction.atomic():
        yield
        command("export", "club", "--out", out)
        transaction.set_rollback(True)


@pytest.fixture
def out(club, bring, tmp_path):
    """Two records with one result, a third that differs, and two bare results."""
    with exported_and_forgotten(out := tmp_path / "out"):
        for record in (short_game(), short_game(), *season(1, 1, tube_size=20)):
            club.store(record)
        bring(results_csv=RESULTS)
    return out


@pytest.mark.parametrize("order", ["sheets records logs", "records sheets logs", "logs sheets records"])
def test_the_parts_of_an_export_bring_each_game_once_in_any_order(club, bring, out, order):
    for part in order.split() * 2:
        assert messages(bring(out / part)) == ""
    assert club.league.games.count() == 5


def test_renamed_records_and_players_are_known_after_the_sheet(club, bring, out):
    bring(out / "sheets")
    renamed = {f"{number}_json": file.read_bytes() for number, file in enumerate(out.glob("records/*"))}
    assert bring(**renamed).games.already == 3
    Player.objects.filter(name="Bo").update(name="Beau", key="other")
    report = bring(out / "records")
    assert (report.games.already, report.players.new) == (3, 0)
    assert "without its moves" in report.notes[0]


def test_a_record_stands_for_one_row_only(club, bring, out):
    bring(min(out.glob("records/*")))
    assert bring(out / "sheets").games.new == 4
    assert len(results(club.league)) == len((out / "sheets" / "results.csv").read_text().splitlines()) - 1


@pytest.mark.parametrize("part", ["records", "logs"])
def test_a_sheet_with_other_figures_conflicts_with_them(bring, out, part):
    rows = [line.split(",") for line in (out / "sheets" / "results.csv").read_text("utf-8-sig").splitlines()]
    changed = [rows[0], *([*row[:3], str(int(row[3]) + 1), row[4]] for row in rows[1:])]
    assert messages(bring(changed_csv="\n".join(map(",".join, changed)))) == ""
    assert {problem.kind for problem in bring(out / part).problems} == {"conflict"}


# Two games of one evening that nothing but their numbers tells apart, and the same again the next day.
REMATCHES = RESULTS + "".join(
    f"{game},2025-04-{day},Ada,9\n{game},2025-04-{day},José,4\n" for game, day in ((3, 13), (4, 13), (5, 14))
)


def exported_sheet(bring, slug, sheet):
    league = League.objects.create(slug=slug, name=slug, time_zone="Pacific/Kiritimati")
    assert messages(bring(league=league, sheet_csv=sheet)) == ""
    return dict(Export(league))["sheets/results.csv"]


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_clubs_sheet_its_export_and_the_export_of_that_bring_each_game_once(club, bring, order, together):
    sheets = [REMATCHES, first := exported_sheet(bring, "first", REMATCHES), exported_sheet(bring, "second", first)]
    files = {f"{place}_csv": sheets[which] for place, which in enumerate(order * 2)}
    reports = [bring(**files)] if together else [bring(**{name: content}) for name, content in files.items()]
    assert [messages(report) for report in reports if report.problems] == []
    assert results(club.league) == results(League.objects.get(slug="first"))
    assert "5 games added nothing" in reports[-1].notes[-1]


@pytest.mark.parametrize("order", [1, -1])
def test_the_games_that_only_one_of_the_sheets_has_are_added(club, bring, order):
    earlier = exported_sheet(bring, "first", "\n".join(REMATCHES.splitlines()[:8]))
    for sheet in (earlier, REMATCHES)[::order]:
        assert messages(bring(sheet_csv=sheet)) == ""
    assert [row[0][5:] for row in results(club.league)[5::2]] == ["04-13", "04-13", "04-14"]


def test_a_clubs_own_numbers_tell_equal_games_apart(club, bring):
    header, *rows = REMATCHES.splitlines()
    assert [bring(sheet_csv="\n".join([header, *rows[at : at + 2]])).games.new for at in (5, 7)] == [1, 1]


@pytest.mark.parametrize("change", [(b"31", b"30"), ("Zoë Müller,31".encode(), b"Zoe,31")])
@pytest.mark.parametrize("order", [1, -1])
def test_a_game_that_was_ruled_on_or_renamed_between_the_sheets_is_not_doubled(club, bring, change, order):
    changed = exported_sheet(bring, "first", REMATCHES.encode().replace(*change))
    first, second = (changed, REMATCHES.encode())[::order]
    bring(sheet_csv=first)
    [problem] = bring(sheet_csv=second).problems
    assert "of 2025-03-04 looks like the one that the league has" in problem.message
    assert bring(sheet_csv=b"\n".join(second.splitlines()[:3])).games.new == 1


def test_a_preview_finds_a_section_that_does_not_fit(club, bring, tmp_path, monkeypatch):
    with exported_and_forgotten(out := tmp_path / "out"):
        fill(club, bring)
    monkeypatch.setattr(batch, "ENTRIES_AT_ONCE", 100)
    report = bring(out, league=League.objects.get(slug="club"), dry_run=True)
    assert (messages(report), report.games.new, nothing_written()) == ("", 13, True)
    max(out.glob("logs/*")).unlink()
    assert "which it does not have" in command("import", "new", "--create", "--dry-run", out, status=1).stderr
    assert nothing_written() and not League.unfinished() and not League.objects.filter(slug="new")


@pytest.mark.parametrize(("entries_at_once", "checked_under_lock"), [(1, 0), (60, 1)])
def test_receipts_are_checked_before_the_games_are_published(
    club, bring, tmp_path, monkeypatch, entries_at_once, checked_under_lock
):
    with exported_and_forgotten(out := tmp_path / "out"):
        games = [club.store(short_game()) for _ in range(3)]
        seat(club, "player", "Bo")
        signed = [signing_off.confirm(game, club.caller("player"), game.version).receipt for game in games]
    published, check = [], receipts_export.check_extends
    monkeypatch.setattr(batch, "ENTRIES_AT_ONCE", entries_at_once)
    monkeypatch.setattr(
        receipts_export, "check_extends", lambda *given: (published.append(Game.objects.exists()), check(*given))
    )
    assert messages(bring(out)) == ""
    assert (len(published), sum(published)) == (3, checked_under_lock)
    stored = Game.objects.order_by("pk").values_list("sign_offs__receipt", "sign_offs__player__name", "protected")
    assert list(stored) == [(receipt, "Bo", WHOLE_GAME) for receipt in signed]


def test_a_signed_game_is_still_held_though_a_line_was_set_aside_afterwards(club, bring, tmp_path):
    with exported_and_forgotten(out := tmp_path / "out"):
        game = club.store(short_game())
        seat(club, "player", "Bo")
        signing_off.confirm(game, club.caller("player"), game.version)
        game.refresh_from_db()
        line = SetAside(version=game.version, key="k", aside=Aside(0, [Slam("p1", [])]))
        assert record_queued(game, club.caller(), [line], None).writes == 1
    assert messages(bring(out)) == ""
    assert Game.objects.get().protected == WHOLE_GAME


def test_a_chain_of_merges_travels(club, bring, tmp_path):
    with exported_and_forgotten(out := tmp_path / "out"):
        a, b, c = (Player.objects.create(league=club.league, name=name).pk for name in "ABC")
        merging.merge(club.league, a, b)
        merging.merge(club.league, b, c)
    file = json.loads((out / "league.json").read_text())
    file["players"][1]["merged_through"] = str(a)
    assert "in a circle" in messages(bring(league_json=json.dumps(file)))
    assert messages(bring(out)) == ""
    merging.unmerge(club.league, b)
    assert dict(Player.objects.values_list("pk", "merged_into")) == {a: b, b: None, c: None}


def test_a_killed_import_leaves_no_league(club, tmp_path, monkeypatch):
    (sheet := tmp_path / "results.csv").write_text(RESULTS)
    with monkeypatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr(batch, "ENTRIES_AT_ONCE", 1)
        for cleaning in ((batch, "discard"), (importing, "_discard_unfinished_league")):
            killed.setattr(*cleaning, lambda *_: None)
        options = importing.ImportOptions(progress=lambda share: share == 1 and sys.exit())
        importing.run_import(League(slug="new", name="New"), COMMAND_LINE, [InputPath("a.csv", sheet)], options)
    assert Game.with_staged.count() == 2
    assert "The leagues here: club, elsewhere." in command("stats", "new", "--json", status=2).stderr
    command("import", "new", "--create", sheet)
    assert (Game.with_staged.count(), League.objects.get(slug="new").games.count()) == (2, 2)
    assert not League.unfinished()
