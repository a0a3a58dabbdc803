"""A season's playoff: a knockout between the top of its table, whose winner is the season's King of Kaps."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from random import sample
from typing import NamedTuple
from uuid import UUID

from django.http import Http404
from django.utils import timezone

from games.engine.rejections import Rejected
from games.seasons import drawing, organising
from games.seasons.changing import changing
from games.seasons.counting import Counting, count_of, games_of
from games.seasons.models import Entrant, Format, OnTie, Season
from games.seasons.ranking import Place
from games.seasons.schedule import entrants_of, rounds_of, still_in
from games.seasons.standings import listed
from games.store.log.models import Status as GameStatus
from games.store.service.callers import Caller

MAX_PLAYOFF = 32


@dataclass(frozen=True)
class Plan:
    """The next in the table moves up for each of `without`. A tie at the cut goes to `picked`, or by `lots`."""

    size: int = 4
    third_place: bool = False
    without: Collection[UUID] = ()
    picked: Collection[UUID] = ()
    lots: bool = False
    on_tie: str = OnTie.REPLAY
    night: date | None = None  # today if none


class TieAtCut(Rejected):
    def __init__(self, level: dict[UUID, str], places: int) -> None:
        names, room = listed(list(level.values())), "the last place" if places == 1 else f"the last {places} places"
        super().__init__("tie_at_cut", f"{names} are level for {room}. Choose who goes through, or draw lots.")
        self.level, self.places = level, places


def draw(season: Season, caller: Caller, plan: Plan) -> Season:
    """Gives the playoff. If the same one is drawn already, as by a double click, it stands."""
    with changing(season, caller):
        if season.is_knockout:
            raise Rejected("no_playoff", "A knockout has a final already, so it needs no playoff.")
        if (drawn := season.playoff) and plan_of(drawn) == replace(
            plan, picked=(), lots=False, night=None, without={*plan.without}
        ):
            return drawn
        drawing.refuse_after_playoff(season)
        seeds = _seeds(season, plan)
        playoff = Season(
            league=season.league,
            playoff_of=season,
            format=Format.KNOCKOUT,
            starts_on=plan.night or season.today,
            drawn_at=timezone.now(),
            third_place=plan.third_place,
            on_tie=plan.on_tie,
            rounds_per_night=MAX_PLAYOFF.bit_length(),
            **organising.shared_with_playoff(season),
        )
        organising.add_season(playoff)
        playoff.left_out.set(season.league.players.filter(pk__in=plan.without))
        for seed, player in enumerate(seeds, 1):
            playoff.entrants.create(player_id=player, seed=seed)
        drawing.draw(playoff, caller)
    return playoff


def _seeds(season: Season, plan: Plan) -> list[UUID]:
    if not 2 <= plan.size <= MAX_PLAYOFF:
        raise Rejected("bad_playoff", f"A playoff is for 2 to {MAX_PLAYOFF} players.")
    if plan.third_place and plan.size < drawing.FEWEST_FOR_THIRD:
        raise Rejected("bad_playoff", f"A game for third place needs a playoff of {drawing.FEWEST_FOR_THIRD} or more.")
    if season.scheduled and games_of(season).filter(status=GameStatus.PLAYING).exists():
        raise Rejected("game_in_play", "One of the season’s games is still in play, and could change the table.")
    count = Counting(season).count
    if not count.games:
        raise Rejected("no_results", "No game has been played yet, so there is no table to draw a playoff from.")
    places = contenders(season, count.places, plan.without)
    if len(places) < plan.size:
        raise Rejected("too_few_players", f"A playoff of {plan.size} needs more players: only {len(places)} can play.")
    cut = places[plan.size - 1].rank
    sure = [place.player for place in places if place.rank < cut]
    level = [place.player for place in places if place.rank == cut]
    room = plan.size - len(sure)
    if len(level) == room:
        return sure + level
    picked = [player for player in level if player in plan.picked]
    if plan.lots and len(picked) < room:
        picked += sample([player for player in level if player not in picked], room - len(picked))
    if len(picked) != room:
        raise TieAtCut(_names(season, level), room)
    return sure + picked


def contenders(season: Season, places: Sequence[Place], without: Collection[UUID] = ()) -> list[Place]:
    """The table, less those who have dropped out or been erased."""
    out = _dropped_out(season) | {*without, *season.league.players.filter(erased=True).values_list("pk", flat=True)}
    return [place for place in places if place.player not in out]


def _dropped_out(season: Season) -> set[UUID]:
    return {each.person.pk for each in entrants_of(season)} - {each.person.pk for each in still_in(season)}


def _names(season: Season, players: Sequence[UUID]) -> dict[UUID, str]:
    names = dict(season.league.players.filter(pk__in=players).values_list("pk", "name"))
    return {player: names[player] for player in players}


def plan_of(playoff: Season) -> Plan:
    without = {player.person.pk for player in playoff.left_out.select_related("merged_into")}
    return Plan(playoff.entrants.count(), playoff.third_place, without, on_tie=playoff.on_tie)


def find_playoff(season: Season) -> Season:
    if playoff := season.playoff:
        return playoff
    raise Http404


class Status(NamedTuple):
    begun: bool
    table_change: str
    short: bool  # a player has dropped out
    winner: Entrant | None


def status(playoff: Season) -> Status:
    rounds = rounds_of(playoff)
    begun = any(round.begun for round in rounds)
    return Status(begun, _table_change(playoff), bool(_dropped_out(playoff)), rounds[-1].matches[0].winner)


def take_back(season: Season, caller: Caller) -> None:
    """The table decides the crown again. It is refused once a game of the playoff has been started."""
    with changing(season, caller):
        if playoff := season.playoff:
            drawing.take_back(playoff, caller, 1)


def draw_again(season: Season, caller: Caller, picked: Collection[UUID] = (), lots: bool = False) -> Season:
    """The same playoff from today's table. Whoever went through a tie stays in, and a drop-out is replaced."""
    with changing(season, caller):
        playoff = find_playoff(season)
        plan, playing = plan_of(playoff), {each.person.pk for each in still_in(playoff)}
        without = {*plan.without, *(_dropped_out(playoff) - _dropped_out(season))}
        plan = replace(plan, without=without, picked=picked or playing, lots=lots, night=playoff.rounds.all()[0].night)
        take_back(season, caller)
        size = max(2, min(plan.size, len(contenders(season, Counting(season).count.places, without))))
        third_place = plan.third_place and size >= drawing.FEWEST_FOR_THIRD
        return draw(season, caller, replace(plan, size=size, third_place=third_place))


def _table_change(playoff: Season) -> str:
    """What in today's table would give another draw, if anything. The draw stands until it is made again."""
    season, seeds = playoff.whole, list(dict.fromkeys(each.person.pk for each in entrants_of(playoff)))
    table = count_of(season).places
    ranks = {place.player: place.rank for place in table}
    last = len(table) + 1  # in an open season, a player whose games were all voided has no row
    lowest = max(seeds, key=lambda player: ranks.get(player, last))
    others = contenders(season, table, {*plan_of(playoff).without, *seeds})
    if ahead := [place.player for place in others if place.rank < ranks.get(lowest, last)]:
        *risen, fallen = _names(season, [*ahead, lowest]).values()
        return (
            f"{listed(risen)} {'are' if risen[1:] else 'is'} now above {fallen} in the table, but not in the playoff."
        )
    order = [ranks.get(player, last) for player in seeds]
    return "" if order == sorted(order) else "The same players are at the top of the table, but in another order."
