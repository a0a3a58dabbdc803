"""Has seasons follow corrections, merges and a change of time zone, in the transaction that makes them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from games.leagues.models import League
from games.seasons import counting, drawing, entries
from games.seasons.changing import advance, note_play, season_changed
from games.seasons.models import FIRST_DAY, LAST_DAY, FixtureSeat, Format, Season
from games.seasons.schedule import in_the_draw, last_begun, still_in
from games.store.log.models import Game
from games.store.projector.signals import league_changed, results_changed


@receiver(results_changed)
def follow_results(league: League, games: Sequence[int], played: bool = False, **_: Any) -> None:
    seasons = league.seasons.all()
    if len(games) == 1:
        seasons = seasons.filter(_bearing_on(games[0]))
    for season in seasons:
        _follow(season, new_result=True, played=played)


def _bearing_on(game: int) -> Q:
    facts = Game.with_staged.values_list("played_at", "ruled_through", "fixture__round__season")
    played_at, ruled, season = facts.get(pk=game)
    # A day either way covers every time zone. A ruling may have moved the game out of any season's dates.
    day = min(max(played_at.date(), FIRST_DAY), LAST_DAY)
    dated = Q() if ruled is not None else Q(starts_on__lte=day + timedelta(1)) & ~Q(ends_on__lt=day - timedelta(1))
    return Q(pk=season) | (Q(format=Format.OPEN) & dated)


@receiver(league_changed)
def follow_players(league: League, names_only: bool = False, **_: Any) -> None:
    for season in league.seasons.all():
        if names_only:  # no count holds a name, but the night's pages show it
            if season.scheduled and season.lock():
                season_changed.send(Season, season=season)
            continue
        if season.scheduled and not season.ended and season.lock():
            entries.withdraw_erased(season)
            if _drawn_for_others(season):
                drawing.draw_whole(season, last_begun(season))
        _follow(season)


def _drawn_for_others(season: Season) -> bool:
    """Whether a merge has put someone in the draw twice, or undoing one has left someone out of it."""
    people, seats = len(in_the_draw(season)), FixtureSeat.objects.filter(round__season=season)
    if not season.drawn_whole or len(still_in(season)) < 2 or not seats.exists():
        return False
    if season.is_knockout:
        return seats.filter(round__number=1).count() != people and not last_begun(season)
    return seats.count() != season.legs * people * (people - 1)


def _follow(season: Season, new_result: bool = False, played: bool = False) -> None:
    if season.scheduled and season.lock():
        advance(season, corrected=new_result)
        if played:
            note_play(season)
        season_changed.send(Season, season=season)
    counting.count_season.enqueue([season.pk])
