from games.common import outbox, steady


def run_jobs(kind):
    """Does a worker's part, for those jobs of one kind that are due."""
    while outbox.run_next(kind.jobs, steal=True):
        pass


def skip_ahead(monkeypatch, seconds):
    later = steady.now() + seconds
    monkeypatch.setattr(steady, "now", lambda: later)
