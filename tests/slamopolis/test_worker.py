"""A real worker, whose Redis is a socket on loopback that fails."""

import socket

import pytest

from games.common.models import Job
from games.store.log import repository
from games.store.log.models import Game
from games.venue import clocks
from games.venue.models import Clock
from tests.support.club_server import share_database
from tests.support.installation import eventually


@pytest.mark.parametrize(("listens", "fault"), [(True, "Timeout"), (False, "refused")])
def test_time_is_called_and_the_fault_logged_when_redis_hangs_or_refuses(
    transactional_db, club, installation, listens, fault
):
    game = club.start()
    with socket.socket() as redis:
        redis.bind(("127.0.0.1", 0))
        if listens:
            redis.listen()
        installation.env["REDIS_URL"] = f"redis://127.0.0.1:{redis.getsockname()[1]}/0"
        share_database(installation)
        installation.spawn("worker")
        eventually(lambda: Job.objects.exists())  # it has started, and has work to send to the broker
        clocks.set_to(game, club.caller(), 1)
        Clock.objects.update(seconds_left=0.5)
        clocks.run(game, club.caller(), True)
        eventually(lambda: Game.objects.get().version == 2)
        assert repository.entries(Game.objects.get(), 2)[0].actor.kind == "clock"
        eventually(lambda: "wake_a_worker failed" in installation.output)
        assert fault in installation.output
