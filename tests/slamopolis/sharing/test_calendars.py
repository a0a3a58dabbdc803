from datetime import UTC, date, datetime, time, timedelta

import pytest
from django.test import Client
from icalendar import Calendar

from games.leagues.models import League
from games.leagues.sections import Unloadable
from games.seasons import drawing
from slamopolis.sharing import times
from tests.slamopolis.sharing.support import change, share

SOON = datetime.now(UTC).date() + timedelta(10)
TIMES = "/api/v1/leagues/club/night-times/"


def events(path):
    answer = Client().get(path)
    assert answer["Content-Type"] == "text/calendar; charset=utf-8"
    found = Calendar.from_ical(answer.content).events
    assert len({str(each["uid"]) for each in found}) == len(found)
    return {str(each["uid"]): each for each in found}


def starts(path):
    return {uid: each.start for uid, each in events(path).items()}


def summaries(path):
    return [str(each["summary"]) for each in events(path).values()]


@pytest.mark.parametrize("kind", ["calendar", "player_calendar"])
def test_a_moved_round_moves_and_is_not_doubled_even_when_drawn_again(club, organiser, kind):
    season = organiser.schedule("round_robin", 4, starts_on=SOON)
    path = share(club, kind, organiser.id("Ada"))["path"]
    before = starts(path)
    assert list(before.values()) == [SOON + timedelta(days) for days in (0, 7, 14)]
    drawing.move_night(season, organiser.caller, 2, SOON + timedelta(20))
    assert starts(path) == before | {list(before)[1]: SOON + timedelta(20)}
    drawing.take_back(season, organiser.caller, 1)
    assert starts(path) == {}
    organiser.draw()
    assert starts(path) == before


def test_a_players_calendar_has_the_games_that_they_are_to_play(club, organiser):
    organiser.schedule("knockout", ["Ada Lovelace", "Bo", "Cy"], starts_on=SOON)
    ada, bo, cy = (share(club, "player_calendar", organiser.id(name))["path"] for name in ("Ada Lovelace", "Bo", "Cy"))
    assert summaries(ada) == ["Ada L. has a bye (Spring: Semi-finals)", "Ada L. v a winner to come (Spring: Final)"]
    organiser.record(Bo=9, Cy=1)
    assert summaries(bo) == ["Bo v Cy (Spring: Semi-finals)", "Ada L. v Bo (Spring: Final)"]
    assert summaries(cy) == ["Bo v Cy (Spring: Semi-finals)"]
    organiser.withdraw("Bo")
    assert summaries(bo) == ["Bo v Cy (Spring: Semi-finals)"]
    organiser.end()
    assert summaries(ada) == []


def test_times_are_by_the_leagues_clock_and_a_night_may_have_its_own(club, organiser):
    change(club.league, time_zone="Europe/London")
    year, api = SOON.year + 1, club.api("organiser")
    season = organiser.schedule("round_robin", 4, starts_on=date(year, 1, 10), rounds_per_night=2)
    drawing.move_night(season, organiser.caller, 3, date(year, 7, 1))
    path = share(club, "calendar")["path"]
    all_day = starts(path)
    for ends in ("19:00:00", "20:00:00"):
        api.post(TIMES, {"starts": "18:00:00", "ends": ends, "place": "The hall"}, "application/json")
    assert [(each.start.time(), each.end.time(), each["location"]) for each in events(path).values()] == [
        (time(start), time(end), "The hall") for start, end in ((18, 19), (19, 20), (17, 19))
    ]
    form = {"starts": "10:00", "ends": "12:00", "day": f"{year}-07-01"}
    assert club.client("organiser").post("/leagues/club/manage/share/times/", form).status_code == 302
    assert list(starts(path).values())[2] == datetime(year, 7, 1, 9, tzinfo=UTC)
    assert (
        api.post(TIMES, {"starts": "18:00:00", "ends": "17:00:00"}, "application/json").json()["code"]
        == "ends_too_soon"
    )

    elsewhere, exported = League.objects.get(slug="elsewhere"), times.SECTION.dump(club.league, None)
    for _ in range(2):
        times.SECTION.prepare(elsewhere, exported, None)()
    assert times.SECTION.dump(elsewhere, None) == exported and len(exported) == 2
    with pytest.raises(Unloadable):
        times.SECTION.prepare(elsewhere, [times.NightTimeGiven(time(2), time(1))], None)()

    for each in api.get(TIMES).json():
        api.delete(f"{TIMES}{each['id']}/")
    assert starts(path) == all_day


def test_names_stay_text(club, organiser):
    change(club.league, public=True, full_names=True, name="Club\r\nBEGIN:VEVENT")
    organiser.schedule("round_robin", ["a;b,c\\d", "<a href=x>y"], starts_on=SOON, name="x\u2028END:VEVENT")
    [event] = events("/leagues/club/fixtures.ics").values()
    assert event["summary"] == "x END:VEVENT: Round 1"
    club_name, table = str(event["description"]).split("\n")
    assert (club_name, set(table.split(" v "))) == ("Club BEGIN:VEVENT", {"a;b,c\\d", "＜a href=x＞y"})
