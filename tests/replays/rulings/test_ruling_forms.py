"""The forms for moves, filled in as a browser would, and the draft that they add to."""

from datetime import UTC, datetime
from html.parser import HTMLParser
from urllib.parse import urlencode

import pytest
from django.http import QueryDict
from django.urls import reverse
from msgspec import structs

from games.catalogue.naming import later_names, name_kaps
from games.engine.bots.simulate import simulate
from games.engine.corrections.kinds import TITLES, kind_of, with_kap
from games.engine.log.entries import Placed
from games.engine.rules import moves as m
from games.engine.rules.decide import play
from games.engine.rules.kaps import Kap
from games.engine.rules.options import Options
from games.engine.rules.record import RecordPlayer
from games.store.log.files import export_log
from games.store.projector import reading, table_cache
from games.store.service import starting
from replays.disputes import disputing
from replays.rulings.edits import DropFrom
from replays.rulings.forms import FORMS
from replays.rulings.forms.base import token
from replays.rulings.models import DraftRuling
from tests.replays.disputing import result, rule, short_game


class Filled(HTMLParser):
    """What a browser would send from this HTML if nothing were touched."""

    def __init__(self, html):
        super().__init__()
        self.values, self.select = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        if tag == "select":
            self.select = has.get("name")
        elif tag == "option" and self.select and ("selected" in has or self.select not in self.values):
            self.values[self.select] = [has["value"]]
        elif tag == "input" and ("checked" in has or has.get("type") not in ("checkbox", "radio")):
            self.values.setdefault(has["name"], []).append(has.get("value", "on" if "checked" in has else ""))


class Referee:
    def __init__(self, club, game):
        self.client, self.game = club.client("referee"), game

    def url(self, name, **query):
        return f"{reverse(name, args=[self.game.uuid])}?{urlencode(query)}"

    def fill(self, url, to=None, **changes):
        page = self.client.get(url).text
        values = {
            name: each[:1] if name in ("stamp", "version") else each for name, each in Filled(page).values.items()
        }
        return self.client.post(to or url, values | changes, follow=True).text

    def press(self, do, **more):
        return self.fill(self.url("ruling-preview"), self.url("ruling-edit"), do=do, **more)

    def confirm(self):
        page = self.fill(self.url("ruling-preview"), reason="Seen in the photo")
        self.game.refresh_from_db()
        return page


@pytest.fixture
def referee(club):
    return Referee(club, club.store(short_game()))


def test_every_kind_of_move_has_a_form_that_gives_it_back_untouched():
    ending = [m.CallTime(), m.Concede("p3"), m.Forfeit("p2")]
    records = [
        simulate(3, tube_size=60, options=Options(mercenary_stacks=2)),
        simulate(4, players=3, tube_size=40, options=Options(mercenary_stacks=1)),
        structs.replace(simulate(1, players=3), moves=ending),
        structs.replace(short_game(), moves=[*short_game().moves, m.Penalty("p2", 2)]),
        structs.replace(short_game(), moves=[m.FinalScore({"p1": 3, "p2": 4}), m.AwardScore({"p1": 5, "p2": 0})]),
    ]
    seen = {}
    for record in records:
        table = record.new_table()
        for move in record.moves:
            kind, before = kind_of(move), table.copy()
            events = play(table, move)
            plain = kind != "confront" or not (move.statements or move.attacker.spent or move.defender.spent)
            seen[kind, plain] = seen.get((kind, plain), 0) + 1
            if seen[kind, plain] <= (4 if plain else 25):
                shown = FORMS[kind](None, before, record.names, move)
                sent = Filled("".join(map(str, [shown, *shown.rows]))).values
                form = FORMS[kind](QueryDict(urlencode(sent, doseq=True)), before, record.names, move)
                assert form.is_valid(), form.errors
                assert play(before, form.move) == events
    assert {kind for kind, _ in seen} | {"set_table"} == set(TITLES) == set(FORMS)
    assert ("confront", False) in seen


def test_every_form_opens_at_any_point_and_refuses_an_empty_answer_politely(referee):
    for before in "2", "12", "":
        for kind in TITLES:
            url = referee.url("ruling-move", before=before, kind=kind)
            assert referee.client.get(url).status_code == 200
            assert referee.client.post(url, {"stamp": "not this draft"}).status_code == 200
    assert not DraftRuling.objects.exists()


def test_a_draft_holds_several_edits_and_outlives_the_page(club, referee):
    referee.fill(referee.url("ruling-kap", kap="a1", step="12"), attack=8)
    referee.fill(referee.url("ruling-move", kind="penalty"), player=token("p1"), count=2)
    referee.press("void")
    referee.press("take_back")
    assert result(referee.game) == [("Ada", 2, 4), ("Bo", 1, 8)]
    assert "The ruling is made" in Referee(club, referee.game).confirm()
    assert (result(referee.game), referee.game.version) == ([("Ada", 1, 10), ("Bo", 2, 0)], 17)
    assert not DraftRuling.objects.exists()


def test_an_illegal_answer_is_explained_on_the_form(referee):
    page = referee.fill(referee.url("ruling-move", kind="penalty"), player=token("p1"), count=5)
    assert "cannot lose 5. (Rule 10.1)" in page and not DraftRuling.objects.exists()


def test_illegal_moves_bar_confirming_until_each_is_dealt_with(referee):
    page = referee.fill(referee.url("ruling-move", step="11"), defender=[token("b1")])
    assert "5 moves no longer fit" in page
    assert "can send only their own waiting Kaps" in referee.confirm() and referee.game.version == 16
    assert "4 moves no longer fit" in referee.fill(referee.url("ruling-move", step="12"))
    assert "leaves a finished game unfinished" in referee.press("remove_illegal")
    referee.press("take_back")
    assert "no longer fit" not in referee.fill(referee.url("ruling-move", before="13", rejoin=1))
    referee.confirm()
    assert (referee.game.status, result(referee.game)) == ("finished", [("Ada", 2, 4), ("Bo", 1, 8)])


def test_a_draft_is_pinned_to_its_version_until_it_is_carried_over(club, referee):
    referee.fill(referee.url("ruling-kap", kap="a1"), attack=8)
    rule(club, referee.game)
    page = referee.confirm()
    assert "The game has changed since" in page and "Seen in the photo" in page and referee.game.version == 17
    assert "Kept" in referee.fill(referee.url("ruling-preview"), carry_over="", reason="Kept")
    referee.confirm()
    assert result(referee.game)[0] == ("Ada", 1, 12)


def test_a_draft_changed_in_another_tab_is_not_confirmed_unseen(referee):
    seen = Filled(referee.client.get(referee.url("ruling-preview")).text).values
    referee.press("void")
    page = referee.client.post(referee.url("ruling-preview"), seen | {"reason": "Fine"})
    referee.game.refresh_from_db()
    assert "Your draft has changed" in page.text and referee.game.version == 16 and DraftRuling.objects.exists()


def test_a_stretch_that_nobody_recorded(club):
    referee = Referee(club, club.start())
    club.play(referee.game, m.Slam("p1", [Kap("", "Odd id", 1, 1)]))
    url = referee.url("ruling-move", kind="set_table")
    assert "Every Kap needs a place" in referee.fill(url)
    rows = [("0", 6, "armory:1"), ("1", 4, "circle:0"), ("1", 1, "trash")]
    found = {
        f"found{n}-{part}": value
        for n, row in enumerate(rows)
        for part, value in zip(("owner", "count", "place"), row, strict=True)
    }
    assert "more than" not in referee.fill(url, place0="line", turn=token("p2"), slammed="", **found, **{"board1-0": 3})
    referee.confirm()
    table = table_cache.peek(referee.game)
    ada, bo = table.seats
    assert (ada.unslammed, ada.line, ada.filled, len(ada.circle)) == (23, [""], [1], 4)
    assert (bo.unslammed, bo.boards, len(table.trash), table.turn.seat) == (25, {"b1": 3}, 1, 1)

    assert "changes nothing" in referee.fill(referee.url("ruling-move", step="3"))
    assert "becomes Found (5/0)" in referee.fill(referee.url("ruling-kap", kap=table.trash[0]), name="Found", attack=5)


def test_a_bare_result_is_corrected_by_its_scores_and_then_compared(club):
    when = datetime(2026, 5, 1, tzinfo=UTC)
    game = starting.store_result(club.league, club.caller(), ["Ada", "Bo"], [Placed(2, 4), Placed(1, 8)], when)
    referee = Referee(club, game)
    assert "Correct the result or players" in referee.client.get(referee.url("new-ruling")).text
    assert "Bo has no score" in referee.fill(referee.url("ruling-setup"), score1="")
    assert "has no moves" in referee.fill(referee.url("ruling-move", kind="call_time"))
    assert "The winner changes" in referee.fill(referee.url("ruling-setup"), score0=9)
    assert "As recorded and as ruled" in referee.confirm()
    assert result(game) == [("Ada", 1, 9), ("Bo", 2, 8)]


def test_letting_it_stand_and_overturning_from_the_pages(club, referee):
    dispute = disputing.open_dispute(referee.game, club.caller(), "12", "Wrong")
    referee.fill(referee.url("ruling-kap", kap="a1"), attack=8)
    assert "Let stand" in referee.fill(referee.url("ruling-stand", dispute=dispute.id), reason="No evidence")
    assert "No evidence" in referee.client.get(dispute.get_absolute_url()).text
    referee.fill(referee.url("ruling-preview"), carry_over="")
    referee.confirm()
    assert "overturns the ruling in entry 18" in referee.press("overturn", entry=18)
    referee.confirm()
    assert (referee.game.disputed, result(referee.game)) == (False, [("Ada", 2, 4), ("Bo", 1, 8)])
    assert "Overturned in entry 19" in referee.client.get(referee.url("disputes")).text
    assert "0 differ in all" in referee.client.get(referee.url("compare", ruling="all")).text


@pytest.mark.parametrize(("moves", "ids"), [("seat", ["first", "second"]), ("player", ["second", "first"])])
def test_the_set_up_form_swaps_names_or_the_order(club, moves, ids):
    players = [RecordPlayer("first", "Ada"), RecordPlayer("second", "Bo")]
    referee = Referee(club, club.store(structs.replace(short_game(), players=players, moves=[])))
    assert "New to the league: Cy" in referee.fill(
        referee.url("ruling-setup"), name0="Bo", name1="Ada", name3="Cy", moves=moves, tube_size=40
    )
    referee.confirm()
    record = reading.record_of(referee.game)
    assert (record.names, record.ids, record.tube_size) == (["Bo", "Ada", "Cy"], [*ids, "p1"], 40)


@pytest.mark.parametrize("asked", ["\0", "9" * 30, "٣", "-1", "new-1"])
def test_odd_addresses_and_buttons_are_answered(club, referee, asked):
    rule(club, referee.game)
    for name in "new-ruling", "ruling-move", "ruling-kap", "ruling-stand", "compare", "new-dispute":
        for part in "step", "before", "find", "kap", "kind", "move", "ruling", "dispute":
            assert referee.client.get(referee.url(name, **{part: asked})).status_code < 500
    for do in "remove", "drop_from", "overturn", "passes", "remove_illegal", asked:
        assert (
            referee.client.post(referee.url("ruling-edit"), {"do": do, "step": asked, "entry": asked}).status_code
            == 302
        )
    assert not DraftRuling.objects.exists()


def test_only_a_dispute_whose_move_the_ruling_changes_is_ticked(club, referee):
    dispute = disputing.open_dispute(referee.game, club.caller(), "12", "Wrong")
    assert "settles" not in Filled(referee.client.get(referee.url("ruling-stand", dispute="another")).text).values
    referee.fill(referee.url("ruling-move", kind="penalty"), player=token("p1"), count=2)
    referee.confirm()
    dispute.refresh_from_db()
    assert (referee.game.version, dispute.state) == (17, "open")
    referee.fill(referee.url("ruling-kap", kap="a1"), attack=8)
    referee.confirm()
    dispute.refresh_from_db()
    assert (dispute.state, dispute.ruling) == ("ruled", 18)


def test_a_name_given_afterwards_shows_everywhere_outlasts_a_ruling_on_its_points_and_stays_out_of_the_log(club):
    record = short_game()
    game = club.store(
        structs.replace(record, moves=[with_kap(record.moves[0], Kap("a1", "", 2, 2)), *record.moves[1:]])
    )
    referee = Referee(club, game)
    dispute = disputing.open_dispute(game, club.caller(), "12", "Wrong")
    name_kaps(game, club.caller(), {"a1": "Zebra"})

    def assert_named(*pages):
        for page in pages:
            assert "Zebra" in page and "Unnamed" not in page and "/2 Kap" not in page

    forms = [referee.url("ruling-move", step=step) for step in ("2", "3", "12")] + [referee.url("ruling-kap", kap="a1")]
    pages = [referee.url(name, step="12") for name in ("game", "audit", "new-ruling", "new-dispute")]
    pages += [*forms, dispute.get_absolute_url()]
    assert_named(*(referee.client.get(url).text for url in pages))
    preview = referee.fill(referee.url("ruling-kap", kap="a1"), attack=8)
    assert "Zebra (2/2) becomes Zebra (8/2)" in preview
    assert_named(preview, referee.confirm(), *(referee.client.get(url).text for url in pages))
    assert later_names(game) == {"a1": "Zebra"} and b"Zebra" not in export_log(game)

    rule(club, game, DropFrom("2"))
    club.play(game, m.Slam("p1", [Kap("a1", "", 8, 2)]))
    assert later_names(game) == {}, "another Kap has the id now"
