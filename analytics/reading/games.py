"""Finds counted games: the latest within the filters, the best, and those that a figure is the sum of."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.http import Http404

from analytics.facts.game import GameFacts, kap_identity, outcome, read_facts, read_kap_key
from analytics.facts.tally import KINDS, Part
from analytics.models import RECORDS, Appearance, Counted, RatedGame
from analytics.pipeline.rollups import EVERYONE
from analytics.ratings.ladder import Ladder
from analytics.ratings.progress import Streak, Streaks
from analytics.reading.kaps import kap_counts
from analytics.reading.league import Scope
from analytics.reading.measures import FORM_GAMES, Measure
from games.store.log.models import Game, Status
from games.store.projector.reading import with_seats


def at_tables(rows: QuerySet[Any], scope: Scope) -> QuerySet[Any]:
    """Narrows rows of games to the scope's table size and opponent."""
    if scope.size:
        rows = rows.filter(size=scope.size)
    if scope.opponent:
        rows = rows.filter(Exists(Appearance.objects.filter(game=OuterRef("game"), player=scope.opponent)))
    return rows


def latest(scope: Scope, player: str, before: UUID | None = None) -> QuerySet[Any]:
    """Rows that each have a `game`."""
    rows: QuerySet[Any] = Counted.objects.filter(league=scope.stats.league)
    if player and player == scope.opponent:
        return rows.none()
    if anchor := player or scope.opponent:
        rows = Appearance.objects.filter(player=anchor)
    if before:
        if not (last := scope.stats.league.games.filter(uuid=before).first()):
            raise Http404("That page of the list does not exist.")
        rows = rows.filter(Q(played_at__lt=last.played_at) | Q(game__lt=last.pk), played_at__lte=last.played_at)
    return at_tables(rows.filter(scope.at_times()), scope).order_by("-played_at", "-game_id")


def within(streak: Streak) -> Q:
    """From its first game to its last, in playing order."""
    first, last = (
        Subquery(Counted.objects.filter(pk=game).values("played_at")) for game in (streak.first, streak.last)
    )
    starts = Q(played_at__gt=first) | Q(game__gte=streak.first)
    ends = Q(played_at__lt=last) | Q(game__lte=streak.last)
    return Q(starts, ends, played_at__gte=first, played_at__lte=last)


class FormGame(NamedTuple):
    game: UUID
    day: date
    outcome: str
    opponents: list[str]
    change: float | None


def form(scope: Scope, player: str) -> list[FormGame]:
    """The latest last."""
    games = list(latest(scope, player).values_list("game", flat=True)[:FORM_GAMES])
    ratings = dict(RatedGame.objects.filter(pk__in=games).values_list("game", "ratings"))
    rows = Counted.objects.filter(pk__in=games).order_by("played_at", "game_id")
    found = []
    for game, uuid, day, places in rows.values_list("game", "game__uuid", "day", "places"):
        seats = [seat for seat, (each, _) in enumerate(places) if each == player]
        for seat in seats[:1]:
            word = ("Win", "Draw", "Loss")[outcome([rank for _, rank in places], seat).index(1)]
            change = next((after - before for before, after in ratings.get(game, [])[seat:]), None)
            found.append(
                FormGame(uuid, day, word, [scope.stats.name(each) for each, _ in places if each != player], change)
            )
    return found


LARGEST_TABLE = 4


class Best(NamedTuple):
    """Several `players` may share a record in one game."""

    record: str
    value: int
    players: list[str]
    game: Game
    day: date
    move: int | None

    @property
    def move_id(self) -> str | None:
        if not self.move:
            return None
        stored = Counted.objects.filter(pk=self.game.pk).values_list("facts", flat=True)
        return next((id for facts in stored for id in read_facts(facts).move_ids[self.move - 1 :]), None)


def _plays_little(player: str, ladder: Ladder) -> bool:
    """Whether their games are so small a share of the league's that reading them all is the shorter way to a record."""
    return ladder.skill(player).games ** 2 < 2 * ladder.games


def best(scope: Scope, record: str, player: str = EVERYONE) -> Best | None:
    if not scope.stats.readable:
        return None
    # The database walks down an index from the best game, and stops at a match. The league's index has the time. A
    # player's games are narrowed by `day`, or it would read them in order of time instead.
    when = scope.on_days() if player else scope.at_times()
    whose = Q(player=player) if player else Q(league=scope.stats.league)
    if scope.opponent and not player and _plays_little(scope.opponent, scope.stats.progress.ladder):
        whose = Q(game__in=Appearance.objects.filter(player=scope.opponent).values("game"))
    rows = at_tables(Appearance.objects.filter(whose, when, **{f"{record}__gt": 0}), scope)
    if scope.opponent and record != "moves":  # a game's length is not its winner's doing
        rows = rows.exclude(player=scope.opponent)
    top = list(rows.select_related("game").order_by(f"-{record}", "played_at", "game_id")[:LARGEST_TABLE])
    if not top:
        return None
    value, game = getattr(top[0], record), top[0].game
    equals = {
        row.player: getattr(row, f"{record}_move", 0)
        for row in top
        if (getattr(row, record), row.game) == (value, game)
    }
    move = min(equals.values())
    return Best(record, value, [each for each in equals if equals[each] == move], game, top[0].day, move or None)


def records(scope: Scope) -> list[Best]:
    return [found for record in RECORDS if (found := best(scope, record))]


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
        if instances := list(_instances(scope, wanted, [player for player, _ in places], read_facts(facts))):
            found[game] = instances
        last = uuid
    # By key alone: given the league too, SQLite goes through all of its games.
    listed = with_seats(Game.with_staged.all()).in_bulk(found)
    # A game that has just been reopened may be hidden from the reader.
    return {listed[pk]: found[pk] for pk in found if pk in listed and listed[pk].status == Status.FINISHED}, more


def _instances(scope: Scope, wanted: Selection, players: Sequence[str], facts: GameFacts) -> Iterator[Instance]:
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
