"""Making a season, changing its settings, and ending it."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from itertools import chain, count
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Max

from games.engine.rejections import Rejected
from games.leagues.models import League
from games.leagues.names import MAX_NAME, tidy
from games.seasons import counting, entries
from games.seasons.changing import changing, require
from games.seasons.drawing import refuse_after_playoff, remove_rounds
from games.seasons.models import ENDS_TOO_SOON, LAST_DAY, Season
from games.seasons.ranking import TIE_BREAKS
from games.seasons.schedule import State, rounds_of
from games.seasons.shapes import SeasonSettings
from games.seasons.standings import standings
from games.store.log.models import Game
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
        if settings.get("format", season.format) != season.format:
            refuse_after_playoff(season)
        for name, value in settings.items():
            setattr(season, name, value)
        _save(season)
        if not season.scheduled:
            season.entrants.all().delete()
        if playoff := season.playoff:
            change_season(playoff, caller, shared_with_playoff(season))


def shared_with_playoff(season: Season) -> dict[str, Any]:
    """The settings that a playoff takes from its season."""
    taken = set(season.league.seasons.exclude(playoff_of=season).values_list("name", flat=True))
    ends = chain([" playoff"], (f" playoff {number}" for number in count(2)))
    name = next(name for end in ends if (name := tidy(season.name[: MAX_NAME - len(end)] + end)) not in taken)
    return {"name": name, "tube_size": season.tube_size}


def settings_like(last: Season) -> dict[str, Any]:
    """Last season's settings, with the next free number in its name, and dates that start today or after it."""
    taken = set(last.league.seasons.values_list("name", flat=True))
    found = re.fullmatch(r"(.*?)(\d{1,4})", last.name)
    stem, number = (found[1], int(found[2])) if found else (f"{last.name} ", 1)
    name = next(name for each in count(number + 1) if (name := f"{stem[: MAX_NAME - 5]}{each}") not in taken)
    first_day = min(max(last.today, last.ends_on + timedelta(1)) if last.ends_on else last.today, LAST_DAY)
    same = {field: getattr(last, field) for field in SeasonSettings.__struct_fields__}
    return same | {"name": name, "starts_on": first_day, "ends_on": None}


def players_like(last: Season) -> list[str]:
    """Those who finished last season, in the order of its table."""
    erased = set(last.league.players.filter(erased=True).values_list("pk", flat=True))
    return [row.name for row in standings(last).rows if not row.withdrawn and row.place.player not in erased]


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
    """Fixtures that nobody played stay unplayed. The season's dates close on its last game, or today if it is open.

    A season and its playoff end together.
    """
    with changing(season, caller, even_ended=True):
        for part in _parts(season):
            _end(part, caller)


def _parts(season: Season) -> list[Season]:
    """The playoff, if there is one, and then the season itself."""
    if season.playoff_of:
        return [season, season.playoff_of]
    return [playoff, season] if (playoff := season.playoff) else [season]


def _end(season: Season, caller: Caller) -> None:
    with changing(season, caller, even_ended=True):
        rounds = rounds_of(season)
        if any(match.state == State.PLAYING for round in rounds for match in round.matches):
            raise Rejected("game_in_play", "One of the season’s games is still in play.")
        if season.is_knockout and not (rounds and rounds[-1].matches[0].settled):
            what = "season with a playoff" if season.playoff_of_id else "knockout"
            raise Rejected("final_undecided", f"A {what} ends when its final is decided.")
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
    latest = Game.objects.filter(fixture__round__season__in=_parts(season)).aggregate(latest=Max("played_at"))["latest"]
    return min(latest.astimezone(season.league.zone).date(), season.today) if latest else season.today


def reopen_season(season: Season, caller: Caller) -> None:
    """Its last day is unknown again."""
    with changing(season, caller, even_ended=True):
        for part in _parts(season):
            with changing(part, caller, even_ended=True):
                if part.over:
                    part.ended, part.ends_on, part.old_ranking = False, None, False
                    part.save(update_fields=["ended", "ends_on", "old_ranking"])
                    entries.withdraw_erased(part)


def delete_season(season: Season, caller: Caller) -> None:
    """Its games stay in the league."""
    require(caller, season.league)
    with transaction.atomic():
        season.lock()
        remove_rounds(season.rounds.all())
        if season.playoff_of_id:
            counting.count_season.enqueue([season.playoff_of_id])
        season.delete()
