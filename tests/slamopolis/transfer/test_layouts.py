"""Sheets as clubs keep them. Each gives its games, or a question whose answer does. `|` ends a row."""

import pytest

from tests.slamopolis.transfer.samples import asked, games, messages, nothing_written, workbook

D, E = "2025-11-05", "2025-11-12"
TWO = ["5 Nov: Ada 9 > Bo 4", "5 Nov: Di 8 > Cy 3"]
WINS = ["5 Nov: Ada > Bo", "5 Nov: Di > Cy"]
DRAW = [*WINS, "12 Nov: Ada = Di"]


def csv(rows):
    return rows.replace("|", "\n") + "\n"


SETTLED = {
    "a row for each game": (f"Date,Player 1,Player 2,Score 1,Score 2|{D},Ada,Bo,9,4|{D},Cy,Di,3,8", TWO),
    "any column order": (f"score2,Player B,date,P1 score,playerA|4,Bo,{D},9,Ada|8,Di,{D},3,Cy", TWO),
    "snake case": (
        f"played_at,player_one,player_one_score,player_two,player_two_score|{D},Ada,9,Bo,4|{D},Cy,3,Di,8",
        TWO,
    ),
    "scores beside names": (f"Date,Player,Score,Player,Score|{D},Ada,9,Bo,4|{D},Cy,3,Di,8", TWO),
    "scores in the middle": (f"Date,Home,Score,Score,Away|{D},Ada,9,4,Bo|{D},Cy,3,8,Di", TWO),
    "away first": (f"Date,Away,Score,Home,Score|{D},Bo,4,Ada,9|{D},Di,8,Cy,3", TWO),
    "home and away": (f"Date,HomeTeam,AwayTeam,Score (away),Score (home),Result|{D},Ada,Bo,4,9,H|{D},Cy,Di,8,3,A", TWO),
    "for and against": (f"Date,Player,Opponent,For,Against|{D},Ada,Bo,9,4|{D},Cy,Di,3,8", TWO),
    "winner and loser": (f"Date,Winner,Loser|{D},Ada,Bo|{D},Di,Cy", WINS),
    "loser first": (f"When,Loser,Loser's Kaps,Winner,Winner's Kaps|{D},Bo,4,Ada,9|{D},Cy,3,Di,8", TWO),
    "winner, loser and score": (f"Date,Winner,Loser,Score|{D},Ada,Bo,9-4|{D},Di,Cy,8:3", TWO),
    "winner and opponent": (f"Date,Winner,Opponent,Score|{D},Ada,Bo,9-4|{D},Di,Cy,8-3", TWO),
    "both names in one cell": (f"Date,Match,Result|{D},Ada vs Bo,9-4|{D},Cy v. Di,3-8", TWO),
    "a list of losers": (f'Date,Winner,Losers|{D},Ada,Bo|{E},Cy,"Ada, Bo"', [WINS[0], "12 Nov: Cy > Ada = Bo"]),
    "a draw column": (f"Date,Winner,Loser,Draw?|{D},Ada,Bo,|{D},Di,Cy,no|{E},Ada,Di,yes", DRAW),
    "the winner by name": (f"Date,Player 1,Player 2,Winner|{D},Ada,Bo,ada|{D},Cy,Di,Di|{E},Ada,Di,Draw", DRAW),
    "the winner by side": (f"Date,Red,Blue,Winner|{D},Ada,Bo,Red|{D},Cy,Di,Blue|{E},Ada,Di,tie", DRAW),
    "as in chess": (f"Date,White,Black,Result|{D},Ada,Bo,1-0|{D},Cy,Di,0-1|{E},Ada,Di,½-½", DRAW),
    "player and opponent": (f"Date,Player,Opponent,Result|{D},Ada,Bo,Win|{D},Cy,Di,Loss|{E},Ada,Di,Draw", DRAW),
    "a score in one cell": (f"Date,Name,Vs,Result|{D},Ada,Bo,9 – 4|{D},Cy,Di,L 3-8", TWO),
    "both sides": (f"Date,Player,Opponent,W/L|{D},Ada,Bo,W|{D},Cy,Di,L|{D},Bo,Ada,L|{D},Di,Cy,W", WINS),
    "both sides, own scores": (f"Date,Player,Opponent,Score|{D},Ada,Bo,9|{D},Bo,Ada,4|{D},Cy,Di,3|{D},Di,Cy,8", TWO),
    "both sides of a rematch": (
        f"Date,Player,Opponent,Result|{D},Ada,Bo,W|{D},Ada,Bo,W|{D},Bo,Ada,L|{D},Bo,Ada,L",
        WINS[:1] * 2,
    ),
    "both sides, numbered": (f"Game,Date,Player,Opponent,Score|1,{D},Ada,Bo,9|1,{D},Bo,Ada,4", TWO[:1]),
    "a return game": (f"Date,Home,Away,Score|{D},Ada,Bo,9-4|{D},Bo,Ada,7-2", [TWO[0], "5 Nov: Bo 7 > Ada 2"]),
    "the game's title": (f"Date,Game,Winner,Loser|{D},Slamopolis,Ada,Bo|{D},Slamopolis,Di,Cy", WINS),
    "up to four": (
        f"Date,P1,P2,P3,P4,S1,S2,S3,S4|{D},Ada,Bo,,,9,4,,|{E},Ada,Bo,Cy,,1,5,5,",
        [TWO[0], "12 Nov: Bo 5 = Cy 5 > Ada 1"],
    ),
    "in finishing order": (f"Date,1st,2nd,3rd|{D},Ada,Bo,|{E},Cy,Ada,Bo", [WINS[0], "12 Nov: Cy > Ada > Bo"]),
    "tables": (f"Date,Table,Player,Score|{D},1,Ada,9|{D},1,Bo,4|{D},2,Cy,3|{D},2,Di,8", TWO),
    "rounds and tables": (f"Date,Round,Table,Name,Pts|{D},1,1,Ada,9|{D},1,1,Bo,4|{D},2,1,Cy,3|{D},2,1,Di,8", TWO),
    "divisions": (f"Date,Division,Game,Player,Score|{D},A,1,Ada,9|{D},A,1,Bo,4|{D},B,1,Cy,3|{D},B,1,Di,8", TWO),
    "merged divisions": (f"Date,Division,Game,Player,Score|{D},A,1,Ada,9|,,,Bo,4|,B,1,Cy,3|,,,Di,8", TWO),
    "won or lost": (f"Date,Game,Player,Result,Points|{D},1,Ada,Won,3|{D},1,Bo,Lost,0|{D},2,Cy,L,0|{D},2,Di,W,3", WINS),
    "a tick for the winner": (f"Date,Game,Player,Winner|{D},1,Ada,x|{D},1,Bo,|{D},2,Cy,|{D},2,Di,x", WINS),
    "a tie-break": (f"Date,Player 1,Player 2,Score,Winner|{D},Ada,Bo,7-7,Bo", ["5 Nov: Bo 7 > Ada 7"]),
    "one game a night": (f"Date,Player,Score|{D},Ada,9|{D},Bo,4", TWO[:1]),
    "the date once": (f"Date,Winner,Loser|{D},Ada,Bo|,Di,Cy|{E},Bo,Cy", [*WINS, "12 Nov: Bo > Cy"]),
    "dates as headings": (f"Winner,Loser|{D}|Ada,Bo|Di,Cy|12 November 2025|Bo,Cy", [*WINS, "12 Nov: Bo > Cy"]),
    "a form's answers": (
        f"Timestamp,Your name,Opponent,Your score,Opponent's score|{D} 19:02:11,Ada,Bo,9,4|{D} 19:40:00,Cy,Di,3,8",
        TWO,
    ),
    "titles and totals": (
        f"Results||Home,Away,Home score,Away score,Date|Week one|Ada,Bo,9,4,{D}|Cy,Di,3,8,{D}|Total,,12,12,",
        TWO,
    ),
    "newest first, by time": (f"Date,Time,Winner,Loser|{D},9:30 pm,Di,Cy|{D},19.00,Ada,Bo", WINS),
    "newest first, by number": (
        f"Date,Game,Winner,Loser|{E},3,Bo,Cy|{D},2,Di,Cy|{D},1,Ada,Bo",
        [*WINS, "12 Nov: Bo > Cy"],
    ),
}


@pytest.mark.parametrize("layout", SETTLED)
def test_a_usual_layout_needs_no_answer(club, bring, layout):
    rows, expected = SETTLED[layout]
    assert messages(bring(a_csv=csv(rows))) == ""
    assert games(club.league) == expected
    again = bring(a_csv=csv(rows))
    assert (messages(again), again.adds_anything, again.games.already) == ("", False, len(expected))


# The sheet, the answer that it asks for, that answer, and the games.
UNSETTLED = {
    "a column for each player": (f"Night,Ada,Bo,Cy,Di,Total|{D},9,4,,,13|{D},-,,3,8,11", "headings", "scores", TWO),
    "a column of ranks for each": (f"Date,Ada,Bo,Cy,Di|{D},1,2,,|{D},,,2,1", "headings", "ranks", WINS),
    "no dates": ("gameNum,player,points|1,Ada,9|1,Bo,4", "date", D, TWO[:1]),
    "no header": (
        f"{D},Ada,Bo,9-4|{D},Cy,Di,3-8",
        "columns",
        {"A": "date", "B": "player", "C": "player2", "D": "result"},
        TWO,
    ),
    "another language": (
        f"Datum,Sieger,Verlierer|{D},Ada,Bo|{D},Di,Cy",
        "columns",
        {"sieger": "winner", "Verlierer": "loser"},
        WINS,
    ),
    "a name and unknown columns": (
        f"Date,Name,Gegner,Ergebnis|{D},Ada,Bo,9-4|{D},Cy,Di,3-8",
        "columns",
        {"Gegner": "opponent", "Ergebnis": "result"},
        TWO,
    ),
    "codes": (
        f"Date,Player 1,Player 2,Result|{D},Ada,Bo,1|{D},Cy,Di,2|{E},Ada,Di,X|{E},Bo,Cy,void",
        "codes",
        {"1": "win", "2": "loss", "x": "draw", "VOID": "skip"},
        DRAW,
    ),
    "a rank against the winner": (
        f"game,date,player,rank,winner,score|1,{D},Ada,2,Ada,9|1,{D},Bo,1,Ada,4",
        "columns",
        {"rank": "ignore"},
        TWO[:1],
    ),
    "a rank against the score": (f"game,date,player,rank,score|1,{D},Ada,2,9|1,{D},Bo,1,4", "trust", "scores", TWO[:1]),
    "a concession": (f"Date,Winner,Loser,Score|{D},Bo,Ada,4-9", "trust", "ranks", ["5 Nov: Bo 4 > Ada 9"]),
    "a winner with level scores": (
        f"Date,Winner,Loser,Score|{D},Ada,Bo,4-4",
        "trust",
        "scores",
        ["5 Nov: Ada 4 = Bo 4"],
    ),
    "one score for two": (f"Date,Winner,Loser,Score|{D},Ada,Bo,5|{D},Di,Cy,5", "columns", {"Score": "ignore"}, WINS),
    "an unknown division": (
        f"Klasse,Date,Game,Player,Score|A,{D},1,Ada,9|A,{D},1,Bo,4|B,{D},1,Cy,3|B,{D},1,Di,8",
        "columns",
        {"Klasse": "group"},
        TWO,
    ),
    "a player's own group": (
        f"Date,Game,Player,Group,Score|{D},1,Ada,A,9|{D},1,Bo,B,4",
        "columns",
        {"Group": "ignore"},
        TWO[:1],
    ),
    "divisions as headings": (
        f"Date,Game,Player,Score|Seniors|{D},1,Ada,9|{D},1,Bo,4|Juniors|{D},1,Cy,3|{D},1,Di,8",
        "games_by",
        "block",
        TWO,
    ),
    "no game numbers": (f"Date,Player,Score|{D},Ada,9|{D},Bo,4|{D},Cy,3|{D},Di,8", "games_by", "2", TWO),
    "some from both sides": (
        f"Date,Player,Opponent,Result|{D},Ada,Bo,W|{D},Bo,Ada,L|{D},Di,Cy,W",
        "sides",
        "both",
        WINS,
    ),
    "each side a winner": (
        f"Date,Player,Opponent,Result|{D},Ada,Bo,W|{D},Bo,Ada,W",
        "sides",
        "one",
        [WINS[0], "5 Nov: Bo > Ada"],
    ),
    "both sides with no opponent": (
        f"Date,Player 1,Player 2,Score|{D},Ada,Bo,9-4|{D},Bo,Ada,4-9",
        "sides",
        "both",
        TWO[:1],
    ),
    "a bye, a team and a fixture": (
        f"Date,Home,Away,Score|{D},Ada,Bo,9-4|{D},Ed,BYE,|{D},Ada & Bo,Cy & Di,1-5|{D},Cy,Di,3-8|{E},Ada,Di,",
        "leave_out",
        True,
        TWO,
    ),
    "five players": (f"Date,P1,P2,P3,P4,P5,Winner|{D},Ada,Bo,,,,Ada|{D},A,B,C,D,E,E", "leave_out", True, WINS[:1]),
    "two winners": (
        f"Date,Game,Player,Result|{D},1,Ada,W|{D},1,Bo,L|{D},2,Ada,W|{D},2,Bo,W|{D},2,Cy,L|{D},2,Di,L",
        "leave_out",
        True,
        WINS[:1],
    ),
    "marks and lists for names": (
        f'Date,Winner,Loser|{D},Ada,Bo|{D},?,Ada|{D},Tie,Bo|{D},Ada,"Bo, Cy"',
        "leave_out",
        True,
        WINS[:1],
    ),
    "a list of players": (f'Date,Players,Winner|{D},"Ada, Bo",Ada|{D},Cy; Di,Di', "columns", {"B": "players"}, WINS),
    "the future": (f"Date,Winner,Loser|{D},Ada,Bo|2569-11-19,Ada,Bo", "leave_out", True, WINS[:1]),
    "a partner": (
        f"Date,Player,Partner,Opponent,Result|{D},Ada,Cy,Bo,W",
        "columns",
        {"Partner": "ignore"},
        WINS[:1],
    ),
    "points that are no Kaps": (f"Date,P1,P2,S1,S2|{D},Ada,Bo,31500,-200.5|{D},Cy,Di,-3,8", "rank_by", "highest", WINS),
    "day or month first": ("Date,Winner,Loser|05/11/2025,Ada,Bo", "dates", "dmy", WINS[:1]),
}


@pytest.mark.parametrize("layout", UNSETTLED)
def test_the_rest_is_asked_and_remembered(club, bring, layout):
    rows, option, answer, expected = UNSETTLED[layout]
    report = bring(a_csv=csv(rows))
    assert (asked(report), report.unreadable, nothing_written()) == ({option}, True, True), messages(report)
    assert messages(bring(a_csv=csv(rows), answers={option: answer})) == ""
    assert games(club.league) == expected
    next_week = bring(b_csv=csv(rows.replace("2025", "2024")))
    assert (asked(next_week), next_week.games.new) == (({"date"}, 0) if option == "date" else (set(), len(expected)))


LEAGUE_TABLE = "Pos,Player,Played,Won,Lost,Points|1,Ada,1,1,0,3|2,Bo,1,0,1,0"
NO_ROSTERS = [
    "Player,Opponent,Result|Ada,Bo,Win",
    "Name,Week 1,Week 2|Ada,9,3|Bo,4,8",
    "Name,Ada,Bo|Ada,,9-4|Bo,4-9,",
    f"Name,{D},{E}|Ada,9,3|Bo,4,8",
    "Player,Beat|Ada,Bo|Bo,Ada|Cy,Ada",
    f"Date,Opponent,Result|{D},Ada,Win|{D},Bo,Loss",
    "Name,Ergebnis|Ada,won|Bo,lost",
    LEAGUE_TABLE,
    f"Datum,Name,Punkte|{D},Ada,9|{D},Bo,4",
]


@pytest.mark.parametrize("rows", NO_ROSTERS)
def test_results_are_never_taken_for_a_roster(bring, rows):
    assert asked(bring(a_csv=csv(rows))) and nothing_written()


@pytest.mark.parametrize(
    "rows",
    [
        "Players|Ada|Bo",
        "Club members|Name,Age,Phone,Joined|Ada,9,0123456789,2024-01-05|Bo,11,,2024-01-05",
        "First name,Last name,Name,E-mail,Rank|A,L,Ada,a@example.org,1|B,M,Bo,,2",
        "No,Member,Team,Notes|1,Ada,Red,|2,Bo,Blue,captain",
    ],
)
def test_a_roster_may_have_other_columns(club, bring, rows):
    assert messages(bring(a_csv=csv(rows))) == ""
    assert sorted(club.league.players.values_list("name", flat=True)) == ["Ada", "Bo"]


def test_other_figures_are_passed_over_only_in_a_roster_that_adds_nobody(bring):
    roster = csv("Name,Locker,Shirt|Ada,12,3|Bo,4,5")
    assert asked(bring(a_csv=roster)) == {"columns"}
    bring(a_csv="name\nAda\nBo\n")
    assert bring(a_csv=roster).players.already == 2
    assert all(asked(bring(a_csv=csv(rows), answers={"date": D})) for rows in (NO_ROSTERS[1], LEAGUE_TABLE))


def test_a_players_column_of_errors_is_not_passed_over(bring):
    assert asked(bring(a_csv=csv(f"Night,Ada,Bo,Cy|{D},#REF!,4,7"), answers={"headings": "scores"})) == {"columns"}


def test_a_league_table_can_be_called_a_roster(bring):
    assert bring(a_csv=csv(LEAGUE_TABLE), answers={"columns": {"Player": "name"}}).new_players == ["Ada", "Bo"]


def test_headings_that_are_the_leagues_players_need_no_answer(club, bring):
    bring(a_csv="name\nAda\nBo\n")
    assert messages(bring(b_csv=csv(f"Night,Ada,Bo|{D},9,4"))) == ""
    assert games(club.league) == TWO[:1]


def test_a_players_own_column_is_checked_for_noughts_and_against_the_winner(club, bring):
    bring(a_csv="name\nAda\nBo\nCy\n")
    assert asked(bring(b_csv=csv(f"Night,Ada,Bo,Winner|{D},9,4,Bo"))) == {"trust"}
    assert asked(bring(b_csv=csv(f"Night,Ada,Bo,Cy|{D},9,4,0"))) == {"codes"}
    for day, meaning in (D, "skip"), (E, "score"):
        bring(b_csv=csv(f"Night,Ada,Bo,Cy|{day},9,4,0"), answers={"codes": {"0": meaning}})
    assert games(club.league) == [TWO[0], "12 Nov: Ada 9 > Bo 4 > Cy 0"]


def test_a_sheet_with_no_header_keeps_its_first_game(club, bring):
    answers = {"columns": {"A": "winner", "B": "loser"}, "date": D}
    bring(a_csv=csv("Ada,Bo|Di,Cy|Bo,Cy"), answers=answers)
    assert games(club.league) == [*WINS, "5 Nov: Bo > Cy"]


def rows_of(text):
    return [row.split(",") for row in text.split("|")]


def test_a_workbooks_other_tabs_are_left_out_aloud(club, bring):
    book = workbook(
        table=rows_of(LEAGUE_TABLE),
        Seniors=rows_of(f"Date,Game,Player,Score|{D},1,Ada,9|{D},1,Bo,4"),
        Juniors=rows_of(f"Date,Game,Player,Score|{D},1,Cy,3|{D},1,Di,8"),
        fixtures=rows_of(f"Date,Home,Away,Score|{E},Ada,Di,"),
        grid=rows_of(NO_ROSTERS[2]),
        **{E: rows_of("Winner,Loser|Bo,Cy")},
    )
    report = bring(a_xlsx=book)
    assert (messages(report), games(club.league)) == ("", [*TWO, "12 Nov: Bo > Cy"])
    assert [note.split("“")[1].split("”")[0] for note in report.notes if "left out" in note] == [
        "table",
        "fixtures",
        "grid",
    ]
    assert bring(a_xlsx=book).games.already == 3


def test_a_tab_of_games_is_not_left_out_for_want_of_a_date(bring):
    book = workbook(a=rows_of(f"Date,Winner,Loser|{D},Ada,Bo"), b=rows_of("Winner,Loser|Di,Cy"))
    assert asked(bring(a_xlsx=book)) == {"date"}
    assert bring(a_xlsx=book, answers={"worksheets": ["b"], "date": E}).games.new == 1


def test_a_growing_sheet_adds_only_its_new_rows(club, bring):
    head, old = "Date,Winner,Loser|", f"{D},Ada,Bo|{D},Ada,Bo"
    bring(a_csv=csv(head + old))
    club.league.players.filter(name="Bo").update(name="Bob", key="other")
    report = bring(a_csv=csv(f"{head}{D},Di,Cy|{old}"))
    assert (messages(report), report.games.new, report.games.already, report.new_players) == ("", 1, 2, ["Di", "Cy"])


def test_the_same_games_in_other_layouts_add_nothing(club, bring):
    for layout in ("tables", "a row for each game", "divisions", "a form's answers", "both sides, numbered"):
        assert messages(bring(a_csv=csv(SETTLED[layout][0]))) == ""
    assert games(club.league) == TWO


@pytest.mark.parametrize("row", ["Ada,Bo,9-5", "Ada,Bob,9-4"])
def test_a_changed_row_is_not_taken_for_another_game(club, bring, row):
    bring(a_csv=csv(f"Date,Home,Away,Score|{D},Ada,Bo,9-4"))
    changed = csv(f"Date,Home,Away,Score|{D},{row}")
    report = bring(a_csv=changed)
    assert (asked(report), report.unreadable) == ({"rematches"}, False)
    assert bring(a_csv=changed, answers={"rematches": True}).games.new == 1


def test_a_sheet_that_was_imported_without_its_other_columns_adds_nothing(bring):
    """Earlier versions passed over these columns, and asked nothing about a concession."""
    rows = f"game,date,player,score,rank,Round,Result,Group|1,{D},Ada,9,2,7,?,A|1,{D},Bo,4,1,7,!,B"
    bring(a_csv=csv("|".join(row.rsplit(",", 3)[0] for row in rows.split("|"))), answers={"trust": "ranks"})
    for text in rows, rows.replace("!,B", "!,A"), rows.replace(",7,", ",#N/A,"):
        report = bring(b_csv=csv(text))
        assert (messages(report), report.games.already, report.adds_anything) == ("", 1, False)


def test_a_matched_name_is_remembered_through_a_renaming(club, bring):
    bring(a_csv="name\nJohn\n")
    bring(b_csv=csv(f"Date,Winner,Loser|{D},Jon,Bo"), answers={"names": {"jon": "John"}})
    john = club.league.players.get(name="John")
    john.name = "Johnny"
    john.save()
    bring(c_csv=csv(f"Date,Winner,Loser|{E},Jon,Bo"))
    assert games(club.league) == ["5 Nov: Johnny > Bo", "12 Nov: Johnny > Bo"]


def test_an_answer_for_a_column_that_is_not_there_is_refused(bring):
    report = bring(a_csv=csv(SETTLED["tables"][0]), answers={"columns": {"rnak": "ignore"}})
    assert "a column “rnak”, which none of these files has" in messages(report)
