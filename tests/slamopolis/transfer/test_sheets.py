"""What each sheet does to a league, the first time and again."""

import pytest

from games.leagues.likeness import alike
from games.leagues.models import Player
from games.store.service.callers import COMMAND_LINE
from slamopolis.erasure import erasing
from slamopolis.transfer.importing import ImportOptions, run_import
from slamopolis.transfer.sources import InputPath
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
)


def test_all_four_sheets_in_one_workbook_in_any_order(club, bring):
    kaps = [["Name", "Attack", "Defence", "Statement"], ["Brick", 3, 2], ["Ambush", 1, 0, "Win ties"]]
    book = workbook(tubes=cells(TUBES), results=cells(RESULTS), kaps=kaps, roster=cells(ROSTER))
    assert not bring(league_xlsx=book, dry_run=True).problems
    assert nothing_written()
    bring(league_xlsx=book)
    assert results(club.league) == READ
    assert sheet(club.league, "kaps") == [("Ambush", 1, 0, "action", "Win ties"), ("Brick", 3, 2, "character", "")]
    assert sheet(club.league, "tubes") == [("Ada", "Red", "Ambush", 1), ("Ada", "Red", "Brick", 4)]
    assert sheet(club.league, "roster") == [("Ada", "ada@example.org"), ("José", ""), ("Zoë Müller", "")]
    again = bring(league_xlsx=book)
    assert not again.problems and not again.adds_anything


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        (RESULTS.replace("17", "18"), "game “1” of 2025-03-04 conflicts with the one that the league has (Zoë Müller,"),
        (RESULTS.replace("Ada", "Cy"), "game “2” of 2025-03-25 conflicts"),
        (KAPS.replace("3,2", "3,5"), "column C (defense): “Brick” conflicts with the catalogue"),
        (TUBES.replace("4", "5"), "Ada’s tube “Red” conflicts"),
        (ROSTER.replace("ada@", "other@"), "conflicts with “ada@example.org”"),
    ],
)
def test_other_figures_are_a_conflict(club, bring, changed, cause):
    bring(a_csv=RESULTS, b_csv=KAPS, c_csv=TUBES, d_csv=ROSTER)
    report = bring(new_csv="name\nDee\n", changed_csv=changed)
    assert cause in messages(report)
    assert not report.unreadable
    assert (results(club.league), club.league.players.count()) == (READ, 3)


def test_one_import_holds_a_result_once(club, bring):
    assert "conflicts with an earlier one in this import" in messages(
        bring(a_csv=RESULTS, b_csv=RESULTS.replace("17", "9"))
    )
    report = bring(a_csv=RESULTS, b_csv=RESULTS)
    assert (report.games.new, report.games.already, results(club.league)) == (2, 2, READ)


def test_rows_in_another_order_or_ranks_alone_are_the_same_result(bring):
    bring(results_csv=RESULTS)
    report = bring(ranks_csv="game,date,player,rank\n01,2025-03-04,josé,2nd\n1,2025-03-04,Zoë Müller,1st\n")
    assert (messages(report), report.games.already) == ("", 1)


def test_a_sheet_is_no_conflict_after_a_rename_or_an_erasure(club, bring):
    bring(results_csv=RESULTS)
    ada = Player.objects.get(name="Ada")
    ada.name = "Ada Lovelace"
    ada.save()
    erasing.erase(club.league, Player.objects.get(name="José").pk)
    report = bring(results_csv=RESULTS)
    assert (messages(report), report.games.already, report.players.new) == ("", 2, 0)


def test_games_of_one_day_go_by_their_times_or_else_the_sheets_order(club, bring):
    def game(number, clock=""):
        return "".join(f"{number},2025-03-04{clock},{who} {number},{rank}\n" for rank, who in enumerate("AB", 1))

    bring(a_csv="game,date,player,rank\n" + game(10) + game(2, " 20:00") + game(7, " 09:00"))
    bring(b_csv="game,date,player,rank\n" + game(1))
    assert [row[1] for row in results(club.league)[::2]] == ["A 7", "A 10", "A 2", "A 1"]


def test_the_leagues_time_zone_decides_the_day(club, bring):
    club.league.time_zone = "Pacific/Auckland"
    bring(results_csv=RESULTS.replace("2025-03-04", "2025-03-03T23:30:00Z"))
    assert results(club.league) == READ
    assert bring(results_csv=RESULTS).games.already == 2


def test_the_first_spelling_is_kept(club, bring):
    bring(a_csv="name\nMcAdam\nMCADAM\n", b_csv="name,email\nmc adam,mc@example.org\n")
    assert sheet(club.league, "roster") == [("McAdam", "mc@example.org")]


def test_a_near_duplicate_is_pointed_out_and_imported(club, bring):
    bring(results_csv=RESULTS)
    report = bring(roster_csv="name\nZoe Muller\nCy\n")
    assert [(pair.new, pair.other) for pair in report.alike] == [("Zoe Muller", "Zoë Müller")]
    assert club.league.players.count() == 5


@pytest.mark.parametrize(
    "pair",
    [
        "Jon Smith/John Smith",
        "Smith, Ada/Ada Smith",
        "Micheal/Michael",
        "O'Neil/O’Neil",
        "Ada L./Ada Lovelace",
        "Katherine/Catherine",
        "Plyer 10/Player 10",
        "Player 01/Player 1",
        "Mary-Ann/Maryann",
    ],
)
def test_alike(pair):
    assert len(alike(pair.split("/"), [])) == 1


def test_not_alike():
    names = [f"Player {tag}" for tag in [*range(1, 120), "A", "B"]] + ["Tom", "Tim", "Bo", "Bob", "Ada Li", "Ada Lowe"]
    assert alike(names, []) == []


def test_a_concession_keeps_its_scores_and_is_pointed_out(club, bring):
    report = bring(
        a_csv="game,date,player,score,rank\n1,2025-03-04,Ada,9,2\n1,2025-03-04,Bo,4,1\n", answers={"trust": "ranks"}
    )
    assert results(club.league) == [("2025-03-04", "Ada", 9, 2), ("2025-03-04", "Bo", 4, 1)]
    assert "“Ada” ranks below “Bo” with more Kaps" in report.notes[0]


def test_an_erasure_during_an_import_stops_it(club, tmp_path):
    ada = Player.objects.create(league=club.league, name="Ada")
    (path := tmp_path / "results.csv").write_text(RESULTS)
    options = ImportOptions(progress=lambda share: share == 1 and erasing.erase(club.league, ada.pk))
    assert "was erased meanwhile" in messages(
        run_import(club.league, COMMAND_LINE, [InputPath("a.csv", path)], options)
    )
    assert not club.league.games.exists()


def test_one_chinese_name_in_a_short_sheet_is_read_as_utf_8(club, bring):
    bring(kaps_csv=KAPS.replace("Brick", "敢禾括蔡敢"))
    assert club.league.kaps.filter(name="敢禾括蔡敢")
