"""A simulated laptop, whose date and uptime the tests set."""

import time
from random import Random
from types import SimpleNamespace

import pytest
from django.db import connection

from games.common import steady

HOUR = 3600


@pytest.fixture
def laptop(settings, tmp_path, monkeypatch):
    laptop = SimpleNamespace(date=1.8e9, uptime=500.0, boot="first")
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(steady, "connection", SimpleNamespace(vendor="sqlite"))
    monkeypatch.setattr(steady, "time", SimpleNamespace(time=lambda: laptop.date))
    monkeypatch.setattr(steady, "_uptime", lambda: laptop.uptime)
    monkeypatch.setattr(steady, "_boot", lambda: laptop.boot)
    steady._saved.cache_clear()
    yield laptop
    steady._saved.cache_clear()


@pytest.mark.parametrize("seed", range(10))
def test_it_counts_real_time_through_corrections_new_processes_and_reboots(laptop, seed):
    rng, expected = Random(seed), steady.now()
    for turn in range(40):
        seconds = rng.uniform(0, 900)
        expected, laptop.date, laptop.uptime = expected + seconds, laptop.date + seconds, laptop.uptime + seconds
        if rng.random() < 0.2:
            laptop.boot, laptop.uptime = f"boot {turn}", rng.uniform(0, seconds)
            steady._saved.cache_clear()
        else:
            laptop.date += rng.choice([-HOUR, 0, HOUR])
            if rng.random() < 0.5:
                steady._saved.cache_clear()
        assert steady.now() == pytest.approx(expected, abs=0.01, rel=0)


def test_it_goes_on_when_its_file_is_damaged_or_cannot_be_written(laptop, settings, tmp_path):
    (tmp_path / steady.FILE).write_text("{")
    assert steady.now() == laptop.date
    settings.DATA_DIR, before = tmp_path / "gone", laptop.date
    laptop.date += HOUR
    assert steady.now() == before


@pytest.mark.parametrize("correction", [-HOUR, HOUR])
def test_on_the_real_computer_and_database_a_correction_does_not_move_it(db, monkeypatch, correction):
    before, date = steady.now(), time.time
    with monkeypatch.context() as corrected:
        corrected.setattr(time, "time", lambda: date() + correction)
        assert 0 <= steady.now() - before < HOUR / 2, connection.vendor
    assert 0 <= steady.now() - before < HOUR / 2
