"""A referee's commonest rulings, from the move in the replay to the confirmation, with every click counted."""

from msgspec import structs
from playwright.sync_api import expect

from games.engine.rules import moves as m
from games.store.projector import tables
from tests.replays.disputing import result, short_game
from tests.support.browser import scrolls_sideways, serious_findings

COUNT_CLICKS = 'addEventListener("click", (event) => event.isTrusted && sessionStorage.clicks++, true)'


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def rule(page, game, move, *steps, clicks):
    """Each step is a control to press, or what to do on the page. The browser counts, so no click is overlooked."""
    page.goto(f"{game.get_absolute_url()}?move={move + 1}")
    expect(page.locator("#moves .move").first).to_be_attached()
    page.keyboard.press("ArrowLeft")  # the buttons must follow the move that is shown
    expect(page.locator("#position")).to_contain_text(f"Move {move} of")
    page.evaluate("sessionStorage.clicks = 0")
    for step in steps:
        if isinstance(step, str):
            with page.expect_event("load"):
                press(page, step)
        else:
            step()
        assert not scrolls_sideways(page)
    expect(page.get_by_role("region", name="As ruled")).to_be_visible()
    expect(page.get_by_label("Reason")).not_to_have_value("")
    press(page, "Confirm the ruling")
    expect(page.get_by_text("The ruling is made.")).to_be_visible()
    assert int(page.evaluate("sessionStorage.clicks")) == clicks <= 4
    game.refresh_from_db()
    return tables.line(game).moves()


def type_over(field, text):
    expect(field).to_be_focused()
    field.press("Control+a")
    field.press_sequentially(text)


def test_the_commonest_rulings_take_four_clicks_with_the_preview(club, visit):
    page = visit("referee", "/", phone=True)
    page.add_init_script(COUNT_CLICKS)
    record = short_game()
    moves = list(record.moves)

    def stored(moves):
        return club.store(structs.replace(record, moves=moves))

    def right_attack():
        type_over(page.get_by_label("Attack", exact=True), "8")

    def right_score():
        page.get_by_label("Ada", exact=True).click()
        type_over(page.get_by_label("Ada", exact=True), "9")

    rule(page, game := stored(moves), 11, "Wrong Kap", "Brick", right_attack, "Preview the ruling", clicks=4)
    assert result(game) == [("Ada", 1, 12), ("Bo", 2, 0)]

    def check_the_page():
        assert not serious_findings(page)

    game = stored([*moves[:10], m.CallTime()])
    ruled = rule(page, game, 10, "Wrong Kap", "Brick", check_the_page, "Pebble 3", clicks=4)
    assert set(ruled[9].flipped) == {*moves[9].flipped, "a3"} - {"a1"}

    doubled = [*moves[:9], m.BattleSlam("p1", []), m.BattleSlam("p2", []), m.BattleSlam("p1", [])]
    game = stored([*doubled, m.CallTime()])
    assert rule(page, game, 12, "Entered twice", clicks=2) == [*doubled[:-1], m.CallTime()]

    game = stored([*moves[:9], m.CallTime(), m.Concede("p2")])
    ruled = rule(page, game, 10, "Missed a move", "Preview the ruling", clicks=3)
    assert ruled[9] == m.BattleSlam("p1", [])

    rule(page, game := stored(moves), 11, "Wrong score", right_score, "Preview the ruling", clicks=4)
    assert result(game) == [("Ada", 1, 9), ("Bo", 2, 8)]

    def see_the_warning():
        expect(page.get_by_text("later moves no longer fit")).to_be_visible()

    ruled = rule(page, game := stored(moves), 10, "Entered twice", see_the_warning, clicks=2)
    assert isinstance(ruled[9], m.SetTable) and ruled[10:] == moves[-2:] and game.status == "finished"
