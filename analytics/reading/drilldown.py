"""The games and moves that a figure is the sum of."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import OuterRef, Subquery

from analytics.facts.game import Observed, kap_identity, read_kap_key, read_observed
from analytics.facts.tally import KINDS, Part
from analytics.models import Counted
from analytics.pipeline.rollups import EVERYONE
from analytics.ratings.progress import Streaks
from analytics.reading.games import latest, within
from analytics.reading.kaps import kap_counts
from analytics.reading.league import Scope
from analytics.reading.measures import Measure
from games.store.log.models import Game, Status
from games.store.projector.reading import with_seats

GAMES_A_PAGE = 15
GAMES_SEARCHED = 200


class Selection(NamedTuple):
    """Which figure's games are wanted. `streak` is "current" or "longest"."""

    measure: Measure
    player: str = EVERYONE
    part: Part | None = None
    kap: str = ""
    streak: str = ""


class Instance(NamedTuple):
    """What one move adds to a figure. A game with only a result has move 0, which has no id."""

    move: int
    move_id: str
    player: str
    total: int
    sample: int


def drilldown(
    scope: Scope, wanted: Selection, before: UUID | None = None
) -> tuple[dict[Game, list[Instance]], UUID | None]:
    """A page of games, the latest first, and the game to go on from if there may be earlier ones."""
    if not scope.stats.readable:
        return {}, None
    games = latest(scope, wanted.player, before)
    if wanted.streak:
        games = games.filter(within(getattr(scope.stats.progress.streaks.get(wanted.player, Streaks()), wanted.streak)))
    columns = (Subquery(Counted.objects.filter(pk=OuterRef("game")).values(name)) for name in ("places", "facts"))
    rows = games.values_list("game", "game__uuid", *columns)[: GAMES_SEARCHED + 1]
    found: dict[int, list[Instance]] = {}
    last = more = None
    # One query, which is read no further than the page needs.
    for searched, (game, uuid, places, facts) in enumerate(rows.iterator(GAMES_A_PAGE + 1)):
        if len(found) == GAMES_A_PAGE or searched == GAMES_SEARCHED:
            more = last
            break
        if instances := list(_instances(scope, wanted, [player for player, _ in places], read_observed(facts))):
            found[game] = instances
        last = uuid
    # By key alone: given the league too, SQLite goes through all of its games.
    listed = with_seats(Game.with_staged.all()).in_bulk(found)
    # A game that has just been reopened may be hidden from the reader.
    return {listed[pk]: found[pk] for pk in found if pk in listed and listed[pk].status == Status.FINISHED}, more


def _instances(scope: Scope, wanted: Selection, players: Sequence[str], facts: Observed) -> Iterator[Instance]:
    measure, flipped = wanted.measure, set()
    # A game counts towards how often a Kap is played for those of its players who never flipped it, too.
    kinds = ("kap", "played") if measure.sample == "played" else (measure.kind,)
    for each in [each for each in facts.observations if each.kind in kinds]:
        player = players[each.seat]
        if wanted.player not in (EVERYONE, player) or player == scope.opponent:
            continue
        if scope.opponent and each.foe != each.seat and players[each.foe] != scope.opponent:
            continue
        if each.kind != measure.kind:
            counts = {measure.hits: 0, measure.sample: int(each.seat not in flipped)}
        elif each.kind == "kap" and kap_identity(*read_kap_key(each.kap)) == wanted.kap:
            counts = kap_counts(each.values, played=each.values[1])
            flipped |= {each.seat} if counts["games"] else set()
        elif each.kind != "kap" and each.is_in(measure.part or wanted.part):
            counts = dict(zip(KINDS[each.kind].fields, each.values, strict=True))
        else:
            continue
        if counts[measure.sample]:
            move_id = facts.move_ids[each.move - 1] if each.move else ""
            yield Instance(each.move, move_id, player, counts[measure.hits], counts[measure.sample])
