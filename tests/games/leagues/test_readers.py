"""What a visitor is given in place of a name. `tests/addresses/test_visitors.py` crawls for any that slip by."""

import pytest
from django.db import transaction
from django.db.models import F
from django.test import Client

from analytics.pipeline.work import catch_up
from games.engine.bots.simulate import simulate
from games.engine.log.logfile import verify_log
from games.engine.log.receipt import check_extends, read_receipt
from games.engine.rules.moves import Penalty
from games.engine.rules.record import play_through, read_record
from games.leagues.fields import HiddenFromWriter
from games.leagues.models import Player
from games.leagues.readers import as_visitor
from games.people import players
from games.people.leagues import change_league
from games.store.log.models import Seal
from games.store.projector.models import Seat
from games.store.service import rulings
from replays.receipts import signing_off
from tests.support.names import SURNAME, with_surnames
from tests.support.passes import card_of

PLAYERS = "/api/v1/leagues/club/players/"


@pytest.fixture
def game(club):
    club.league = change_league(club.league, public=True)
    game = club.store(with_surnames(simulate(1, tube_size=20)))
    rulings.override(game, club.request(game, "referee"), Penalty(game.player_ids[0], 1), f"{SURNAME} blew on it")
    return game


def names(client, **query):
    return [each["name"] for each in client.get(PLAYERS, query).json()["results"]]


def test_who_sees_full_names(club, game):
    short, full = ["Ada Q.", "Bo Q."], [f"Ada {SURNAME}", f"Bo {SURNAME}"]
    holder = Client(headers={"Authorization": f"Token {card_of(club, game.seats.first().player).secret}"})
    assert names(Client()) == names(club.client("outsider")) == short
    assert names(club.client("player")) == names(club.api("player")) == names(holder) == full

    settings = "/api/v1/leagues/club/"
    assert club.api("referee").patch(settings, {"full_names": True}, "application/json").status_code == 403
    assert club.api("organiser").patch(settings, {"full_names": True}, "application/json").json()["full_names"]
    assert names(Client()) == full
    assert len(verify_log(Client().get(f"/api/v1/games/{game.uuid}/log/").content).texts) == 5
    assert SURNAME in Client().get(f"/games/{game.uuid}/live/state/").text


def test_the_big_screen_has_short_names_whoever_drives_it(club, game):
    club.start([f"Ada {SURNAME}", "Cy"])
    page = club.client("organiser").get("/leagues/club/scoreboard/").text
    assert "Ada Q." in page
    assert SURNAME not in page
    assert SURNAME in club.api().get("/api/v1/leagues/club/scoreboard/").text


def test_no_cache_outlasts_a_change_of_mind(club, game):
    def pages():
        return [Client().get(path).text for path in ("/leagues/club/statistics/", "/api/v1/leagues/club/statistics/")]

    change_league(club.league, full_names=True)
    catch_up(club.league)
    assert all(SURNAME in page for page in pages())
    change_league(club.league, full_names=False)
    assert all("Ada Q." in page and SURNAME not in page for page in pages())
    players.change_player(club.league, game.seats.first().player_id, short_name="Ace")
    assert all("Ace" in page and "Ada Q." not in page for page in pages())


def test_a_search_confirms_no_surname(club, game):
    for guess in (SURNAME, f"Ada {SURNAME}", "Ada Qu"):
        assert names(Client(), search=guess) == []
        assert "Ada Q." not in Client().get("/leagues/club/players/", {"q": guess}).text
    assert names(Client(), search="ada q") == ["Ada Q."]
    assert len(names(club.api(), search=SURNAME)) == 2


def test_the_order_tells_nothing_of_surnames(club, game):
    for name in ("Cy Lz", "Cy Lm", "Cy La"):
        players.add_player(club.league, name)
    assert names(Client(), search="cy") == ["Cy L.", "Cy L. (2)", "Cy L. (3)"]


def test_every_kind_of_query_reads_the_short_name(club, game):
    with as_visitor(club.league):
        seats = Seat.objects.filter(game=game)
        assert seats.select_related("player").first().name == "Ada Q."
        assert seats.values_list("player__name", flat=True).first() == "Ada Q."
        assert seats.annotate(who=F("player__name")).first().who == "Ada Q."
        assert Player.objects.only("name").order_by("name").first().name == "Ada Q."
        assert not seats.filter(player__in=Player.objects.filter(name__contains=SURNAME))
        assert set(Player.objects.values_list("key", "email")) == {("", "")}


def test_what_was_read_as_a_visitor_cannot_be_written(club, game):
    whole = club.league.players.first()
    with as_visitor(club.league):
        shortened = club.league.players.first()
        with pytest.raises(HiddenFromWriter), transaction.atomic():
            whole.save()
        with pytest.raises(HiddenFromWriter):
            Seal.over(shortened.name)
        game.save()
    with pytest.raises(HiddenFromWriter), transaction.atomic():
        shortened.save()
    game.refresh_from_db()
    assert SURNAME.lower() in game.player_ids[0]


def test_a_visitors_record_log_and_receipt_verify(club, game):
    sign_off = signing_off.confirm_by_link(
        signing_off.find_link(signing_off.issue_link(game, club.caller(), 0)), game.version
    )
    api, visitor = f"/api/v1/games/{game.uuid}/", Client()
    record = read_record(visitor.get(f"{api}record/").content)
    assert (record.ids, record.names) == (["p1", "p2"], ["Ada Q.", "Bo Q."])
    assert play_through(record).circles == [seat.circle for seat in game.seats.all()]

    file = visitor.get(f"{api}log/").content
    log = verify_log(file)
    assert (log.hashes[-1], log.texts) == (game.head, {})
    assert not any(seal.salt.encode() in file for seal in game.seals.all())
    check_extends(read_receipt(sign_off.receipt.encode()), log.entries, log.hashes)

    audit = visitor.get(f"{api}audit/").text
    assert audit == club.api().get(f"{api}audit/").text
    assert "(for members only)" in visitor.get(f"{api}entries/?limit=200").text
    assert "Only members can read the reason." in visitor.get(f"/games/{game.uuid}/disputes/").text


def test_search_engines_are_asked_to_stay_away_until_the_organiser_says(club, game):
    paths = ["/leagues/club/", game.get_absolute_url(), PLAYERS, "/api/v1/leagues/club/tables/games.csv"]
    assert {Client().get(path)["X-Robots-Tag"] for path in paths} == {"noindex, nofollow"}
    change_league(club.league, search_engines=True)
    assert not any(Client().get(path).has_header("X-Robots-Tag") for path in paths)
    change_league(club.league, public=False)
    assert all(club.client("player").get(path).has_header("X-Robots-Tag") for path in paths)
