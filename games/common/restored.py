"""A restored backup may be a copy beside the real site, so it posts and mails nothing until its owner says so."""

from datetime import UTC, datetime

from django.conf import settings

FILE = "restored"  # in the data folder, where `slamopolis restore` leaves it


def at() -> datetime | None:
    """None unless the site is keeping quiet."""
    try:
        return datetime.fromtimestamp((settings.DATA_DIR / FILE).stat().st_mtime, UTC)
    except FileNotFoundError:
        return None


def forget() -> None:
    (settings.DATA_DIR / FILE).unlink(missing_ok=True)
