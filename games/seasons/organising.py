"""Making a season, changing its settings, and ending it."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Max

from games.engine.rejections import Rejected
from games.leagues.models import League
from games.leagues.names import tidy
from games.seasons import counting, entries
from games.seasons.changing import changing, require
from games.seasons.counting import games_of
from games.seasons.drawing import remove_rounds
from games.seasons.models import ENDS_TOO_SOON, Season
from games.seasons.ranking import TIE_BREAKS
from games.seasons.schedule import State, rounds_of
from games.store.service.callers import Caller

MAX_SEASONS = 500


def create_season(league: League, caller: Caller, settings: Mapping[str, Any], players: Sequence[str] = ()) -> Season:
    """`settings` are the model's fields. `players` are names, best seed first."""
    require(caller, league)
    season = Season(league=league, **settings)
    with transaction.atomic():
        add_season(season)
        if players:
            entries.enter(season, caller, players)
    return season


def add_season(season: Season) -> None:
    if season.league.seasons.count() >= MAX_SEASONS:
        raise Rejected("too_many_seasons", f"A league holds {MAX_SEASONS} seasons at most.")
    _save(season)
    counting.count_season.enqueue([season.pk])


def change_season(season: Season, caller: Caller, settings: Mapping[str, Any]) -> None:
    with changing(season, caller, even_ended=True):
        if settings.get("format", season.format) != season.format and season.rounds.exists():
            raise Rejected("already_drawn", "The format cannot change after the draw. Take the draw back first.")
        for name, value in settings.items():
            setattr(season, name, value)
        _save(season)
        if not season.scheduled:
            season.entrants.all().delete()


def _save(season: Season) -> None:
    season.name = tidy(season.name)
    if not season.is_swiss:
        season.table_size = 2
    try:
        season.clean_fields()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise Rejected("bad_season", f"{field}: {messages[0]}") from None
    if season.ends_on and season.ends_on < season.starts_on:
        raise Rejected("bad_season", ENDS_TOO_SOON)
    if len(set(season.tie_breaks) & TIE_BREAKS.keys()) != len(season.tie_breaks):
        raise Rejected("bad_season", "Each tie-break can be used only once.")
    try:
        with transaction.atomic():
            season.save()
    except IntegrityError:
        raise Rejected("name_taken", f"The league already has a season called {season.name}.") from None


def end_season(season: Season, caller: Caller) -> None:
    """Fixtures that nobody played stay unplayed. The season's dates close on its last game, or today if it is open."""
    with changing(season, caller, even_ended=True):
        rounds = rounds_of(season)
        if any(match.state == State.PLAYING for round in rounds for match in round.matches):
            raise Rejected("game_in_play", "One of the season’s games is still in play.")
        if season.is_knockout and not (rounds and rounds[-1].complete):
            raise Rejected("final_undecided", "A knockout ends when its final is decided.")
        if season.is_knockout and not season.ended and not rounds[-1].matches[0].winner:
            raise Rejected(
                "no_finalist",
                "Nobody is left in the final, so there is no King of Kaps. Mark a finalist as here after all, or bring "
                "back one who dropped out. Then play the final, or let the other’s absence decide it.",
            )
        if not season.ended:
            season.ended, season.ends_on = True, max(season.starts_on, _last_day(season))
            season.save(update_fields=["ended", "ends_on"])


def _last_day(season: Season) -> date:
    if not season.scheduled:
        return min(season.ends_on or season.today, season.today)
    latest = games_of(season).aggregate(latest=Max("played_at"))["latest"]
    return min(latest.astimezone(season.league.zone).date(), season.today) if latest else season.today


def reopen_season(season: Season, caller: Caller) -> None:
    """Its last day is unknown again."""
    with changing(season, caller, even_ended=True):
        if season.over:
            season.ended, season.ends_on, season.old_ranking = False, None, False
            season.save(update_fields=["ended", "ends_on", "old_ranking"])
            entries.withdraw_erased(season)


def delete_season(season: Season, caller: Caller) -> None:
    """Its games stay in the league."""
    require(caller, season.league)
    with transaction.atomic():
        season.lock()
        remove_rounds(season.rounds.all())
        season.delete()
