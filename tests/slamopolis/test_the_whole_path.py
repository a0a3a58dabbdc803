"""From an empty installation to a game on the dashboard, through the real server and a real Celery worker."""

import csv

from playwright.sync_api import expect

from tests.games.scoring.scorekeeper import Scorekeeper, flipped_by_seat, script
from tests.games.seasons.test_journey import follow, press, start_league
from tests.support.installation import eventually

GAME = script("two")


def import_catalogue(installation, league):
    kaps = {kap.name: kap for seat in flipped_by_seat(GAME) for kap in seat}
    with (installation.folder / "kaps.csv").open("w", newline="") as file:
        rows = [[kap.name, kap.attack, kap.defense, kap.kind or "", kap.statement or ""] for kap in kaps.values()]
        csv.writer(file).writerows([["name", "attack", "defense", "kind", "statement"], *rows])
    installation.run("import", league, "kaps.csv")


def test_sign_up_record_replay_and_find_it_on_the_dashboard(installation, new_page):
    installation.serve()
    page = new_page(installation.url, phone=True)
    start_league(page, installation.first_account_link)
    import_catalogue(installation, "milk-cap-club")

    follow(page, "New game")
    for seat, name in enumerate(GAME.names):
        page.locator(".seat-row input[type=text]").nth(seat).fill(name)
    page.locator("[name=tube_size]").fill(str(GAME.tube_size))
    press(page, "Start game")
    Scorekeeper(page).enter(GAME)
    expect(page.locator("#dock h2")).to_have_text("Ada is King of Kaps")

    page.goto(page.url.removesuffix("score/"))
    battle = next(number for number, move in enumerate(GAME.moves, 1) if type(move).__name__ == "Confront")
    page.get_by_role("slider", name="Move", exact=True).fill(str(battle))
    expect(page.locator("#position")).to_have_text(f"Move {battle} of {len(GAME.moves)}")
    expect(page.locator("#sums")).to_contain_text("Rule 6.2")

    # No command has asked for the statistics, so only the worker can have computed them.
    eventually(lambda: "1–0–0" in page.goto("/leagues/milk-cap-club/statistics/").text())
    expect(page.get_by_role("region", name="Who leads").locator("strong")).to_have_text("Ada")
    expect(page.locator(".js-plotly-plot").first).to_be_attached()
