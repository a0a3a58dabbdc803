"""Who is in a season: entries, seeding, drop-outs and late entries."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404

from games.engine.rejections import Rejected
from games.leagues.models import Player
from games.leagues.roster import BadNames, Roster
from games.seasons.changing import changing
from games.seasons.drawing import draw_whole
from games.seasons.models import MAX_ENTRANTS, Entrant, FixtureSeat, Season
from games.seasons.schedule import Match, State, entrants_of, last_begun, rounds_of
from games.store.service.callers import Caller


def enter(season: Season, caller: Caller, names: Sequence[str]) -> None:
    """They are seeded in this order, after those already in. A name that the league does not know becomes a player."""
    with changing(season, caller):
        if not season.scheduled:
            raise Rejected("no_entries", "An open season needs no entries: whoever plays between its dates is in it.")
        if len(names) > MAX_ENTRANTS:
            raise _too_many()
        entered = entrants_of(season)
        known, last = {each.person for each in entered}, max((each.seed for each in entered), default=0)
        players = [player for player in _players(season, names) if player not in known]
        if len(entered) + len(players) > MAX_ENTRANTS:
            raise _too_many()
        new = [season.entrants.create(player=player, seed=seed) for seed, player in enumerate(players, last + 1)]
        if new and season.rounds.exists():
            _fit_in(season, new)


def _too_many() -> Rejected:
    return Rejected("too_many_players", f"A scheduled season holds {MAX_ENTRANTS} players at most.")


def _players(season: Season, names: Sequence[str]) -> list[Player]:
    roster = Roster(season.league)
    try:
        players = list(dict.fromkeys(roster.player(name) for name in names))
    except BadNames as error:
        raise Rejected("bad_names", str(error)) from None
    roster.save()
    return players


def _fit_in(season: Season, late: list[Entrant]) -> None:
    if season.is_swiss:
        rounds = rounds_of(season)
        byes = [] if rounds[-1].complete else _byes(rounds[-1].matches)
    elif season.is_knockout and last_begun(season):
        rounds = rounds_of(season)
        played_on = [
            feeder for round in rounds[1:] for match in round.matches if match.game for feeder in match.feeders
        ]
        byes = _byes([match for match in rounds[0].matches if match not in played_on])
        if len(byes) < len(late):
            raise Rejected(
                "bracket_full",
                f"Once a knockout has begun, a late entrant needs a first-round bye to take. It has {len(byes)} left.",
            )
    else:
        draw_whole(season)
        return
    for entrant, match in zip(late, byes, strict=False):
        position = 1 - match.seats[0].position if match.seats[0].position < 2 else 0
        match.fixture.seats.create(round=match.fixture.round, entrant=entrant, position=position)


def _byes(matches: list[Match]) -> list[Match]:
    """The worst seed's first."""
    byes = [match for match in matches if match.state == State.BYE and len(match.seats) == 1]
    return sorted(byes, key=lambda match: -match.seats[0].entrant.seed)


def withdraw(season: Season, caller: Caller, player: UUID) -> None:
    """Their results stand, and their opponents get walkovers. Before any play, they just leave the draw."""
    with changing(season, caller):
        theirs, drawn = _entrants_for(season, player), season.rounds.exists()
        theirs.update(withdrawn=True)
        if last_begun(season) or (drawn and season.is_swiss):
            return
        if drawn:
            draw_whole(season)
        theirs.delete()
        _number(entrants_of(season))


def reinstate(season: Season, caller: Caller, player: UUID) -> None:
    """In a round robin they can catch up on every fixture. Elsewhere the rounds that went on without them stand."""
    with changing(season, caller):
        theirs = _entrants_for(season, player).filter(withdrawn=True)
        if season.is_swiss or season.is_knockout:
            rounds = rounds_of(season)
            now = len(rounds) if season.is_swiss else last_begun(season)
            missed = [match.fixture for round in rounds[: max(now - 1, 0)] for match in round.matches if not match.game]
            FixtureSeat.objects.filter(entrant__in=theirs, fixture__in=missed).update(absent=True)
        theirs.update(withdrawn=False)


def _entrants_for(season: Season, player: UUID) -> QuerySet[Entrant]:
    if found := [entrant.pk for entrant in entrants_of(season) if entrant.person.pk == player]:
        return season.entrants.filter(pk__in=found)
    raise Http404


def reseed(season: Season, caller: Caller, order: Sequence[UUID]) -> None:
    """The players of `order` come first, and the rest keep their order behind them."""
    with changing(season, caller):
        if season.rounds.exists():
            raise Rejected("already_drawn", "Seeds cannot change after the draw. Take the draw back first.")
        wanted = {player: at for at, player in enumerate(order)}
        _number(sorted(entrants_of(season), key=lambda entrant: wanted.get(entrant.person.pk, len(order))))


def _number(entrants: list[Entrant]) -> None:
    for seed, entrant in enumerate(entrants, 1):
        entrant.seed = seed
    Entrant.objects.bulk_update(entrants, ["seed"])
