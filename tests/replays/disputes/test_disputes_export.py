"""Disputes in a whole league's export, imported by another installation."""

import json

import pytest
from msgspec import structs

from games.leagues.sections import Unloadable
from replays.disputes import disputing, export
from replays.rulings import edits as e
from slamopolis.transfer.export import Export, write_folder
from tests.replays.disputing import PHOTO, STRONG_BRICK, rule, seat, short_game


@pytest.fixture
def game(club):
    """It has a dispute that is ruled on, one that is withdrawn and one that is open."""
    game = club.store(short_game())
    seat(club, "player", "Ada")
    settled = disputing.open_dispute(game, club.caller("player"), "12", "Brick is an 8")
    rule(club, game, e.ChangeMove("2", STRONG_BRICK), settles=[settled.id])
    disputing.withdraw(disputing.open_dispute(game, club.caller(), "3", "Never mind"), club.caller())
    return game


def test_they_arrive_whole_and_only_once(club, game, installation, tmp_path):
    still_open = disputing.open_dispute(game, club.caller(), "11", "Five flipped", PHOTO)
    disputing.comment(still_open, club.caller("player"), "Six did")
    write_folder(Export(club.league), tmp_path / "out", lambda share: None)
    installation.run("import", "club", tmp_path / "out", "--create")
    installation.run("import", "club", tmp_path / "out")
    installation.run("export", "club", "--out", tmp_path / "back")

    files = [tmp_path / each / "sections/disputes.json" for each in ("out", "back")]
    sent, back = (json.loads(file.read_text())["data"] for file in files)
    photos = [each[-1]["comments"][0].pop("photo") for each in (sent, back)]
    assert [(each["state"], len(each["comments"])) for each in back] == [("ruled", 0), ("withdrawn", 0), ("open", 2)]
    assert back == sent and all(photos)
    assert len(list(installation.data.rglob("*.jpg"))) == 1


def test_an_open_one_marks_and_protects_its_game_on_arrival(club, game):
    disputing.open_dispute(game, club.caller(), "11", "Five flipped")
    data = export.dump(club.league, None)
    game.disputes.all().delete()
    disputing.hold_moves(game)
    export.load(club.league, data, None)
    game.refresh_from_db()
    assert (game.disputed, game.protected) == (True, 10)


@pytest.mark.parametrize("wrong", [{"step": "99"}, {"step": ""}, {"ruling": 99}, {"version": 99}])
def test_one_that_cites_what_the_log_does_not_have_is_refused(club, game, wrong):
    data = export.dump(club.league, None)
    game.disputes.all().delete()
    with pytest.raises(Unloadable):
        export.load(club.league, [structs.replace(data[0], **wrong)], None)
