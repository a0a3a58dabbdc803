"""Finds what an address names, for whoever asks. What they may not see is not found, just as if it did not exist."""

from dataclasses import replace
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest

from games.access import grants
from games.access.models import Grant, Scope
from games.engine.log.entries import Actor
from games.leagues import readers
from games.leagues.models import League, Player
from games.leagues.roles import Role
from games.store.log import repository, sql
from games.store.log.models import Game, Status
from games.store.projector.models import Seat
from games.store.service.callers import Caller

_ROLE = "SELECT role FROM leagues_membership WHERE account_id = %s AND league_id = %s"


def caller_in(league: League, request: HttpRequest, token: Grant | None = None) -> Caller:
    """A member is themselves, whatever passes their browser holds."""
    if token and token.league_id != league.pk:
        return Caller(Role.VISITOR)
    if token:
        return _holder(token) if token.player_id else Caller(Role(token.role), token.actor, token.issued_by_id)
    caller = _signed_in(league, request)
    passes = [] if caller.is_member else grants.held_passes(request, league)
    return _holder(passes[0]) if passes else caller


def _holder(grant: Grant) -> Caller:
    """A pass gives no role. It follows its player through a merge, and back."""
    assert grant.player
    return Caller(Role.VISITOR, grant.actor, player=grant.player.merged_into_id or grant.player.pk)


def players_in_person(league: League, request: HttpRequest, token: Grant | None = None) -> list[Caller]:
    """A caller for each player whom the request may act as: a member's own, then those of its passes.

    None has more than a player's role. An API token is nobody in person, as it may be in anyone's hands.
    """
    if token:
        return [_holder(token)] if token.scope == Scope.PASS and token.league_id == league.pk else []
    caller, found = _signed_in(league, request), []
    if caller.is_member and (own := league.players.filter(account=caller.account, merged_into=None).first()):
        found.append(replace(caller, role=Role.PLAYER, player=own.pk))
    return found + [_holder(each) for each in grants.held_passes(request, league)]


def find_player(
    league: League, request: HttpRequest, player: UUID, token: Grant | None = None
) -> tuple[Player, Caller]:
    """For the addresses at which a player acts. To everyone else, the organiser included, they are not found."""
    found = league.players.filter(pk=player).select_related("merged_into").first()
    for caller in players_in_person(league, request, token):
        if found and caller.player == found.person.pk:
            return found.person, caller
    raise Http404


def _signed_in(league: League, request: HttpRequest) -> Caller:
    if not request.user.is_authenticated:
        return Caller(Role.VISITOR)
    account = request.user.pk
    found = sql.fetch(_ROLE, [account.hex, league.pk])
    return Caller(Role(found[0][0]) if found else Role.VISITOR, Actor("account", account), account)


def find_league(
    request: HttpRequest, slug: str, token: Grant | None = None, watch: bool = False
) -> tuple[League, Caller]:
    """`watch` marks the few addresses that a watch link opens."""
    if league := League.objects.filter(slug=slug).first():
        caller = caller_in(league, request, token)
        if sees_league(caller, league) or (watch and grants.held(request, Scope.WATCH_LINK, league)):
            readers.admit(league, caller.is_known)
            return league, caller
    raise Http404


def find_game(
    request: HttpRequest, uuid: UUID, token: Grant | None = None, role: Role = Role.VISITOR, watch: bool = False
) -> tuple[Game, Caller]:
    """`role` is what the address needs. A scoring link opens what anyone may see and what a scorekeeper may do,
    but not what is there for the league's members as such. In their own game, a player may keep the score."""
    game, caller = _game_for(request, uuid, token, role, watch)
    readers.admit(game.league, caller.is_known)
    return game, caller


def _game_for(request: HttpRequest, uuid: UUID, token: Grant | None, role: Role, watch: bool) -> tuple[Game, Caller]:
    if game := repository.game(uuid):
        league, caller = game.league, caller_in(game.league, request, token)
        may_use_link = not (caller.may_score or token or role == Role.PLAYER)
        if may_use_link and (link := grants.held(request, Scope.SCORING_LINK, league, game)):
            return game, Caller(Role.SCOREKEEPER, Actor("link", link), caller.account, guest=not caller.is_member)
        if not caller.may_score and (own := _at_own_game(request, game, token, role)):
            return game, own
        if sees_game(caller, league, game.status):
            return game, caller
        if watch and not _hidden(caller, league, game.status) and grants.held(request, Scope.WATCH_LINK, league):
            return game, caller
    raise Http404


def _at_own_game(request: HttpRequest, game: Game, token: Grant | None, role: Role) -> Caller | None:
    scoring = role == Role.SCOREKEEPER or (role == Role.VISITOR and game.status == Status.PLAYING)
    for caller in players_in_person(game.league, request, token):
        if caller.played_in(game):
            return replace(caller, role=Role.SCOREKEEPER if scoring else Role.PLAYER, guest=caller.by_pass)
    return None


def sees_game(caller: Caller, league: League, status: str) -> bool:
    return sees_league(caller, league) and not _hidden(caller, league, status)


def _hidden(caller: Caller, league: League, status: str) -> bool:
    return status == Status.PLAYING and not sees_live(caller, league)


def sees_league(caller: Caller, league: League) -> bool:
    return caller.is_member or caller.by_pass or (league.public and not league.archived)


def sees_live(caller: Caller, league: League) -> bool:
    return caller.may_score or not league.hide_live


def visible_games(caller: Caller, league: League, player: UUID | None = None) -> QuerySet[Game]:
    games = league.games.all()
    if player:  # by key alone: given the league too, SQLite goes through its games until it has a page of theirs
        theirs = Seat.objects.filter(player__in=league.players.filter(Q(pk=player) | Q(merged_into=player)))
        games = Game.objects.filter(pk__in=theirs.values("game")).prefetch_related("league")
    return games if sees_live(caller, league) else games.exclude(status=Status.PLAYING)
