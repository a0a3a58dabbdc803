"""A league as the four sheets, in the form in which they import."""

from collections.abc import Callable, Iterator

from games.catalogue.models import TubeKap
from games.common.downloads import Cell, Rows
from games.leagues.models import League
from games.store.log.models import Status
from games.store.projector.models import Seat


def _results(league: League) -> Iterator[list[Cell]]:
    names = {player.id: player.person.name for player in league.players.select_related("merged_into")}
    seats = Seat.objects.filter(game__league=league, game__status=Status.FINISHED)
    rows = seats.order_by("game__played_at", "game_id", "position").values_list(
        "game__uuid", "game__played_at", "player", "circle", "rank"
    )
    for game, played_at, player, circle, rank in rows.iterator():
        yield [str(game), played_at.astimezone(league.zone).date(), names[player], circle, rank]


def _kaps(league: League) -> Rows:
    return league.kaps.order_by("folded").values_list("name", "attack", "defense", "kind", "statement")


def _tubes(league: League) -> Rows:
    lines = TubeKap.objects.filter(tube__player__league=league).select_related("tube__player__merged_into", "kap")
    ordered = lines.order_by("tube__player__name", "tube__name", "kap__folded").iterator()
    return ([line.tube.player.person.name, line.tube.name, line.kap.name, line.count] for line in ordered)


def _roster(league: League) -> Rows:
    return league.players.filter(merged_into=None, erased=False).order_by("name").values_list("name", "email")


# By the slugs of `headers.KINDS`, whose columns these rows have. The roster has e-mail addresses: organisers only.
ROWS: dict[str, Callable[[League], Rows]] = {"results": _results, "kaps": _kaps, "tubes": _tubes, "roster": _roster}
