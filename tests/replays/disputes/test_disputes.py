"""Opening, reading, commenting on and closing disputes, through the pages."""

from base64 import b64decode, b64encode
from datetime import UTC, datetime
from io import BytesIO

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from games.engine.log.entries import Placed
from games.engine.rejections import Rejected
from games.engine.rules import moves as m
from games.leagues.models import League, Membership, Player
from games.store.service import scoring, starting
from replays.disputes import disputing
from replays.rulings import edits as e
from replays.rulings.models import DraftRuling
from slamopolis.erasure.erasing import erase
from tests.replays.disputing import PHOTO, jpeg, rule, seat, short_game


@pytest.fixture
def game(club):
    game = club.store(short_game())
    seat(club, "player", "Ada")
    return game


@pytest.fixture
def dispute(club, game):
    return disputing.open_dispute(game, club.caller("player"), "12", "Brick is an 8, Bo", PHOTO)


def flags(game):
    game.refresh_from_db()
    return game.disputed, game.protected


def test_a_player_opens_one_with_a_photo_that_loses_its_location(club, game):
    exif = Image.Exif()
    exif.get_ifd(0x8825)[2] = (51.0, 30.0, 0.0)
    upload = SimpleUploadedFile("table.jpg", jpeg(exif=exif))
    client = club.client("player")
    sent = {"step": "12", "text": "<b>Brick</b> is an 8", "photo": upload}
    page = client.post(reverse("new-dispute", args=[game.uuid]), sent, follow=True)
    assert "&lt;b&gt;Brick&lt;/b&gt; is an 8" in page.text and "Ada attacks with Brick" in page.text
    opened = game.disputes.get()
    assert (opened.move, opened.by, opened.head, flags(game)) == (11, "Ada", game.head, (True, 11))
    served = client.get(reverse("dispute-photo", args=[game.uuid, opened.id, opened.comments.get().id]))
    assert not Image.open(BytesIO(served.getvalue())).getexif()


def test_a_file_that_is_no_image_is_refused_and_the_words_are_kept(club, game):
    sent = {"step": "12", "text": "My long claim", "photo": SimpleUploadedFile("a.jpg", b"not a picture")}
    page = club.client("player").post(reverse("new-dispute", args=[game.uuid]), sent)
    assert "is not a JPEG" in page.text and "My long claim" in page.text and not game.disputes.exists()


def test_a_member_who_did_not_play_cannot_open_one(club):
    game = club.store(short_game())
    assert "This is not your game" in club.client("player").get(reverse("new-dispute", args=[game.uuid])).text
    with pytest.raises(Rejected, match="Only someone who played"):
        disputing.open_dispute(game, club.caller("player"), "12", "Wrong")


@pytest.mark.parametrize(
    ("step", "claim", "code"),
    [
        ("99", "x", "no_such_step"),
        ("", "x", "no_such_step"),
        ("2", " ", "text_needed"),
        ("12", "x", "already_disputed"),
    ],
)
def test_what_cannot_be_opened(club, game, dispute, step, claim, code):
    with pytest.raises(Rejected) as raised:
        disputing.open_dispute(game, club.caller("player"), step, claim)
    assert raised.value.code == code


def test_a_bare_result_is_disputed(club):
    when = datetime(2026, 5, 1, tzinfo=UTC)
    game = starting.store_result(club.league, club.caller(), ["Ada", "Bo"], [Placed(2, 4), Placed(1, 8)], when)
    page = club.client("scorekeeper").post(reverse("new-dispute", args=[game.uuid]), {"text": "Swapped"}, follow=True)
    assert "Dispute of the result" in page.text and flags(game) == (True, 0)


def test_only_parties_and_referees_read_it_even_in_a_public_league(club, game, dispute):
    League.objects.update(public=True)
    photo = reverse("dispute-photo", args=[game.uuid, dispute.id, dispute.comments.get().id])
    for who, reads in {
        "visitor": False,
        "outsider": False,
        "scorekeeper": False,
        "player": True,
        "referee": True,
    }.items():
        client = club.client(who)
        for listing in "disputes", "api-disputes":
            page = client.get(reverse(listing, args=[game.uuid]))
            assert (page.status_code, "Brick is an 8" in page.text) == (200, reads), who
        assert [client.get(url).status_code == 200 for url in (dispute.get_absolute_url(), photo)] == [reads] * 2, who
    Membership.objects.filter(account=club.accounts["player"]).delete()
    assert "Brick is an 8" not in club.client("player").get(reverse("disputes", args=[game.uuid])).text


def test_whoever_recorded_the_game_is_a_party(club):
    game = club.start()
    club.play(game, m.Slam("p1", []))
    opened = disputing.open_dispute(game, club.caller("organiser"), "2", "One flipped")
    club.client("scorekeeper").post(opened.get_absolute_url(), {"text": "I saw none"})
    assert [(each.by, each.text) for each in opened.comments.all()] == [("scorekeeper", "I saw none")]


def test_a_disputed_move_cannot_be_undone_until_it_is_withdrawn(club):
    game = club.start()
    club.play(game, m.Slam("p1", []), m.EndTurn("p1"))
    opened = disputing.open_dispute(game, club.caller(), "2", "One flipped")
    scoring.undo(game, club.request(game))
    with pytest.raises(Rejected, match="disputed"):
        scoring.undo(game, club.request(game))
    with pytest.raises(Rejected, match="Only whoever opened"):
        disputing.withdraw(opened, club.caller("referee"))
    client = club.client("scorekeeper")
    client.post(reverse("withdraw-dispute", args=[game.uuid, opened.id]))
    assert flags(game) == (False, 0)
    scoring.undo(game, club.request(game))
    page = client.post(opened.get_absolute_url(), {"text": "Too late"})
    assert "no longer in the game" in page.text and "This dispute is closed" in page.text


def test_the_game_is_disputed_while_any_is_open_and_protection_follows_the_step(club, game, dispute):
    other = disputing.open_dispute(game, club.caller(), "3", "Wrong stack")
    rule(club, game, e.InsertMove(m.Penalty("p2", 1)), settles=[other.id])
    assert flags(game) == (True, 11)
    rule(club, game, e.DropFrom("12"))
    assert flags(game) == (True, 0)
    with pytest.raises(Rejected, match="not open"):
        rule(club, game, settles=[dispute.id, other.id])
    game.refresh_from_db()
    rule(club, game, settles=[dispute.id])
    assert flags(game) == (False, 0)
    assert sorted(game.disputes.values_list("state", "ruling")) == [("ruled", 17), ("ruled", 19)]


def test_an_inserted_move_pushes_the_protection_on(club, game, dispute):
    rule(club, game, e.InsertMove(m.CallTime(), "10"), e.RemoveMoves(["16"]))
    assert flags(game) == (True, 12)
    assert "It is now move 12" in club.client("player").get(dispute.get_absolute_url()).text


def test_pages_tell_a_referee_who_played(club, game, dispute):
    seat(club, "referee", "Bo")
    client = club.client("referee")
    assert "You played: another referee" in client.get(reverse("dispute-queue", args=["club"])).text
    page = client.get(dispute.get_absolute_url()).text
    assert "another referee has to rule" in page and "Rule on it" not in page
    refused = client.get(reverse("new-ruling", args=[game.uuid]))
    assert refused.status_code == 403 and "who played in a game cannot rule" in refused.text


def test_the_queue_has_no_query_for_each_row(club, game, dispute, django_assert_max_num_queries):
    for _ in range(8):
        disputing.open_dispute(club.store(short_game()), club.caller(), "3", "Later claim")
    client = club.client("referee")
    with django_assert_max_num_queries(10):
        page = client.get(reverse("dispute-queue", args=["club"])).text
    assert page.index("Brick is an 8") < page.index("Later claim")


def test_an_archived_league_takes_no_comment(club, dispute):
    League.objects.update(archived=True)
    assert "archived" in club.client("player").post(dispute.get_absolute_url(), {"text": "More"}).text
    assert dispute.comments.count() == 1


def test_limits(club, game, dispute, monkeypatch):
    monkeypatch.setattr(disputing, "MAX_PHOTOS", 1)
    monkeypatch.setattr(disputing, "MAX_OPEN", 1)
    with pytest.raises(Rejected, match="photos at most"):
        disputing.comment(dispute, club.caller("player"), "", PHOTO)
    with pytest.raises(Rejected, match="open ones of yours"):
        disputing.open_dispute(game, club.caller("player"), "2", "Again")


def test_erasing_removes_what_they_said_and_what_names_them(club, game, dispute, django_capture_on_commit_callbacks):
    ada = Player.objects.get(name="Ada")
    ada.name = "Ada Lovelace"
    ada.save()
    for text in "LOVELACE is sure.", "Bo is adamant.":
        disputing.comment(dispute, club.caller("referee"), text)
    elsewhere = club.start(["Kim Lovelace", "Bo"])
    club.play(elsewhere, m.Slam("p1", []))
    other = disputing.open_dispute(elsewhere, club.caller(), "2", "Lovelace flipped one")
    disputing.comment(other, club.caller(), "As ada  lovelace saw")
    club.client("referee").post(reverse("ruling-edit", args=[game.uuid]), {"do": "void"})
    assert DraftRuling.objects.exists()
    photo = dispute.comments.exclude(photo="").get().photo

    with django_capture_on_commit_callbacks() as on_commit:
        erase(club.league, ada.pk)
    # The last empties SQLite's journal, which cannot be done inside a test's transaction.
    for callback in on_commit[:-1]:
        callback()
    dispute.refresh_from_db()
    assert (dispute.by, dispute.text, dispute.is_open) == ("Someone", "[erased]", True)
    assert set(dispute.comments.values_list("text", "photo")) == {("Bo is adamant.", ""), ("[erased]", "")}
    assert (elsewhere.disputes.get().text, other.comments.get().text) == ("Lovelace flipped one", "[erased]")
    assert not default_storage.exists(photo) and not DraftRuling.objects.exists()


def test_the_api_from_dispute_to_ruling(club, game):
    scorer, referee = club.api(), club.api("referee")

    def post(client, name, body, *args, **headers):
        return client.post(reverse(name, args=[game.uuid, *args]), body, "application/json", headers=headers)

    [slam] = scorer.get(reverse("api-steps", args=[game.uuid]), {"limit": 1}).json()["results"]
    opened = post(scorer, "api-disputes", {"step": slam["step"], "claim": "Brick is an 8"}).json()
    said = post(scorer, "api-dispute-comments", {"photo": b64encode(jpeg()).decode()}, opened["id"]).json()
    assert Image.open(BytesIO(b64decode(referee.get(said["photo"]).json()["photo"]))).size == (240, 160)
    assert post(scorer, "api-dispute-comments", {"photo": "AAAA"}, opened["id"]).json()["code"] == "bad_picture"
    assert referee.get(reverse("api-dispute-queue", args=["club"]), {"state": "open"}).json()["results"] == [opened]

    slam["move"]["flipped"][0]["attack"] = 8
    edits = {"version": 16, "edits": [{"edit": "change", "step": slam["step"], "move": slam["move"]}]}
    assert post(referee, "api-ruling-preview", edits).json()["winner_changes"] is True
    ruling = edits | {"reason": "The photo shows an 8", "settles": [opened["id"]]}
    first, again = (post(referee, "api-rulings", ruling, **{"Idempotency-Key": "k"}) for _ in range(2))
    assert (first.status_code, first.json()["version"], again.json()) == (201, 17, first.json())
    assert post(referee, "api-rulings", ruling, **{"Idempotency-Key": "other"}).status_code == 409
    assert post(referee, "api-ruling-preview", edits).status_code == 409
    [listed] = scorer.get(reverse("api-rulings", args=[game.uuid])).json()["results"]
    assert (listed["kind"], listed["dispute"], flags(game)) == ("amend", opened["id"], (False, 0))


def test_steps_are_paged_like_every_other_list(club, game):
    api, url = club.api(), reverse("api-steps", args=[game.uuid])
    first = api.get(url, {"start": 3, "limit": 10}).json()
    second = api.get(first["next"]).json()
    assert [each["number"] for each in first["results"] + second["results"]] == list(range(3, 16))
    assert (first["previous"], second["next"], second["version"]) == (None, None, 16)
    assert api.get(second["previous"]).json() == first
    assert api.get(url, {"cursor": "-1"}).status_code == 404
