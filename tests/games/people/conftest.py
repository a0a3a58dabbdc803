import pytest

from games.store.projector.signals import league_changed


@pytest.fixture
def listen():
    """Gives a list that grows by `note(league)` each time that a league is announced as changed."""
    heard, notes = [], []

    def hear(league, **_):
        heard.extend(note(league) for note in notes)

    league_changed.connect(hear)
    yield lambda note: notes.append(note) or heard
    league_changed.disconnect(hear)
