"""What a full hall costs the server: 128 phones, each asking every three seconds whether My night has changed."""

import time
from functools import partial

from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.nights.models import Attendance
from games.seasons.counting import count_season
from games.seasons.models import MAX_ENTRANTS
from slamopolis.mynight import views
from tests.games.nights.evening import Evening
from tests.games.seasons.organiser import Organiser
from tests.support.jobs import run_jobs
from tests.support.passes import Phone

EVERY = 3  # seconds
ROUNDS = views.ADMITTED_FOR // EVERY


def test_a_hall_of_phones(club, monkeypatch):
    monkeypatch.setattr(views, "monotonic", lambda: 0)
    names = [f"Player {number}" for number in range(MAX_ENTRANTS)]
    night = Evening(Organiser(club), "swiss", names, tables=32, minutes=20)
    on = night.night
    Attendance.objects.bulk_create(
        Attendance(night=on, player=each, here=True, by_pass=False) for each in club.league.players.all()
    )
    night.next()
    night.next()
    for pair in list(night.seating().values())[:8]:
        night.finish(pair[0])
    run_jobs(count_season)
    phones = [Phone(club, name) for name in names]
    polls = [(each.browser, each.url("my-night-version")) for each in phones]
    polls = [(browser, url, {"If-None-Match": browser.get(url)["ETag"]}) for browser, url in polls]

    def measure(what, asks):
        with CaptureQueriesContext(connection) as queries:
            asks[0]()
            count = len(queries)
        start = time.process_time()
        statuses = {ask().status_code for ask in asks}
        each = (time.process_time() - start) / len(asks)
        print(f"\n{what}: {statuses}, {count} queries, {1000 * each:.1f} ms of CPU")
        return each

    asks = [partial(browser.get, url, headers=tag) for browser, url, tag in polls]
    measure("the least that any request costs", [partial(phones[0].browser.get, "/healthz")] * 100)
    each = measure("unchanged", asks * ROUNDS)
    views._admitted.clear()
    checked = measure("unchanged, with the pass checked again", asks)
    each = (each * ROUNDS + checked) / (ROUNDS + 1)
    print(f"{len(phones)} phones: {100 * each * len(phones) / EVERY:.0f}% of a core")
    measure("the page", [lambda phone=phone: phone.browser.get(phone.url()) for phone in phones[::8]])
