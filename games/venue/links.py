"""A game's scoring links and, where no game is given, a league's watch links."""

from django.urls import reverse

from games.access import grants
from games.access.models import Grant, Grants, Scope
from games.engine.rejections import Rejected
from games.leagues.models import League
from games.leagues.roles import Role
from games.store.log.models import Game
from games.store.service.callers import Caller, require_open

USUAL_HOURS = 12
MAX_HOURS = 30 * 24
MAX_LINKS = 100


def links_to(league: League, game: Game | None) -> Grants:
    return game.grants.scoring_links() if game else league.grants.of(Scope.WATCH_LINK)


def issue(
    league: League, game: Game | None, caller: Caller, label: str = "", hours: int = USUAL_HOURS
) -> tuple[Grant, str]:
    """The link, and its path for `absolute_url`."""
    require_open(league)
    scope, role = (Scope.SCORING_LINK, Role.SCOREKEEPER) if game else (Scope.WATCH_LINK, Role.VISITOR)
    if not game:  # no log cites a watch link, so those that no longer work make room
        links_to(league, game).working(False).delete()
    if links_to(league, game).count() >= MAX_LINKS:
        raise Rejected("too_many_links", f"There are {MAX_LINKS} {scope.label.lower()}s already, the limit.")
    link = Grant(scope=scope, league=league, game=game, role=role, label=label, expires_at=grants.in_hours(hours))
    secret = grants.issue(link, caller, Role.ORGANISER)
    return link, reverse("scoring-link" if game else "watch-link", args=[secret])
