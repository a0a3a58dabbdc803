"""The page's panels, one by one."""

from msgspec import UNSET
from playwright.sync_api import expect

from games.engine.rules import moves as m
from games.engine.rules.kaps import Kap
from games.engine.rules.record import Record, RecordPlayer
from games.store.projector import reading
from games.venue import links
from tests.games.scoring.scorekeeper import Scorekeeper, register_tubes, script
from tests.games.scoring.tables import crowded
from tests.support.browser import scrolls_sideways, serious_findings

BRICK, SLATE = Kap("a", "Brick", 3, 2), Kap("b", "Slate", 1, 4)


def last_move(game):
    game.refresh_from_db()
    return reading.record_of(game).moves[-1]


def before(record, found):
    return next(number for number, move in enumerate(record.moves) if found(move))


def test_a_game_with_no_catalogue_takes_kaps_by_their_points(club, keeper):
    game = club.start()
    scorekeeper = keeper(game)
    page = scorekeeper.page

    scorekeeper.tap("digit:9", "digit:9", "pick:0", "digit:5", "digit:0", "action-kap", "digit:1", "digit:2", "details")
    page.get_by_label("Attack", exact=True).fill("12")
    page.get_by_label("Defense", exact=True).fill("7")
    page.get_by_label("Name").fill("<b>Big</b> Ben")
    page.get_by_label("statement").fill("Add 2.")
    scorekeeper.tap("primary", "primary")

    assert scorekeeper.settled() == 1
    assert last_move(game).flipped == [
        Kap("k1", "", 5, 0),
        Kap("k2", "", 1, 2, "action"),
        Kap("k3", "<b>Big</b> Ben", 12, 7, "action", "Add 2."),
    ]
    expect(scorekeeper.control("kap:k3")).to_contain_text("<b>Big</b> Ben")


def test_the_picker_offers_what_is_still_in_the_tube(club, keeper):
    game = club.start()
    register_tubes(game, [[BRICK, BRICK, SLATE]])
    scorekeeper = keeper(game)
    tiles = scorekeeper.page.locator(".picker .tile-name")
    expect(tiles).to_have_text(["Slate", "Brick"])

    scorekeeper.tap("offer:1/4:Slate", "offer:3/2:Brick", "pad", "digit:7", "digit:7", "primary")
    scorekeeper.settled()
    scorekeeper.tap("all", "place:1")
    assert scorekeeper.settled() == 3
    scorekeeper.tap("primary")

    expect(tiles).to_have_text(["Brick"])
    scorekeeper.tap("offer:3/2:Brick", "offer:3/2:Brick")
    expect(scorekeeper.control("primary")).to_contain_text("Missed")
    for _ in range(3):
        scorekeeper.tap("undo")
        scorekeeper.settled()
    expect(tiles).to_have_text(["Slate", "Brick"])


def test_a_confrontation_shows_both_sums_and_the_winner_before_it_is_confirmed(start_script, keeper):
    record = script("two")
    game = start_script(record, before(record, lambda move: isinstance(move, m.Confront)))
    scorekeeper = keeper(game)
    attack, defense = (scorekeeper.page.locator(f'[data-role="{role}"]') for role in ("attacker", "defender"))

    expect(attack.locator("li")).to_have_text(["Wet Cement (Attack)+1", "Made the latest slam+1"])
    expect(defense.locator("li")).to_have_text(["Tarpit Tess (Defense)+5"])
    expect(scorekeeper.control("primary")).to_contain_text("Bo wins")
    scorekeeper.tap("board")
    expect(attack.locator(".total")).to_have_text("7AttackWins")
    scorekeeper.tap("slammer:defender:2")
    expect(scorekeeper.control("primary")).to_have_text("A tieConfirm 7 to 7")
    assert len({scorekeeper.control(f"slammer:{role}:1").bounding_box()["y"] for role in ("attacker", "defender")}) == 1
    scorekeeper.tap("statement:k13")
    scorekeeper.amount("defender:k13", -12)
    expect(scorekeeper.control("primary")).to_have_text("Ada winsConfirm 6 to -5")
    scorekeeper.tap("winner:k13:defender")
    expect(scorekeeper.control("primary")).to_contain_text("Bo wins")
    assert isinstance(last_move(game), m.BattleSlam)
    assert serious_findings(scorekeeper.page) == []


def test_a_player_may_pay_otherwise_than_suggested(start_script, keeper):
    record = script("two")
    number = before(record, lambda move: isinstance(move, m.BuyBoard))
    game, suggested = start_script(record, number), record.moves[number].pay
    scorekeeper = keeper(game)
    page = scorekeeper.page

    scorekeeper.tap("buy", "points:3")
    expect(page.locator('[data-key^="pay:"][aria-pressed="true"]')).to_have_count(len(suggested))
    other = page.locator('[data-key^="pay:"][aria-pressed="false"]').get_attribute("data-key")
    scorekeeper.tap(f"pay:{suggested[-1]}")
    expect(page.locator(".verdict a")).to_have_attribute("href", f"/games/{game.uuid}/rules/#rule-7.1")
    expect(scorekeeper.control("primary")).to_be_disabled()
    scorekeeper.tap(other, "primary")

    scorekeeper.settled()
    assert last_move(game) == m.BuyBoard("p1", "b1", 3, [*suggested[:-1], other.removeprefix("pay:")])


def test_a_defender_may_regroup_otherwise_than_suggested(club, keeper):
    def kaps(letter, count):
        return [Kap(f"{letter}{number}", "", 1, number) for number in range(count)]

    def ids(letter, *numbers):
        return [f"{letter}{number}" for number in numbers]

    moves = [
        *(m.Slam("p1", kaps("a", 6)), m.ToArmory("p1", 1, ids("a", *range(6))), m.EndTurn("p1")),
        *(m.Slam("p2", kaps("b", 7)), m.ToArmory("p2", 1, ids("b", 1, 2, 3)), m.ToArmory("p2", 2, ids("b", 4, 5, 6))),
        *(m.ToLine("p2", ["b0"]), m.EndTurn("p2")),
    ]
    players = [RecordPlayer("p1", "Ada"), RecordPlayer("p2", "Bo")]
    options = script("four").options
    game = club.store(Record(format="slamopolis/1", tube_size=20, players=players, options=options, moves=moves))
    scorekeeper = keeper(game)

    scorekeeper.tap("mercenary:1", "kap:b0", "kap:b1", "primary")

    scorekeeper.settled()
    assert last_move(game) == m.Mercenary("p1", "p2", [m.NewStack(2, ids("b", 6, 5, 4, 3, 2, 0))])


def test_a_laptop_needs_only_its_keyboard(club, keeper):
    def press(*keys):
        for key in keys:
            scorekeeper.page.keyboard.press(key)
            scorekeeper.settled()

    game = club.start()
    register_tubes(game, [[BRICK, SLATE]])
    scorekeeper = keeper(game, phone=False)
    expect(scorekeeper.page.locator(".picker .tile")).to_have_count(2)
    press(*"/sl", "Enter", *"32", "Enter", *"88", "Enter", "Backspace", "Enter", "2", "1", "Enter")
    press(*"41", "Enter", "Enter", "1", "Enter", "Enter", "z", "z", "x")
    game.refresh_from_db()
    assert reading.record_of(game).moves == [
        m.Slam("p1", [Kap("k1", "Slate", 1, 4), Kap("k2", "Brick", 3, 2)]),
        *(m.ToArmory("p1", 1, ["k1"]), m.ToLine("p1", ["k2"]), m.EndTurn("p1")),
        *(m.Slam("p2", [Kap("k3", "", 4, 1)]), m.ToLine("p2", ["k3"]), m.EndTurn("p2")),
    ]


def test_a_battle_from_the_keyboard(start_script, keeper):
    record = script("two")
    game = start_script(record, before(record, lambda move: isinstance(move, m.Attack)))
    scorekeeper = keeper(game, phone=False)
    page = scorekeeper.page

    for key in ["a", "Escape", "s", "2", "w", "3", "e", "Enter", "b"]:
        page.keyboard.press(key)
        scorekeeper.settled()
    scorekeeper.control("board").focus()
    for _ in range(30):
        if page.evaluate("document.activeElement.dataset.key") != "point":
            page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(scorekeeper.control("primary")).to_contain_text("7 to 6")
    page.keyboard.press("Enter")

    scorekeeper.settled()
    move = last_move(game)
    assert (move.attacker.board, move.defender.point, move.statements) == (True, True, UNSET)
    assert serious_findings(page) == []


def test_four_players_with_500_kap_tubes(club, keeper):
    record = crowded()
    game = club.store(record)
    register_tubes(game, [[Kap("", f"Kap {n}", n % 10, n // 50) for n in range(500)]])
    scorekeeper = keeper(game)
    page = scorekeeper.page
    expect(page.locator(".picker .tile").nth(50)).to_be_attached()

    assert not scrolls_sideways(page)
    box = page.get_by_label("Find a Kap").element_handle()
    box.type("kap 499")
    expect(page.locator(".picker .tile")).to_have_count(1)
    assert box.evaluate("(box) => box === document.activeElement"), "a new box would close the phone's keyboard"
    scorekeeper.tap("attack:0:", "stack:0:40", "stack:3:75")

    assert scorekeeper.settled() == len(record.moves) + 1
    assert last_move(game) == m.Attack("p1", "p4", 40, 75)


def test_a_kap_from_outside_the_tube_is_found_in_the_catalogue(club, keeper):
    game = club.start()
    register_tubes(game, [[BRICK], [SLATE]])
    scorekeeper = keeper(game)

    scorekeeper.page.get_by_label("Find a Kap").fill("sla")
    expect(scorekeeper.page.locator(".picker")).to_contain_text("flagged for the referee")
    scorekeeper.tap("offer:1/4:Slate", "primary")

    scorekeeper.settled()
    assert last_move(game).flipped == [Kap("k1", "Slate", 1, 4)]


def test_the_picker_finds_a_name_typed_without_its_accents(club, keeper):
    game = club.start()
    register_tubes(game, [[BRICK, Kap("k", "Émile", 2, 2)], [SLATE]])
    page = keeper(game).page

    page.get_by_label("Find a Kap").fill("emi")
    expect(page.locator(".picker button")).to_contain_text(["Émile"])
    expect(page.locator(".picker button")).to_have_count(1)


def test_a_scoring_link_lets_a_stranger_score(club, live_server, new_page):
    game = club.start()
    page = new_page(live_server.url, phone=True)
    page.goto(links.issue(game.league, game, club.caller("organiser"))[1])
    scorekeeper = Scorekeeper(page)

    scorekeeper.tap("digit:5", "digit:3", "primary")
    scorekeeper.settled()
    scorekeeper.tap("more")

    assert last_move(game).flipped == [Kap("k1", "", 5, 3)]
    for link in page.locator("#entry a").all():
        assert page.request.get(link.get_attribute("href"), max_redirects=0).status == 200


def test_a_finished_game_offers_a_rematch_in_one_tap(club, keeper):
    game = club.store(script("two"))
    page = keeper(game).page

    expect(page.locator("#dock").get_by_role("link", name="Replay")).to_have_attribute("href", game.get_absolute_url())
    assert serious_findings(page) == []
    page.locator("#dock").get_by_role("button", name="Bo").tap()
    expect(page.locator("#dock h2")).to_have_text("Bo to slam")
