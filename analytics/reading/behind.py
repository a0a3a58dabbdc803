"""The games and moves that a figure is the sum of."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import OuterRef, Subquery
from django.http import Http404

from analytics.facts.game import kap_identity, read_kap_key, read_observed
from analytics.facts.tally import KINDS, Observation, Part
from analytics.models import Counted
from analytics.pipeline.rollups import EVERYONE
from analytics.ratings.progress import Streaks
from analytics.reading.games import latest, within
from analytics.reading.insights import part_named
from analytics.reading.kaps import kap_counts
from analytics.reading.league import Scope
from analytics.reading.measures import Measure
from games.store.log.models import Game, Status
from games.store.projector.reading import with_seats

GAMES_A_PAGE = 15
GAMES_SEARCHED = 200


class Asked(NamedTuple):
    """Which figure's games are wanted."""

    measure: Measure
    player: str = EVERYONE
    part: Part | None = None
    kap: str = ""
    streak: str = ""  # "current" or "longest"


def asked_for(scope: Scope, measure: Measure, player: UUID | None, part: str, kap: str) -> Asked:
    named = part_named(measure, part)
    if part and not named:
        raise Http404("That measure has no such part.")
    return Asked(measure, scope.stats.person(player), named, kap)


class Instance(NamedTuple):
    move: int
    player: str
    total: int
    sample: int
    move_id: str = ""


class Behind(NamedTuple):
    """`more` is the game to go on from, if there may be earlier ones."""

    games: dict[int, list[Instance]]
    more: UUID | None


def behind(scope: Scope, asked: Asked, before: UUID | None = None) -> Behind:
    """One query, which is read no further than the page needs."""
    if not scope.stats.readable:
        return Behind({}, None)
    counted = Counted.objects.filter(pk=OuterRef("game"))
    places, facts = (Subquery(counted.values(column)) for column in ("places", "facts"))
    games = latest(scope, asked.player, before)
    if asked.streak:
        games = games.filter(within(getattr(scope.stats.progress.streaks.get(asked.player, Streaks()), asked.streak)))
    rows = games.values_list("game", "game__uuid", places, facts)[: GAMES_SEARCHED + 1]
    found: dict[int, list[Instance]] = {}
    last = None
    for searched, (game, uuid, seats, told) in enumerate(rows.iterator(GAMES_A_PAGE + 1)):
        if len(found) == GAMES_A_PAGE or searched == GAMES_SEARCHED:
            return Behind(found, last)
        facts = read_observed(told)
        if instances := _instances(scope, asked, [player for player, _ in seats], facts.observations):
            found[game] = [
                each._replace(move_id=facts.move_ids[each.move - 1]) if each.move else each for each in instances
            ]
        last = uuid
    return Behind(found, None)


def still_finished(found: Behind) -> dict[int, Game]:
    """A game that has just been reopened may be hidden from the reader."""
    # By key alone: given the league too, SQLite goes through all of its games.
    games = with_seats(Game.with_staged.filter(pk__in=found.games))
    return {game.pk: game for game in games if game.status == Status.FINISHED}


def _instances(scope: Scope, asked: Asked, players: Sequence[str], seen: Sequence[Observation]) -> list[Instance]:
    measure, found = asked.measure, []
    observations = [each for each in seen if each.kind == measure.kind]
    if measure.sample == "played":  # a game counts for those of its players who never flipped the Kap, too
        flipped = {
            each.seat for each in observations if each.values[1] and kap_identity(*read_kap_key(each.kap)) == asked.kap
        }
        found = [
            Instance(each.move, players[each.seat], 0, 1)
            for each in seen
            if each.kind == "played"
            and each.seat not in flipped
            and players[each.seat] != scope.opponent
            and asked.player in (EVERYONE, players[each.seat])
        ]
    for each in observations:
        player = players[each.seat]
        if asked.player not in (EVERYONE, player) or player == scope.opponent:
            continue
        if scope.opponent and each.foe != each.seat and players[each.foe] != scope.opponent:
            continue
        if each.kind == "kap":
            if kap_identity(*read_kap_key(each.kap)) != asked.kap:
                continue
            counts = kap_counts(each.values, played=each.values[1])
        elif each.is_in(measure.part or asked.part):
            counts = dict(zip(KINDS[each.kind].fields, each.values, strict=True))
        else:
            continue
        if counts[measure.sample]:
            found.append(Instance(each.move, player, counts[measure.hits], counts[measure.sample]))
    return sorted(found, key=lambda each: each.move)
