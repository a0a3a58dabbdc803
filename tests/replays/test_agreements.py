"""Corrections that the players agree."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from msgspec import structs

from games.engine.bots.simulate import simulate
from games.engine.log.entries import Actor, Agreement, encode_entry, hash_of
from games.engine.log.errors import VerificationFailed
from games.engine.log.history import History
from games.people.leagues import change_league
from games.store.log import repository
from games.store.service.append import Plan
from replays.agreements.models import ProposedCorrection
from replays.audit.verification import verify_game
from replays.disputes import disputing
from replays.rulings.revision import revision_of
from slamopolis.erasure.erasing import erase
from tests.games.seasons.organiser import Organiser
from tests.support.passes import Phone

CALL = "api-my-correction"


@pytest.fixture
def game(club):
    return Organiser(club).friendly(None, Ada=12, Bo=9, Cy=3)


@pytest.fixture
def played(club):
    return club.store(structs.replace(simulate(1, tube_size=20), played_at=timezone.now()))


def phones_at(club, game):
    return [Phone(club, seat.name) for seat in game.seats.all()]


def propose(phone, game, edits=(), **score):
    game.refresh_from_db()
    change = {"score": phone.score(**score)} if score else {"edits": edits}
    return phone.call("post", CALL, game.uuid, version=game.version, **change).json()


def answer(phone, game, proposed, agree=True):
    return phone.call("patch", CALL, game.uuid, proposal=proposed["proposal"]["id"], agree=agree).json()


def circles(game):
    return [seat.circle for seat in game.seats.all()]


def agree_a_score(club, game):
    first, *others = phones_at(club, game)
    proposed = propose(first, game, Ada=9, Bo=12, Cy=3)
    return [answer(each, game, proposed) for each in others]


def test_the_comparison_does_not_call_it_a_ruling(club, game):
    agree_a_score(club, game)
    for query in ({}, {"ruling": "all"}):
        page = club.client("player").get(reverse("compare", args=[game.uuid]), query).text.lower()
        assert "as agreed" in page and "as ruled" not in page


def test_it_applies_when_the_last_player_agrees_and_is_logged_as_theirs(club, game):
    ada, bo, cy = phones_at(club, game)
    proposed = propose(ada, game, Ada=9, Bo=12, Cy=3)
    assert [answer(each, game, proposed)["state"] for each in (ada, bo, bo)] == ["waiting"] * 3
    assert circles(game) == [12, 9, 3] and "Ada wants to put your game right" in cy.page()
    assert answer(cy, game, proposed)["state"] == "applied"
    assert answer(cy, game, proposed)["code"] == "no_proposal"
    game.refresh_from_db()
    assert circles(game) == [9, 12, 3] and not verify_game(game).faults
    agreed = [Agreement(each.player.pk, Actor("pass", each.player.pk)) for each in (ada, bo, cy)]
    assert repository.entries(game)[-1].correction.agreed == agreed
    listed = club.client("player").get("/leagues/club/games/").text
    assert "Players agreed a change" in listed and "Ruled on" not in listed
    for page in ("audit", "disputes"):
        text = club.client("player").get(f"/games/{game.uuid}/{page}/").text
        assert (
            "Agreed by Ada’s pass, Bo’s pass and Cy’s pass" in text
            and "one of its players" not in text.partition("Recorded by")[0]
        )


def test_a_no_ends_it_and_nobody_overwrites_anothers(club, game):
    ada, bo, cy = phones_at(club, game)
    proposed = propose(ada, game, Ada=9, Bo=12, Cy=3)
    assert propose(bo, game, Ada=1, Bo=12, Cy=3)["code"] == "already_proposed"
    assert answer(bo, game, proposed, agree=False)["state"] == "declined"
    assert {answer(each, game, proposed)["code"] for each in (bo, cy)} == {"no_proposal"}
    assert "Bo said no" in ada.page() and circles(game) == [12, 9, 3]


def test_a_yes_is_only_to_the_change_that_was_shown(club, game):
    ada, bo, _ = phones_at(club, game)
    shown = propose(ada, game, Ada=13, Bo=9, Cy=3)
    propose(ada, game, Ada=30, Bo=0, Cy=0)
    assert answer(bo, game, shown)["code"] == "no_proposal"


@pytest.mark.parametrize(
    "bar",
    [
        lambda club, game: change_league(club.league, corrections_need_referee=True),
        lambda club, game: change_league(club.league, archived=True),
        lambda club, game: disputing.open_dispute(game, club.caller(), "", "Wrong"),
        lambda club, game: Organiser(club).rule(game, "stand", Plan(0)),
        lambda club, game: Organiser(club).void(game),
        lambda club, game: club.league.games.update(ended_at=timezone.now() - timedelta(8)),
    ],
    ids=["turned off", "archived", "disputed", "ruled on", "void", "old"],
)
def test_what_needs_a_referee_is_refused_even_half_way(club, game, bar):
    ada, bo, cy = phones_at(club, game)
    answer(bo, game, proposed := propose(ada, game, Ada=9, Bo=12, Cy=3))
    bar(club, game)
    assert "code" in answer(cy, game, proposed) and "code" in propose(ada, game, Ada=9, Bo=12, Cy=3)
    assert (
        circles(game) != [9, 12, 3]
        and "Ask the referee" in ada.browser.get(ada.url("propose-correction", game.uuid)).text
    )


def test_it_asks_for_sign_offs_again_and_can_be_agreed_again(club, game):
    ada, *_ = phones_at(club, game)
    ada.press("sign-off-my-game", game.uuid, version=1)
    assert ada.night()["games"][0]["signed_off"]
    agree_a_score(club, game)
    assert not ada.night()["games"][0]["signed_off"]
    assert propose(ada, game, Ada=9, Bo=12, Cy=3)["code"] == "nothing_to_correct"
    assert "proposal" in propose(ada, game, Ada=9, Bo=12, Cy=4)


def test_a_wrong_kap_is_put_right_from_the_pages(club, played):
    one, other = phones_at(club, played)
    page, kap = (
        one.url("propose-correction", played.uuid),
        next(iter(revision_of(played, played.version).kaps.values())),
    )
    assert f"kap={kap.id}" in one.browser.get(page, {"wrong": "kap"}).text
    asked = f"{page}?wrong=kap&kap={kap.id}&name=Gold&attack={kap.attack}&defense={kap.defense}&show="
    asked += "&action=on" * kap.is_action
    assert "Is this the change?" in one.browser.get(asked).text and not ProposedCorrection.objects.exists()
    assert "The game has changed" in one.browser.post(asked, {"version": 1}).text
    one.browser.post(asked, {"version": played.version})
    assert "Gold" in other.page()
    other.press("answer-correction", played.uuid, ProposedCorrection.objects.get().pk, agree="")
    played.refresh_from_db()
    assert revision_of(played, played.version).kaps[kap.id].name == "Gold" and not verify_game(played).faults


def test_the_score_of_a_game_with_moves_can_be_agreed(club, played):
    one, other = phones_at(club, played)
    answer(other, played, propose(one, played, **{one.player.name: 11, other.player.name: 10}))
    played.refresh_from_db()
    assert circles(played) == [11, 10] and not verify_game(played).faults


def test_players_cannot_agree_a_penalty_an_illegal_game_or_an_unfinished_one(club, played):
    one, steps = phones_at(club, played)[0], [each.key for each in revision_of(played, played.version).items]
    tried = {
        "referee_needed": {"edit": "insert", "move": {"move": "penalty", "player": "p1", "count": 1}},
        "breaks_a_move": {"edit": "remove", "steps": steps[:1]},
        "left_unfinished": {"edit": "drop_from", "step": steps[-1]},
        "malformed": {"edit": "void"},
    }
    assert [propose(one, played, [edit])["code"] for edit in tried.values()] == list(tried)
    page = one.url("propose-correction", played.uuid)
    assert f"step={steps[0]}" in one.browser.get(page, {"wrong": "move"}).text
    assert "breaks the rules" in one.browser.get(page, {"wrong": "move", "step": steps[0]}).text


def test_erasure_takes_a_waiting_proposal_and_leaves_an_agreed_one_verifiable(club, game):
    agree_a_score(club, game)
    ada = Phone(club, "Ada")
    propose(ada, game, Ada=1, Bo=2, Cy=3)
    erase(club.league, ada.player.pk)
    assert not ProposedCorrection.objects.exists() and not verify_game(game).faults
    assert "Ada" not in club.client("player").get(f"/games/{game.uuid}/audit/").text


def with_agreed(entry, agreed):
    return structs.replace(entry, correction=structs.replace(entry.correction, agreed=agreed))


@pytest.mark.parametrize(
    ("forge", "reason"),
    [
        (lambda entry: with_agreed(entry, entry.correction.agreed[:2]), "not every player"),
        (lambda entry: with_agreed(entry, None), "not every player"),
        (
            lambda entry: with_agreed(entry, [Agreement(each.player, entry.actor) for each in entry.correction.agreed]),
            "in person",
        ),
        (lambda entry: structs.replace(entry, void=True), "only a referee"),
        (
            lambda entry: structs.replace(entry, correction=structs.replace(entry.correction, kind="amend")),
            "agreed correction",
        ),
    ],
)
def test_the_verifier_refuses_an_agreement_that_is_not_one(club, game, forge, reason):
    agree_a_score(club, game)
    game.refresh_from_db()
    first, agreed = repository.entries(game)
    history, bodies = History(), [encode_entry(first), encode_entry(forge(agreed))]
    history.add(bodies[0], hash_of(bodies[0]))
    with pytest.raises(VerificationFailed, match=reason):
        history.add(bodies[1], hash_of(bodies[1]))
