"""Seasons in a whole league's export and import. Table codes do not travel."""

from datetime import UTC, date, datetime
from typing import Annotated, cast
from uuid import UUID, uuid5

from msgspec import Meta, Struct
from msgspec.structs import astuple

from games.engine.rejections import Rejected
from games.leagues import sections
from games.leagues.models import League
from games.leagues.names import tidy
from games.leagues.sections import Unloadable
from games.seasons.changing import advance
from games.seasons.models import FIRST_DAY, LAST_DAY, MAX_ENTRANTS, Entrant, Fixture, FixtureSeat, Season
from games.seasons.organising import MAX_SEASONS, add_season, shared_with_playoff
from games.seasons.schedule import Match, entrants_of, rounds_of
from games.seasons.shapes import SeasonSettings, fields_from, settings_of

MAX_ROUNDS = 2000


class EntrantData(Struct):
    player: UUID
    withdrawn: bool
    missed_play: bool = True


class SeatData(Struct):
    player: UUID
    position: Annotated[int, Meta(ge=0, le=3)]
    absent: bool
    awarded: bool = False


class FixtureData(Struct, rename={"seats": "chairs"}):
    table: Annotated[int, Meta(ge=1, le=MAX_ENTRANTS)]
    seats: Annotated[list[SeatData], Meta(max_length=4)]
    game: UUID | None
    displaced: UUID | None


class RoundData(Struct):
    night: date
    fixtures: Annotated[list[FixtureData], Meta(max_length=MAX_ENTRANTS)]


class DrawData(Struct):
    """Entrants are in seed order, and rounds in playing order."""

    id: UUID
    settings: SeasonSettings
    ended: bool
    entrants: Annotated[list[EntrantData], Meta(max_length=MAX_ENTRANTS)]
    rounds: Annotated[list[RoundData], Meta(max_length=MAX_ROUNDS)]
    old_ranking: bool = True  # an export from before there were two rankings does not say


class PlayoffData(DrawData, kw_only=True):
    third_place: bool
    drawn_at: Annotated[datetime, Meta(tz=True)]
    left_out: list[UUID]


class SeasonData(DrawData):
    playoff: PlayoffData | None = None


class SeasonsData(Struct):
    seasons: Annotated[list[SeasonData], Meta(max_length=MAX_SEASONS)]


def dump(league: League, _files: object) -> SeasonsData:
    return SeasonsData([_dump_season(season) for season in league.seasons.filter(playoff_of=None)])


def _dump_season(season: Season) -> SeasonData:
    data = SeasonData(*astuple(_dump_draw(season)))
    if playoff := season.playoff:
        data.playoff = PlayoffData(
            *astuple(_dump_draw(playoff)),
            third_place=playoff.third_place,
            drawn_at=cast(datetime, playoff.drawn_at).astimezone(UTC),
            left_out=sorted(playoff.left_out.values_list("pk", flat=True)),
        )
    return data


def _dump_draw(season: Season) -> DrawData:
    entrants = [EntrantData(each.player_id, each.withdrawn, each.missed_play) for each in entrants_of(season)]
    rounds = [RoundData(round.night, [_dump_match(match) for match in round.matches]) for round in rounds_of(season)]
    return DrawData(
        season.pk, SeasonSettings(**settings_of(season)), season.ended, entrants, rounds, season.old_ranking
    )


def _dump_match(match: Match) -> FixtureData:
    seats = [SeatData(seat.entrant.player_id, seat.position, seat.absent, seat.awarded) for seat in match.seats]
    game, displaced = match.fixture.game, match.fixture.displaced
    return FixtureData(
        match.fixture.table, seats, game.uuid if game else None, displaced.player_id if displaced else None
    )


def load(league: League, data: SeasonsData, _files: object) -> None:
    for each in data.seasons:
        season = Season(league=league, ended=each.ended, **fields_from(each.settings))
        season.old_ranking = season.ended and season.scheduled and each.old_ranking
        if league.seasons.filter(pk__in=_ids(league, each)).exists():
            continue
        if league.seasons.filter(name=tidy(season.name)).exists():
            raise Unloadable(f"The league has another season called {season.name}. Rename that one, and import again.")
        _load(season, each)
        if each.playoff:
            _load_playoff(season, each.playoff)


def _ids(league: League, data: DrawData) -> list[UUID]:
    """Another league of this installation may have the id, if the export came from there."""
    return [data.id, uuid5(data.id, str(league.pk))]


def _load(season: Season, data: DrawData) -> None:
    season.pk = _ids(season.league, data)[Season.objects.filter(pk=data.id).exists()]
    try:
        add_season(season)
        _check(season, data.rounds)
        _load_draw(season, data)
    except Rejected as rejection:
        raise Unloadable(f"The season {season.name}: {rejection.message}") from None
    except KeyError as error:
        raise Unloadable(f"The season {season.name} names {error.args[0]}, which it does not have.") from None


def _load_playoff(season: Season, data: PlayoffData) -> None:
    settings = fields_from(data.settings) | {"name": shared_with_playoff(season)["name"]}
    playoff = Season(league=season.league, playoff_of=season, ended=season.ended, **settings)
    playoff.third_place, playoff.drawn_at = data.third_place, data.drawn_at
    dated = FIRST_DAY <= data.drawn_at.date() <= LAST_DAY
    if season.is_knockout or not (playoff.is_knockout and data.rounds and data.entrants and dated):
        raise Unloadable(f"The season {season.name}: its playoff is not a knockout drawn from its table.")
    _load(playoff, data)
    playoff.left_out.set(season.league.players.filter(pk__in=data.left_out))


def _check(season: Season, rounds: list[RoundData]) -> None:
    if not all(FIRST_DAY <= each.night <= LAST_DAY for each in rounds) or (rounds and not season.scheduled):
        raise Rejected("bad_season", "its rounds do not fit its format or the calendar.")
    tables = [len(each.fixtures) for each in reversed(rounds)]
    if season.third_place and tables[:2] == [2, 2]:
        tables[0] = 1
    positions = {seat.position for each in rounds for fixture in each.fixtures for seat in fixture.seats}
    if season.is_knockout and (tables != [2**step for step in range(len(rounds))] or positions - {0, 1}):
        raise Rejected("bad_season", "its rounds are not a knockout bracket.")


def _load_draw(season: Season, data: DrawData) -> None:
    players = season.league.players.in_bulk([each.player for each in data.entrants])
    entrants = {
        each.player: Entrant.objects.create(
            season=season,
            player=players[each.player],
            seed=seed,
            withdrawn=each.withdrawn,
            missed_play=each.missed_play,
        )
        for seed, each in enumerate(data.entrants, 1)
    }
    for number, each in enumerate(data.rounds, 1):
        made = season.rounds.create(number=number, night=each.night)
        named = season.league.games.filter(uuid__in=[fixture.game for fixture in each.fixtures if fixture.game])
        games = dict(named.values_list("uuid", "pk"))
        fixtures = Fixture.objects.bulk_create(
            Fixture(
                round=made,
                table=one.table,
                game_id=games[one.game] if one.game else None,
                displaced=entrants[one.displaced] if one.displaced else None,
            )
            for one in each.fixtures
        )
        FixtureSeat.objects.bulk_create(
            FixtureSeat(
                fixture=fixture,
                round=made,
                entrant=entrants[one.player],
                position=one.position,
                absent=one.absent,
                awarded=one.awarded,
            )
            for fixture, given in zip(fixtures, each.fixtures, strict=True)
            for one in given.seats
        )
    advance(season)


SECTION = sections.Section("seasons", SeasonsData, dump, sections.in_one_step(load))
