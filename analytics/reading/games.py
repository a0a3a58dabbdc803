"""Single games within the filters: the latest, the records, and those behind a figure. Each walks an index."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404

from analytics.facts.kinds import KINDS, Part
from analytics.facts.observing import kap_identity, outcome, read_kap_key
from analytics.facts.story import read_story
from analytics.facts.tally import Observation
from analytics.models import RECORDS, Appearance, Counted, RatedGame
from analytics.pipeline.cells import EVERYONE
from analytics.reading.books import Scope
from analytics.reading.insights import part_named
from analytics.reading.kaps import kap_counts
from analytics.reading.measures import FORM_GAMES, Measure
from games.log.models import Game, Status
from games.projector.reading import with_seats

GAMES_A_PAGE = 25
GAMES_SEARCHED = 200


def _narrowed(rows: QuerySet[Any], scope: Scope) -> QuerySet[Any]:
    if scope.size:
        rows = rows.filter(size=scope.size)
    if scope.opponent:
        rows = rows.filter(Exists(Appearance.objects.filter(game=OuterRef("game"), player=scope.opponent)))
    return rows


def latest(scope: Scope, player: str, most: int, before: UUID | None = None) -> list[int]:
    rows: QuerySet[Any] = Counted.objects.filter(league=scope.books.league)
    if player and player == scope.opponent:
        return []
    if anchor := player or scope.opponent:
        rows = Appearance.objects.filter(player=anchor)
    if before:
        if not (last := scope.books.league.games.filter(uuid=before).first()):
            raise Http404("That page of the list does not exist.")
        rows = rows.filter(Q(played_at__lt=last.played_at) | Q(game__lt=last.pk), played_at__lte=last.played_at)
    rows = _narrowed(rows.filter(scope.at_times()), scope).order_by("-played_at", "-game_id")
    return list(rows.values_list("game", flat=True)[:most])


class FormGame(NamedTuple):
    game: UUID
    day: date
    outcome: str
    opponents: list[str]
    change: float | None


def form(scope: Scope, player: str) -> list[FormGame]:
    """The latest last."""
    games = latest(scope, player, FORM_GAMES)
    ratings = dict(RatedGame.objects.filter(pk__in=games).values_list("game", "ratings"))
    rows = Counted.objects.filter(pk__in=games).order_by("played_at", "game_id")
    found = []
    for game, uuid, day, places in rows.values_list("game", "game__uuid", "day", "places"):
        seats = [seat for seat, (each, _) in enumerate(places) if each == player]
        for seat in seats[:1]:
            word = ("Win", "Draw", "Loss")[outcome([rank for _, rank in places], seat).index(1)]
            change = next((after - before for before, after in ratings.get(game, [])[seat:]), None)
            found.append(
                FormGame(uuid, day, word, [scope.books.name(each) for each, _ in places if each != player], change)
            )
    return found


class Best(NamedTuple):
    record: str
    value: int
    player: str
    game: UUID
    day: date
    move: int | None


def best(scope: Scope, record: str, winner: str = EVERYONE) -> Best | None:
    # Narrowed by `day`, which has no index, so that the database walks down from the best game and stops at a match.
    whose = Q(winner=winner) if winner else Q(league=scope.books.league)
    rows = _narrowed(Counted.objects.filter(whose, scope.on_days(), **{f"{record}__gt": 0}), scope)
    columns = (record, "haul_player" if record == "haul" else "winner", "game__uuid", "day")
    move = [f"{record}_move"] if record in ("comeback", "haul") else []
    for value, player, game, day, *at in rows.order_by(f"-{record}", "played_at", "game_id").values_list(
        *columns, *move
    )[:1]:
        return Best(record, value, player, game, day, at[0] if at else None)
    return None


def records(scope: Scope) -> list[Best]:
    return [found for record in RECORDS if (found := best(scope, record))]


class Asked(NamedTuple):
    """Which figure's games are wanted."""

    measure: Measure
    player: str = EVERYONE
    part: Part | None = None
    kap: str = ""


def asked_for(scope: Scope, measure: Measure, player: UUID | None, part: str, kap: str) -> Asked:
    named = part_named(measure, part)
    if part and not named:
        raise Http404("That measure has no such part.")
    return Asked(measure, scope.books.person(player), named, kap)


class Instance(NamedTuple):
    move: int
    player: str
    total: int
    sample: int


class Behind(NamedTuple):
    """`more` is the game to go on from, if there may be earlier ones."""

    games: dict[int, list[Instance]]
    more: UUID | None


def behind(scope: Scope, asked: Asked, before: UUID | None = None) -> Behind:
    searched = latest(scope, asked.player, GAMES_SEARCHED + 1, before) if scope.books.readable else []
    found: dict[int, list[Instance]] = {}
    last = None
    for start in range(0, min(len(searched), GAMES_SEARCHED), 2 * GAMES_A_PAGE):
        some = Counted.objects.filter(pk__in=searched[start : start + 2 * GAMES_A_PAGE]).order_by(
            "-played_at", "-game_id"
        )
        for game, last, places, story in some.values_list("game", "game__uuid", "places", "story"):
            if instances := _instances(scope, asked, [player for player, _ in places], read_story(story).seen):
                found[game] = instances
            if game == searched[-1]:
                return Behind(found, None)
            if len(found) == GAMES_A_PAGE:
                return Behind(found, last)
    return Behind(found, last)


def still_finished(found: Behind) -> dict[int, Game]:
    """A game that has just been reopened may be hidden from the reader."""
    # By key alone: given the league too, SQLite goes through all of its games.
    games = with_seats(Game.with_staged.filter(pk__in=found.games))
    return {game.pk: game for game in games if game.status == Status.FINISHED}


def _instances(scope: Scope, asked: Asked, players: Sequence[str], seen: Sequence[Observation]) -> list[Instance]:
    measure, found = asked.measure, []
    for each in seen:
        player = players[each.seat]
        if each.kind != measure.kind or asked.player not in (EVERYONE, player) or player == scope.opponent:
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
    return found
