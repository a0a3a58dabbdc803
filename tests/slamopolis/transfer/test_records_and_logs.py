import codecs
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from msgspec import structs

from games.engine.bots.simulate import simulate
from games.engine.rejections import NotAllowed
from games.engine.rules.moves import EndTurn
from games.engine.rules.record import write_record
from games.leagues.models import League, Player
from games.store.log import repository
from games.store.log.files import export_log, read_log
from games.store.log.models import Game
from games.store.projector import reading
from games.store.service import batch, drafts, scoring
from games.store.service.callers import COMMAND_LINE
from slamopolis.transfer.importing import ImportOptions, run_import
from slamopolis.transfer.sources import InputPath
from slamopolis.transfer.state import ImportRoster
from tests.slamopolis.transfer.samples import messages, nothing_written

RECORD = simulate(1, tube_size=20, played_at=datetime(2025, 1, 2, 19, tzinfo=UTC))
ILLEGAL = structs.replace(RECORD, moves=[*RECORD.moves[:3], EndTurn("p9")])


def test_import_then_export_gives_the_same_record(club, bring):
    assert bring(game_json=write_record(RECORD)).games.new == 1
    stored = reading.record_of(club.league.games.get())
    assert (stored.moves, stored.names, stored.played_at) == (RECORD.moves, RECORD.names, RECORD.played_at)


def test_a_record_is_known_again_however_it_is_saved(club, bring):
    plain = write_record(simulate(2, tube_size=20))
    windows = codecs.BOM_UTF8 + json.dumps(json.loads(plain), indent=2, sort_keys=True).replace("\n", "\r\n").encode()
    first, again = bring(a_json=plain, b_txt=windows), bring(b_json=windows)
    assert (first.games.new, first.games.already, again.games.new, club.league.games.count()) == (1, 1, 0, 1)


def test_a_record_exported_from_this_league_adds_nothing(club, bring):
    exported = write_record(reading.record_of(club.store(simulate(2, tube_size=20))))
    assert bring(game_json=exported).games.already == 1
    assert club.league.games.count() == 1


def test_the_same_moves_by_others_or_on_another_day_are_another_game(bring):
    plain = write_record(RECORD)
    others, later = plain.replace(RECORD.names[0].encode(), b"Cy"), plain.replace(b"2025-01-02", b"2025-01-03")
    assert bring(a_json=plain, b_json=others, c_json=later).games.new == 3


def test_a_bad_record_leaves_nothing_though_others_were_staged(bring, monkeypatch):
    monkeypatch.setattr(batch, "ENTRIES_AT_ONCE", 1)
    report = bring(good_json=write_record(RECORD), bad_json=write_record(ILLEGAL))
    assert messages(report).startswith("bad.json, move 4: ")
    assert not report.unreadable
    assert nothing_written()


def test_what_is_not_a_record_is_named_with_its_place(bring, tmp_path):
    shapeless = write_record(RECORD).replace(b'"slam"', b'"slum"', 1)
    twins = write_record(RECORD).replace(RECORD.names[0].encode(), RECORD.names[1].upper().encode())
    lines = messages(bring(tmp_path / "gone.json", a_json=shapeless, b_json="{", c_json=twins)).splitlines()
    assert lines[0] == "gone.json cannot be read: No such file or directory"
    assert lines[1].startswith("a.json is not a game record: move 1: ")
    assert lines[2].startswith("b.json is not a game record: line 1: ")
    assert lines[3].endswith("are the same player.")


def test_queries_do_not_grow_with_the_records(bring):
    def queries(count):
        opening = structs.replace(RECORD, moves=RECORD.moves[:count])
        files = {
            f"{n}_json": write_record(structs.replace(opening, tube_size=100 * count + n)) for n in range(count * 8)
        }
        with CaptureQueriesContext(connection) as made:
            assert bring(**files).games.new == count * 8
        return len(made)

    assert queries(1) >= queries(4)


@pytest.mark.django_db(transaction=True)
def test_games_are_recorded_while_an_import_is_staged_and_unseen(club, tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "ENTRIES_AT_ONCE", 1)
    for seed in range(3):
        (tmp_path / f"{seed}.json").write_bytes(write_record(simulate(seed, tube_size=20)))
    live, moves, seen = club.start(RECORD.names, 20), iter(RECORD.moves), []

    def at_a_table():
        club.play(live, next(moves))
        seen.append((Game.objects.count(), Game.with_staged.count()))
        connection.close()

    with ThreadPoolExecutor() as elsewhere:
        options = ImportOptions(progress=lambda share: elsewhere.submit(at_a_table).result())
        run_import(club.league, COMMAND_LINE, [InputPath("games", tmp_path)], options)
    assert (seen, Game.objects.count(), live.moves) == ([(1, 2), (1, 3), (1, 4)], 4, 3)


def test_a_scorekeeper_cannot_bring_in_rulings(club, bring):
    with pytest.raises(NotAllowed):
        bring(game_json=write_record(structs.replace(RECORD, void=True)), caller=club.caller("scorekeeper"))


@pytest.fixture
def logs(club):
    """One game's log as it grew, and as it might have gone instead, from a league that is not here."""
    with transaction.atomic():
        game = club.start(RECORD.names, 20)
        club.play(game, *RECORD.moves[:5])
        older = export_log(game)
        with transaction.atomic():
            club.play(Game.objects.get(), RECORD.moves[5])
            diverging = export_log(game)
            transaction.set_rollback(True)
        scoring.undo(game, club.request(game))
        club.play(game, *RECORD.moves[4:8])
        current = export_log(game)
        club.play(game, RECORD.moves[8])
        made = {"older": older, "diverging": diverging, "current": current, "longer": export_log(game)}
        transaction.set_rollback(True)
    return made


def test_a_log_keeps_its_history_hashes_and_ids(club, bring, logs):
    known = Player.objects.create(league=club.league, name=RECORD.names[0].upper())
    report, read = bring(game_jsonl=logs["current"]), read_log(logs["current"])
    game = club.league.games.get()
    assert (game.uuid, [row.hash for row in repository.rows(game)]) == (read.log.game, read.log.hashes)
    assert [player.id for player in reading.players(game)] == [each.player for each in read.log.line.setup.players]
    assert reading.players(game)[0].merged_into == known
    assert report.new_players == [RECORD.names[1]]
    assert read_log(export_log(game)).log.bodies == read.log.bodies


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize(
    ("which", "cause"),
    [
        ("current", ""),
        ("older", ""),
        ("longer", "of which the league has the first 11"),
        ("diverging", "is not the one"),
    ],
)
def test_another_log_of_the_same_game(club, bring, logs, which, cause, together):
    first = {"first_jsonl": logs["current"]}
    report = bring(**first, again_jsonl=logs[which]) if together else bring(**first) and bring(again_jsonl=logs[which])
    assert cause in messages(report)
    assert [problem.kind for problem in report.problems] == (["conflict"] if cause else [])
    assert [game.version for game in club.league.games.all()] == ([] if cause and together else [11])


def test_a_log_cannot_seat_one_person_twice(club, bring, logs):
    person = Player.objects.create(league=club.league, name=RECORD.names[0])
    Player.objects.create(league=club.league, name=RECORD.names[1], merged_into=person)
    assert "would both be" in messages(bring(game_jsonl=logs["current"]))


def test_a_log_held_by_another_league_gives_nothing_of_it_away(club, bring, logs):
    other = League.objects.get(slug="elsewhere")
    bring(game_jsonl=logs["current"], league=other)
    told = messages(bring(game_jsonl=logs["current"]))
    assert "already in use" in told
    assert told == messages(bring(game_jsonl=logs["longer"])) == messages(bring(game_jsonl=logs["diverging"]))
    assert other.slug not in told and other.name not in told


def test_a_log_that_fails_verification_is_a_fault_and_other_text_is_unreadable(bring, logs):
    report = bring(game_jsonl=logs["current"].replace(b'"attack":', b'"attack":1', 1))
    assert "game.jsonl fails verification at entry" in messages(report)
    assert not report.unreadable
    assert bring(game_jsonl="hello").unreadable
    assert nothing_written()


def test_a_log_left_staged_by_a_killed_import_can_be_imported(club, bring, logs, monkeypatch):
    monkeypatch.setattr(batch, "ENTRIES_AT_ONCE", 1)
    read = read_log(logs["current"])
    batch.Batch(ImportRoster(club.league)).add(drafts.from_log(club.league, read.rows, read.seals))
    assert bring(game_jsonl=logs["current"]).games.new == 1
    assert Game.with_staged.get().staged is False


def test_a_log_adds_nothing_to_its_own_record(club, bring, logs):
    line = read_log(logs["current"]).log.line
    record = structs.replace(RECORD, played_at=line.setup.played_at, moves=line.moves())
    assert bring(game_json=write_record(record), game_jsonl=logs["current"], dry_run=True).games.new == 1
    bring(game_json=write_record(record))
    assert bring(game_jsonl=logs["current"]).games.already == 1
    assert club.league.players.count() == 2


@pytest.mark.parametrize("imported", [False, True])
def test_a_downloaded_record_adds_nothing_after_its_player_is_renamed(club, bring, imported):
    bring(game_json=write_record(RECORD)) if imported else club.store(RECORD)
    player, downloads = club.league.players.get(name=RECORD.names[0]), {}
    for name in ("Second", "Third"):
        downloads[f"{name}_json"] = write_record(reading.record_of(club.league.games.get()))
        player.name = name
        player.save()
    report = bring(**downloads)
    assert (messages(report), report.games.already, report.adds_anything) == ("", 2, False)
