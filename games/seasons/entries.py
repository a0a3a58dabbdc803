"""Who is in a season: entries, seeding, drop-outs and late entries."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import Http404

from games.engine.rejections import Rejected
from games.leagues.models import Player
from games.leagues.roster import Roster
from games.seasons.changing import advance, changing
from games.seasons.drawing import can_be_made_again, draw_whole, refuse_after_playoff
from games.seasons.models import MAX_ENTRANTS, Entrant, Fixture, FixtureSeat, Season
from games.seasons.schedule import (
    Match,
    State,
    entrants_of,
    in_the_draw,
    last_begun,
    last_with_game,
    matches,
    one_each,
    played_on,
    rounds_of,
    still_in,
)
from games.store.service.callers import Caller


def enter(season: Season, caller: Caller, names: Sequence[str]) -> None:
    """They are seeded in this order, after those already in. A name that the league does not know becomes a player."""
    with changing(season, caller):
        if not season.scheduled:
            raise Rejected("no_entries", "An open season needs no entries: whoever plays between its dates is in it.")
        if season.playoff_of:
            raise Rejected(
                "no_entries", "A playoff’s players come from the season’s table. Draw it again to change them."
            )
        refuse_after_playoff(season)
        if len(names) > MAX_ENTRANTS:
            raise _too_many()
        entered = entrants_of(season)
        known, last = {each.person for each in entered}, max((each.seed for each in entered), default=0)
        named = _players(season, names)
        players = [player for player in named if player not in known]
        if len(entered) + len(players) > MAX_ENTRANTS:
            raise _too_many()
        new = [season.entrants.create(player=player, seed=seed) for seed, player in enumerate(players, last + 1)]
        if new and season.rounds.exists():
            _fit_in(season, new)
        for player in (known & set(named)) - {each.person for each in in_the_draw(season)}:
            reinstate(season, caller, player.pk)


def _too_many() -> Rejected:
    return Rejected("too_many_players", f"A scheduled season holds {MAX_ENTRANTS} players at most.")


def _players(season: Season, names: Sequence[str]) -> list[Player]:
    roster = Roster(season.league)
    players = list(dict.fromkeys(roster.player(name) for name in names))
    for player in players:
        _refuse_erased(player)
    roster.save()
    return players


def _refuse_erased(player: Player) -> None:
    if player.erased:
        raise Rejected("player_erased", f"{player} has been erased, so cannot play in a season.")


def _fit_in(season: Season, late: list[Entrant]) -> None:
    gone = last_begun(season)
    if season.legs or (season.is_knockout and not gone):
        draw_whole(season, gone)
        return
    rounds = rounds_of(season)
    round = rounds[0 if season.is_knockout else -1]
    if not season.is_knockout and round.row.called:  # they get a game by checking in
        return
    passed = {
        feeder for each in rounds for match in each.matches if match.game or match.settled for feeder in match.feeders
    }
    byes = [] if round.complete else _byes([match for match in round.matches if match not in passed])
    if season.is_knockout and len(byes) < len(late):
        raise Rejected(
            "bracket_full",
            "Once a knockout has begun, a late player needs a first-round bye to take, before that round is over. "
            f"It has {len(byes)} left.",
        )
    for entrant, match in zip(late, byes, strict=False):
        position = 1 - match.seats[0].position if match.seats[0].position < 2 else 0
        match.fixture.seats.create(round=match.fixture.round, entrant=entrant, position=position)


def _byes(matches: list[Match]) -> list[Match]:
    """The worst seed's first."""
    byes = [
        match for match in matches if match.state == State.BYE and len(match.seats) == 1 and not match.seats[0].awarded
    ]
    return sorted(byes, key=lambda match: -match.seats[0].entrant.seed)


def withdraw(season: Season, caller: Caller, player: UUID) -> None:
    """Their results stand, and their opponents get walkovers. Before the draw, their entry is just removed."""
    with changing(season, caller):
        _withdraw(season, player)
        if playoff := _playoff_with(season, player):
            withdraw(playoff, caller, player)


def _playoff_with(season: Season, player: UUID) -> Season | None:
    playoff = season.playoff
    return playoff if playoff and any(each.person.pk == player for each in entrants_of(playoff)) else None


def withdraw_erased(season: Season) -> None:
    """The caller holds the season's lock."""
    for entrant in one_each(each for each in entrants_of(season) if each.person.erased and not each.withdrawn):
        _withdraw(season, entrant.person.pk)
        advance(season)


def drop_out_redraws(season: Season) -> bool:
    return len(still_in(season)) > 2 and can_be_made_again(season)


def _withdraw(season: Season, player: UUID) -> None:
    theirs = entrants_for(season, player)
    if not season.rounds.exists():
        theirs.delete()
        _number(entrants_of(season))
    elif theirs.filter(withdrawn=False).exists():
        redraw = drop_out_redraws(season)
        begun = Fixture.objects.filter(seats__entrant__in=theirs, round__number__lte=last_begun(season)).distinct()
        won = [match for match in matches(season, begun) if not match.game and match.winner in list(theirs)]
        for match in won:
            match.fixture.seats.update(awarded=Q(entrant=match.winner))
        theirs.filter(withdrawn=False).update(withdrawn=True, missed_play=False)
        if redraw:
            draw_whole(season)


def reinstate(season: Season, caller: Caller, player: UUID) -> None:
    """The rounds that went on without them stand. If they were left out of the draw, they come back as a late entry."""
    with changing(season, caller):
        theirs = entrants_for(season, player)
        _refuse_erased((first := theirs[0]).person)
        left_out = first.person not in [each.person for each in in_the_draw(season)]
        if away := list(theirs.filter(withdrawn=True, missed_play=True)):
            FixtureSeat.objects.filter(pk__in=_missed_seats(season, away)).update(absent=True)
        FixtureSeat.objects.filter(entrant__in=theirs).update(awarded=False)
        theirs.update(withdrawn=False)
        if left_out and not season.is_swiss and season.rounds.exists():
            _fit_in(season, [first])
        if playoff := _playoff_with(season, player):
            reinstate(playoff, caller, player)


def _missed_seats(season: Season, away: list[Entrant]) -> list[int]:
    """Their seats in the finished rounds that play has reached, and at knockout tables whose winner has played on."""
    rounds = rounds_of(season)
    reached = max(last_with_game(season), len(rounds) - 1 if season.is_swiss else 0)
    past = played_on(rounds) | {match for round in rounds[:reached] if round.complete for match in round.matches}
    seats = [seat for match in past if not match.game for seat in match.seats if seat.entrant not in match.present]
    return [seat.pk for seat in seats if seat.entrant in away]


def entrants_for(season: Season, player: UUID) -> QuerySet[Entrant]:
    if found := [entrant.pk for entrant in entrants_of(season) if entrant.person.pk == player]:
        return season.entrants.filter(pk__in=found)
    raise Http404


def reseed(season: Season, caller: Caller, order: Sequence[UUID]) -> None:
    """The players of `order` come first, and the rest keep their order behind them."""
    with changing(season, caller):
        if season.rounds.exists():
            raise Rejected(
                "already_drawn", "The players’ order cannot change after the draw. Take the draw back first."
            )
        wanted = {player: at for at, player in enumerate(order)}
        _number(sorted(entrants_of(season), key=lambda entrant: wanted.get(entrant.person.pk, len(order))))


def _number(entrants: list[Entrant]) -> None:
    for seed, entrant in enumerate(entrants, 1):
        entrant.seed = seed
    Entrant.objects.bulk_update(entrants, ["seed"])
