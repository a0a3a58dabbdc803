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
    expect(page.get_by_text("Ada’s tube Main is no longer registered.")).to_have_count(int(removed))
    assert [each.name for each in Game.objects.latest("pk").tubes.all()] == ([] if removed else ["Best"])


def test_the_toss_stays_where_it_was_marked_and_the_size_follows_a_chosen_tube(club, visit):
    add_tube(club.league, "Ada", {"Brick": 12}, "Small")
    add_tube(club.league, "Bo", {"Brick": 20}, "Large")
    page = visit("scorekeeper", "/leagues/club/games/new/", phone=True)
    size, toss = page.get_by_label("Kaps in each tube"), page.get_by_label("Won toss: player 2")
    toss.check()
    for field, name in [(0, "Ada"), (1, "Cy"), (1, ""), (1, "Bo")]:
        page.locator(f"#id_player{field}").fill(name)
        expect(toss).to_be_checked()

    page.get_by_label("Player 2’s tube").select_option(label="Tube: Large (20 Kaps)")
    expect(size).to_have_value("20")
    page.get_by_label("Player 1’s tube").select_option(label="Tube: Small (12 Kaps)")
    expect(size).to_have_value("12")
    expect(page.locator("#seats")).to_contain_text("This tube has 20 Kaps, but the game is set to 12.")
    page.get_by_role("button", name="Start game").tap()

    expect(page.locator("#dock h2")).to_have_text("Bo to slam")
    assert Game.objects.get().tube_size == 12
