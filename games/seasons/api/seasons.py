"""Seasons, their entrants and their standings."""

from datetime import date
from typing import Annotated
from uuid import UUID

from django.db.models import Q
from msgspec import Meta, Struct
from rest_framework.utils.urls import replace_query_param

from games.api.endpoints import Endpoint, Paged, Paging, operation
from games.leagues.roles import Role
from games.seasons import entries, organising
from games.seasons.counting import standings_over_time
from games.seasons.models import MAX_ENTRANTS, Entrant, Format, Season
from games.seasons.schedule import find_season
from games.seasons.shapes import FormatName, Name, SeasonSettings, fields_from, settings_of
from games.seasons.standings import Row, standings

Names = Annotated[list[Name], Meta(max_length=MAX_ENTRANTS)]


class NewSeason(SeasonSettings, kw_only=True):
    """`players` are names, best seed first."""

    name: Name
    starts_on: date
    players: Names = []


class SeasonCopy(SeasonSettings, kw_only=True):
    """What is left out is as in the last season, but for the name and dates. So are `players`, seeded by its table."""

    players: Names | None = None


class SeasonShown(SeasonSettings, kw_only=True):
    """`over` is also true of an open season whose last day has passed. A playoff is a knockout with `playoff_of`."""

    id: UUID
    over: bool
    playoff_of: UUID | None


class SeasonFilters(Paging):
    kind: FormatName | None = None  # DRF keeps `format` for itself
    on: date | None = None


class StandingsRow(Struct):
    """`byes` includes walkovers. `decided_by` is what parts this player from the next."""

    rank: int
    player: UUID
    name: str
    points: float
    played: int
    wins: int
    draws: int
    losses: int
    byes: int
    kap_difference: float | None
    strength_of_schedule: float
    decided_by: str | None
    reason: str
    provisional: bool
    withdrawn: bool


class SeasonStandings(Paged[StandingsRow]):
    """`kings` is empty until the season is over. `behind` is true while a large season's latest change is counted."""

    games: int
    behind: bool
    kings: list[UUID]
    disputed_games: list[UUID]


class StandingsFilters(Struct):
    player: UUID | None = None
    offset: Annotated[int, Meta(ge=0, le=10**6)] = 0
    limit: Annotated[int, Meta(ge=1, le=200)] = 200


class PastPosition(Struct):
    player: UUID
    rank: int
    points: float


class PastStandings(Struct):
    label: str
    day: date
    positions: list[PastPosition]


class EntrantShown(Struct):
    player: UUID
    name: str
    seed: int
    withdrawn: bool


class EntrantFilters(Paging):
    withdrawn: bool | None = None


class NewEntrants(Struct, forbid_unknown_fields=True):
    players: Names


class EntrantChange(Struct, forbid_unknown_fields=True):
    withdrawn: bool


class SeedOrder(Struct, forbid_unknown_fields=True):
    players: Annotated[list[UUID], Meta(max_length=MAX_ENTRANTS)]


def shown(season: Season) -> SeasonShown:
    return SeasonShown(id=season.pk, over=season.over, playoff_of=season.playoff_of_id, **settings_of(season))


def _row(row: Row) -> StandingsRow:
    place = row.place
    return StandingsRow(
        *(place.rank, place.player, row.name, place.points, row.played, row.wins, row.draws, row.losses, row.byes),
        *(place.kap_difference, place.schedule, place.gap.measure if place.gap else None),
        *(row.reason, row.provisional, row.withdrawn),
    )


def _entrant(entrant: Entrant) -> EntrantShown:
    return EntrantShown(entrant.person.pk, entrant.person.name, entrant.seed, entrant.withdrawn)


class Seasons(Endpoint):
    @operation(query=SeasonFilters, answer=Paged[SeasonShown], name="seasons_list")
    def get(self, query: SeasonFilters) -> Paged[SeasonShown]:
        """The league's seasons, latest first. `kind` keeps one format, and `on` those whose dates include that day."""
        seasons = self.league.seasons.all()
        if query.kind:
            seasons = seasons.filter(format=query.kind)
        if query.on:
            seasons = seasons.filter(Q(ends_on=None) | Q(ends_on__gte=query.on), starts_on__lte=query.on)
        return self.paged(seasons, query, shown, "-starts_on", "name")

    @operation(Role.ORGANISER, body=NewSeason, answer=SeasonShown, status=201, name="seasons_create")
    def post(self, body: NewSeason) -> SeasonShown:
        """Create a season."""
        return shown(organising.create_season(self.league, self.caller, fields_from(body), body.players))


class OneSeason(Endpoint):
    @operation(answer=SeasonShown, name="season_read")
    def get(self, season: UUID) -> SeasonShown:
        """A season's settings."""
        return shown(find_season(self.league, season))

    @operation(Role.ORGANISER, body=SeasonSettings, answer=SeasonShown, name="season_change")
    def patch(self, season: UUID, body: SeasonSettings) -> SeasonShown:
        """Change its settings. New points and tie-breaks apply to the games already played."""
        organising.change_season(found := find_season(self.league, season), self.caller, fields_from(body))
        return shown(found)

    @operation(Role.ORGANISER, status=204, name="season_delete")
    def delete(self, season: UUID) -> None:
        """Delete it with its fixtures. Its games stay in the league."""
        organising.delete_season(find_season(self.league, season), self.caller)


class SeasonCopies(Endpoint):
    @operation(Role.ORGANISER, body=SeasonCopy, answer=SeasonShown, status=201, name="season_copy")
    def post(self, season: UUID, body: SeasonCopy) -> SeasonShown:
        """Create a season with this one's settings and players."""
        last = find_season(self.league, season).whole
        settings = organising.settings_like(last) | fields_from(body)
        same_players = organising.players_like(last) if settings["format"] != Format.OPEN else []
        players = same_players if body.players is None else body.players
        return shown(organising.create_season(self.league, self.caller, settings, players))


class SeasonEnd(Endpoint):
    @operation(Role.ORGANISER, answer=SeasonShown, name="season_end")
    def post(self, season: UUID) -> SeasonShown:
        """End the season, and so crown its King of Kaps."""
        organising.end_season(found := find_season(self.league, season), self.caller)
        return shown(found)

    @operation(Role.ORGANISER, answer=SeasonShown, name="season_reopen")
    def delete(self, season: UUID) -> SeasonShown:
        """Reopen it."""
        organising.reopen_season(found := find_season(self.league, season), self.caller)
        return shown(found)


class StandingsCall(Endpoint):
    @operation(query=StandingsFilters, answer=SeasonStandings, name="season_standings")
    def get(self, season: UUID, query: StandingsFilters) -> SeasonStandings:
        """The season's table, with the reason for each place."""
        table = standings(find_season(self.league, season))
        rows = [row for row in table.rows if query.player in (None, row.place.player)]
        start, end, here = query.offset, query.offset + query.limit, self.request.build_absolute_uri()
        return SeasonStandings(
            results=[_row(row) for row in rows[start:end]],
            next=replace_query_param(here, "offset", end) if end < len(rows) else None,
            previous=replace_query_param(here, "offset", max(start - query.limit, 0)) if start else None,
            games=table.count.games,
            behind=table.count.stale,
            kings=[row.place.player for row in table.kings],
            disputed_games=[game.uuid for game in table.disputed],
        )


class StandingsHistory(Endpoint):
    @operation(answer=list[PastStandings], name="season_history")
    def get(self, season: UUID) -> list[PastStandings]:
        """The table after each round or, in an open season, each night: 60 at most, evenly spaced."""
        return [
            PastStandings(each.label, each.day, [PastPosition(at.player, at.rank, at.points) for at in each.positions])
            for each in standings_over_time(find_season(self.league, season))
        ]


class Entrants(Endpoint):
    @operation(query=EntrantFilters, answer=Paged[EntrantShown], name="entrants_list")
    def get(self, season: UUID, query: EntrantFilters) -> Paged[EntrantShown]:
        """The season's players, by seed."""
        entrants = find_season(self.league, season).entrants.select_related("player__merged_into")
        if query.withdrawn is not None:
            entrants = entrants.filter(withdrawn=query.withdrawn)
        return self.paged(entrants, query, _entrant, "seed")

    @operation(Role.ORGANISER, body=NewEntrants, status=204, name="entrants_add")
    def post(self, season: UUID, body: NewEntrants) -> None:
        """Enter players by name, before the draw or late. Those who are in already are left as they are."""
        entries.enter(find_season(self.league, season), self.caller, body.players)

    @operation(Role.ORGANISER, body=SeedOrder, status=204, name="entrants_seed")
    def patch(self, season: UUID, body: SeedOrder) -> None:
        """Seed these players first, in this order. Only before the draw."""
        entries.reseed(find_season(self.league, season), self.caller, body.players)


class OneEntrant(Endpoint):
    @operation(Role.ORGANISER, body=EntrantChange, status=204, name="entrant_change")
    def patch(self, season: UUID, player: UUID, body: EntrantChange) -> None:
        """Have a player drop out, or come back."""
        change = entries.withdraw if body.withdrawn else entries.reinstate
        change(find_season(self.league, season), self.caller, player)
