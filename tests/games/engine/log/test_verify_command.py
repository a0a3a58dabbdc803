import json
from uuid import uuid4

import pytest
from click.testing import CliRunner
from django.db import connection

from analytics.models import Counted
from analytics.pipeline.work import catch_up
from games.common import outbox
from games.engine.log.entries import Aside
from games.engine.rules.moves import Forfeit, Slam
from games.engine.session import EntrySession
from games.store.log import keys
from games.store.log.files import export_log
from games.store.log.models import Game
from games.store.projector.tables import SHAPE
from games.store.service import rulings, scoring
from replays.receipts import signing_off
from slamopolis import verifying
from slamopolis.cli import main
from tests.support.forgery import entries_of, resigned


def verify(*arguments):
    return CliRunner().invoke(main, ["verify", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.fixture
def receipt(club, game):
    link = signing_off.find_link(signing_off.issue_link(game, club.caller(), 0))
    signed = signing_off.confirm_by_link(link, game.version).receipt
    game.refresh_from_db()
    return signed


def test_it_needs_no_data_folder_and_prints_the_signer(installation, save, log, receipt):
    done = installation.run("verify", save("r.json", receipt), save("g.jsonl", log))
    assert done.stdout.count(keys.fingerprint()) == 2
    assert "ends there" in done.stdout
    assert not installation.data.exists()


def test_an_old_receipt_verifies_against_the_ruled_log_in_any_order_and_layout(club, game, save, receipt):
    rulings.override(game, club.request(game, "referee"), Forfeit("p1"), "Left early")
    files = [save("g.jsonl", export_log(game)), save("r.json", json.dumps(json.loads(receipt), indent=2))]
    for result in verify(*files), verify(*reversed(files)):
        assert result.exit_code == 0
        assert "extends it by 1 entry, starting with a ruling" in result.stdout
    assert verify(files[1]).exit_code == 0


REWRITES = {
    "rewritten": lambda entries: [*entries[:5], entries[5] | {"actor": {"kind": "import"}}, *entries[6:]],
    "no sound log of its game": lambda entries: [entry | {"game": str(OTHER)} for entry in entries],
    "it is missing": lambda entries: entries[:-1],
}
OTHER = uuid4()


@pytest.mark.parametrize("reason", REWRITES)
def test_a_log_that_the_operator_signed_again_passes_alone_and_fails_against_a_receipt(save, log, receipt, reason):
    forged = save("g.jsonl", resigned(REWRITES[reason](entries_of(log))))
    assert verify(forged, "--fingerprint", keys.fingerprint()).exit_code == 0
    result = verify(forged, save("r.json", receipt))
    assert (result.exit_code, reason in result.stderr) == (1, True)


def test_an_undo_after_a_sign_off_is_remarked_on(club, game, save, receipt):
    Game.objects.update(protected=0)
    game.refresh_from_db()
    scoring.undo(game, club.request(game))
    said = verify(save("g.jsonl", export_log(game)), save("r.json", receipt)).stdout
    assert "other than a ruling, which a sign-off should have barred; the result is no longer the same" in said


def test_an_earlier_export_shows_up_a_rewrite_too(save, log, corrected):
    assert verify(save("new.jsonl", corrected), save("old.jsonl", log)).exit_code == 0
    result = verify(save("old.jsonl", log), save("forged.jsonl", resigned(entries_of(log))))
    assert (result.exit_code, "at entry 1: the two logs differ" in result.stderr) == (1, True)


def test_a_receipt_with_another_result_fails(save, receipt):
    changed = json.loads(receipt)
    changed["result"][0]["circle"] += 1
    result = verify(save("r.json", json.dumps(changed)))
    assert (result.exit_code, "signature is not valid" in result.stderr) == (1, True)


def test_it_insists_on_a_fingerprint(save, log, receipt):
    spaced = " ".join(keys.fingerprint().upper())
    for file in save("g.jsonl", log), save("r.json", receipt):
        assert verify(file, "--fingerprint", "0" * 32, "--fingerprint", spaced).exit_code == 0
        assert verify(file, "--fingerprint", "0" * 32).exit_code == 1


def test_bad_input_exits_2_and_the_other_files_are_still_judged(save, log, tmp_path):
    result = verify(tmp_path / "absent", tmp_path, save("notes.txt", "hello"), save("g.jsonl", log))
    assert (result.exit_code, len(result.stderr.splitlines()), "verified log" in result.stdout) == (2, 3, True)
    assert verify().exit_code == verify("--all", tmp_path).exit_code == 2


def sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


def change_entry(game):
    body = bytes(game.entries.get(number=7).body)
    game.entries.filter(number=7).update(body=body.replace(b'"at":"2', b'"at":"1'))


DOCTORINGS = {
    "at entry 7: its content": change_entry,
    "at entry 7: entry 8 stands": lambda game: sql("DELETE FROM log_entry WHERE number = 7"),
    "at entry 8: it is missing": lambda game: sql("DELETE FROM log_entry WHERE number > 7"),
    "at entry 1: it is missing": lambda game: sql("DELETE FROM log_entry"),
    "at entry 1: its content": lambda game: sql("UPDATE log_entry SET body = substr(body, 1, 99) WHERE number = 1"),
    "at entry 7: its row": lambda game: game.entries.filter(number=7).update(after=0),
    "not the one that was sealed": lambda game: game.seals.update(text="Someone else"),
    "(seats)": lambda game: game.seats.update(rank=1),
    "(snapshots)": lambda game: game.snapshots.update(state=SHAPE + b"\xc0"),
    "(moves)": lambda game: Game.objects.update(moves=3),
    "not as it was signed": lambda game: game.sign_offs.update(receipt="{}"),
    "does not agree with its receipt": lambda game: game.sign_offs.update(seat=1),
}


@pytest.mark.parametrize("reason", DOCTORINGS)
def test_verify_all_and_the_audit_page_catch_a_doctored_database(club, game, receipt, request, reason):
    assert verify("--all").exit_code == 0
    request.getfixturevalue("unguarded_log")
    DOCTORINGS[reason](game)
    result = verify("--all")
    assert (result.exit_code, str(game.uuid) in result.stderr, reason in result.stderr) == (1, True, True)
    assert "This game fails verification" in club.client("player").get(f"{game.get_absolute_url()}audit/").text


def test_verify_all_catches_doctored_statistics(club, game):
    CliRunner().invoke(main, ["stats", "club", "--json"], catch_exceptions=False)
    assert verify("--all").exit_code == 0
    Counted.objects.update(places=[])
    result = verify("--all")
    assert (result.exit_code, "its stored statistics" in result.stderr) == (1, True)


def test_a_line_set_aside_after_the_end_leaves_the_statistics_current(club, game):
    catch_up(club.league)
    session = EntrySession(scoring.DatabaseStorage(game, club.caller()))
    version = session.set_aside(game.version, None, Aside(0, [Slam("p1", [])])).version
    catch_up(club.league)
    assert (Counted.objects.get().version, verify("--all").exit_code) == (version, 0)


def test_the_key_command_replaces_the_key(settings, tmp_path):
    settings.KEYS_DIR = tmp_path
    old = keys.fingerprint()
    listed = CliRunner().invoke(main, ["key", "--replace"]).stdout.split()
    assert listed[:5] == [keys.fingerprint(), "in", "use", old, "replaced"]


def test_a_worker_that_takes_a_faulty_game_leaves_it_for_the_command_to_name(club, game, monkeypatch):
    monkeypatch.setattr(verifying, "GAMES_A_JOB", 1)
    club.start()
    game.seats.update(rank=1)
    jobs = verifying.queue_every_game()
    while outbox.run_next(jobs):
        pass
    assert [each for job in jobs for each, _ in verifying.faulty_games(job)] == [game] and jobs.count() == 1
    jobs.delete()
    assert verify("--all").exit_code == 1 and not verifying.verify_games.jobs.exists()
