import pytest
from playwright.sync_api import expect

from games.catalogue import tubes
from games.engine.rules.moves import Concede
from games.store.log.models import Game
from games.venue.starting import start_with_tubes
from tests.support.kaps import add_tube


@pytest.mark.parametrize("removed", [False, True])
def test_a_rematch_keeps_a_renamed_tube_and_says_when_one_is_gone(club, visit, removed):
    tube = add_tube(club.league, "Ada", {"Brick": 10})
    game = start_with_tubes(club.league, club.caller(), ["Ada", "Bo"], 10)
    club.play(game, Concede("p2"))
    tubes.remove(tube) if removed else tubes.save(tube, "Best", tubes.counts_of(tube))
    page = visit("scorekeeper", f"/games/{game.uuid}/score/", phone=True)

    page.get_by_role("form", name="Rematch").get_by_role("button", name="Ada").tap()

    expect(page.locator("#dock h2")).to_have_text("Ada to slam")
    expect(page.get_by_text("Ada’s tube Main is no longer registered.")).to_have_count(removed)
    assert [each.name for each in Game.objects.latest("pk").tubes.all()] == ([] if removed else ["Best"])
