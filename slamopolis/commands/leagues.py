"""The LEAGUE argument that several commands take."""

from games.leagues.models import League
from slamopolis import database
from slamopolis.commands.support import BadInput


def league_named(slug: str) -> League:
    database.prepare()
    if league := League.objects.filter(slug=slug).first():
        return league
    known = ", ".join(League.objects.order_by("slug").values_list("slug", flat=True)[:20]) or "none yet"
    raise BadInput(f"There is no league {slug!r}. The leagues here: {known}.")
