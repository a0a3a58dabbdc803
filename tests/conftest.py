import gc
import re

import pytest
from django.db import connection
from hypothesis import HealthCheck, settings

pytest_plugins = [
    "tests.support.cast",
    "tests.support.browser",
    "tests.support.other_browsers",
    "tests.support.installation",
    "tests.support.services",
    "tests.support.mail",
    "tests.support.reports",
]

SLOW_FIXTURES = {"browser", "other_browser", "installation", "postgresql", "redis_server"}
# Other processes, walks over every address, whole random histories, and the files that take longest.
SLOW_FILES = re.compile(
    r"/tests/(addresses|faults|released)/"
    r"|/test_(any_\w+|behind_a_proxy|changing_the_rules|demo|drilldown|formats|migration|schema|schemathesis)\.py"
    r"|/test_(links|live|plain_http|watch_links)\.py"
    r"|/test_(drop_outs|misreads|moving_in_parts|my_night|nights|ruling_forms|sheet_forms|whole_league)\.py"
    r"|/test_(append_only|caching|habits|inbox|layouts|pairing|phones|pipeline|player|playoffs|reports|review)\.py"
    r"|/test_(chances|posts|shares|syncing|two_organisers)\.py|/analytics/(test_pages|review/test_reading)\.py"
)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def drop_log_triggers():
    """Lets a test do what an operator with the database's password could."""
    from games.store.log import triggers

    triggers.remove()
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "DROP FUNCTION IF EXISTS entry_never_updated, entry_never_deleted, entry_never_truncated CASCADE"
            )


@pytest.fixture
def unguarded_log(db):
    drop_log_triggers()


@pytest.fixture(autouse=True)
def _flushable_log(request):
    """The triggers would refuse the flush that follows a transactional test. The flush itself puts them back."""
    marker = request.node.get_closest_marker("django_db")
    transactional = {"transactional_db", "live_server"} & set(request.fixturenames)
    if not transactional and not (marker and marker.kwargs.get("transaction")):
        yield
        return
    request.getfixturevalue("transactional_db")
    yield
    drop_log_triggers()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames) or SLOW_FILES.search(item.path.as_posix()):
            item.add_marker(pytest.mark.slow)
        if {"browser", "other_browser"} & set(item.fixturenames):
            item.add_marker(pytest.mark.browser)
        elif {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker(pytest.mark.database)


def pytest_collection_finish(session):
    """The garbage collector would go over every module and collected test again and again."""
    if hasattr(session.config, "workerinput"):  # benchmarks run without xdist, and keep Python's own settings
        gc.freeze()
        gc.set_threshold(20_000)
