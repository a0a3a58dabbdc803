"""Who is asking, and what the service lets them do."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from uuid import UUID

from django.db.models import Q

from games.engine.log.entries import Actor
from games.engine.rejections import NotAllowed
from games.leagues.models import League, Player, linked_accounts
from games.leagues.roles import Role
from games.store.log.models import Game


@dataclass(frozen=True)
class Caller:
    role: Role
    actor: Actor | None = None
    account: UUID | None = None  # the person behind the account or token, where that is known
    guest: bool = False  # has their role in one game only, by a scoring link or a pass, and is not in the league
    player: UUID | None = None  # whom they act as, in person: by that player's pass, or signed in

    @property
    def is_member(self) -> bool:
        return self.role >= Role.PLAYER and not self.guest

    @property
    def is_known(self) -> bool:
        """A member, a player with a pass, or whoever was trusted with a game's score. They see full names."""
        return self.role >= Role.PLAYER or self.by_pass

    @property
    def by_link(self) -> bool:
        return self.actor is not None and self.actor.kind == "link"

    @property
    def by_pass(self) -> bool:
        return self.actor is not None and self.actor.kind == "pass"

    @property
    def own_game(self) -> bool:
        """They keep the score only because they are playing."""
        return self.player is not None and self.role == Role.SCOREKEEPER

    @property
    def for_one_game(self) -> bool:
        return self.by_link or self.own_game

    @property
    def may_score(self) -> bool:
        return self.role >= Role.SCOREKEEPER

    @property
    def may_referee(self) -> bool:
        return self.role >= Role.REFEREE

    @property
    def may_organise(self) -> bool:
        return self.role >= Role.ORGANISER

    def played_in(self, game: Game) -> bool:
        if self.player:
            return game.seats.filter(Q(player=self.player) | Q(player__merged_into=self.player)).exists()
        theirs = Q(player__account=self.account) | Q(player__merged_into__account=self.account)
        return self.account is not None and game.seats.filter(theirs).exists()

    def may_rule_on(self, game: Game) -> bool:
        return self.may_referee and not self._ever_was(_seated_in(game))

    def writing_to(self, league: League) -> Actor:
        if not self.may_score or not self.actor:
            raise NotAllowed("role_needed", "Only a scorekeeper, referee or organiser can record games.")
        require_open(league)
        return self.actor

    def require_referee(self, game: Game | None = None, seating: Iterable[Player] = ()) -> None:
        """`seating` are the players of a game that is not stored yet, or whom the ruling would seat."""
        if not self.may_referee:
            raise NotAllowed("referee_needed", "Only a referee can make a ruling.")
        if self._ever_was(chain(seating, _seated_in(game) if game else ())):
            raise NotAllowed("own_game", "A referee who played in a game cannot rule on it.")

    def _ever_was(self, players: Iterable[Player]) -> bool:
        return self.account is not None and self.account in linked_accounts(players)


def _seated_in(game: Game) -> Iterable[Player]:
    return Player.objects.filter(pk__in=game.seats.values("player"))


def require_open(league: League) -> None:
    if league.archived:
        raise NotAllowed("league_archived", "This league is archived. An organiser can bring it back under Manage.")


# Whoever runs a command has the database in their hands already.
COMMAND_LINE = Caller(Role.ORGANISER, Actor("import"))
