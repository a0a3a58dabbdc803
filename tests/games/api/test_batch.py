import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from games.engine.bots.simulate import simulate
from games.engine.rules.moves import Penalty
from games.leagues.models import League
from games.store.projector import reading
from replays.audit.verification import verify_game

RECORD = simulate(3, tube_size=30)
WRITES = [{"do": "record", "key": f"k{at}", "moves": [to_builtins(move)]} for at, move in enumerate(RECORD.moves)]


@pytest.fixture
def game(club):
    return club.store(replace(RECORD, moves=[]))


@pytest.fixture
def send(club, game):
    api = club.api()

    def post(writes, version=1):
        body = {"version": version, "writes": writes}
        return api.post(f"/api/v1/games/{game.uuid}/batch/", body, "application/json").json()

    return post


def recorded(game):
    game.refresh_from_db()
    assert not verify_game(game).faults
    return reading.record_of(game).moves


def test_a_batch_that_is_cut_off_and_sent_again_counts_once(game, send):
    writes = [*WRITES[:70], {"do": "undo", "key": "u"}, {"do": "redo", "key": "r"}, *WRITES[70:]]
    assert send(writes[:71])["saved"] == 71
    for _ in range(2):
        answer = send(writes)
        assert (answer["saved"], answer["refused"], answer["version"]) == (len(writes), None, len(writes) + 1)
    assert recorded(game) == RECORD.moves and game.status == "finished" and answer["table"]["finished"]


@pytest.mark.parametrize(
    ("fifth", "code"),
    [
        (WRITES[0] | {"key": "again"}, None),
        (WRITES[4] | {"key": "k0"}, "key_reused"),
        ({"do": "redo", "key": "r"}, "nothing_to_redo"),
        ({"do": "record", "key": "p", "moves": [to_builtins(Penalty("p1", 1))]}, "referee_needed"),
    ],
)
def test_it_stops_at_the_first_refusal_and_keeps_what_came_before(game, send, fifth, code):
    answer = send([*WRITES[:4], fifth, *WRITES[5:9]])
    assert answer["saved"] == 4 and (answer["refused"]["code"] == code if code else answer["refused"]["move"] == 5)
    assert recorded(game) == RECORD.moves[:4]


def test_a_retry_outlasts_the_leagues_archiving(game, send):
    send(WRITES[:3])
    League.objects.update(archived=True)
    answer = send(WRITES[:6])
    assert (answer["saved"], answer["refused"]["code"], recorded(game)) == (3, "league_archived", RECORD.moves[:3])


def test_a_stale_batch_records_nothing(club, game, send):
    club.play(game, RECORD.moves[0])
    answer = send(WRITES[:3])
    assert (answer["saved"], answer["refused"]["code"], answer["version"]) == (0, "stale_version", 2)
