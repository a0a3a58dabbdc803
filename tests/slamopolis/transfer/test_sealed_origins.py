"""What an import is known by may cover the players' names, and must not let a visitor check a guess at them."""

import pytest
from django.test import Client
from msgspec import UNSET
from msgspec.structs import replace

from games.engine.bots.simulate import simulate
from games.engine.log.logfile import verify_log
from games.engine.rules.record import write_record
from games.people.leagues import change_league
from games.store.service import drafts
from replays.audit.verification import verify_game

RECORD = write_record(replace(simulate(1, tube_size=10), simulated=UNSET))
FILES = [
    {"game_json": RECORD},
    {"results_csv": "date,player 1,score 1,player 2,score 2\n2026-01-05,Ada Quill,9,Bo Quill,4\n"},
    {"results_csv": "date,time,player 1,score 1,player 2,score 2\n2026-01-05,18:30,Ada Quill,9,Bo Quill,4\n"},
]


@pytest.mark.parametrize("files", FILES)
def test_a_visitors_log_verifies_without_the_origin(club, bring, files):
    league = change_league(club.league, public=True)
    bring(**files)
    bring(**files)
    game = league.games.get()
    address = f"/api/v1/games/{game.uuid}/log/"

    visitors, members = Client().get(address).content, club.api("player").get(address).content

    assert game.origin.encode() in members and game.origin[-32:].encode() not in visitors
    assert verify_log(visitors).hashes == verify_log(members).hashes
    assert not verify_game(game).faults


def test_a_log_with_its_origin_in_the_open_is_for_members(club, bring, monkeypatch):
    league = change_league(club.league, public=True)
    monkeypatch.setattr(drafts, "covers_names", lambda origin: False)  # as 0.1.0 wrote it
    bring(game_json=RECORD)
    game = league.games.get()

    for address in f"/api/v1/games/{game.uuid}/log/", f"/games/{game.uuid}/audit/log/":
        refused = Client().get(address)
        assert refused.status_code == 403 and "members only" in refused.text
        assert club.client("player").get(address).status_code == 200
