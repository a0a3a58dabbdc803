"""Players, and their claims and merges."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta, Struct, UnsetType

from games.api.endpoints import Endpoint, Paged, Paging, matching, operation
from games.leagues.models import MAX_EMAIL, Player
from games.leagues.roles import Role
from games.leagues.short_names import MAX_SHORT
from games.people import claims, merging, players
from games.people.api.leagues import Name
from games.people.api.members import Label
from games.people.models import Claim
from games.store.service.callers import Caller

Email = Annotated[str, Meta(max_length=MAX_EMAIL)]


class PlayerNamed(Struct):
    id: UUID
    name: str


class PlayerShown(PlayerNamed):
    """Only organisers get `email` and `account`. For a visitor, `name` is `short_name` unless the league shows more."""

    aliases: list[PlayerNamed]
    erased: bool
    short_name: str
    email: str | UnsetType = UNSET
    account: UUID | UnsetType | None = UNSET


class PlayerSearch(Paging):
    search: Label = ""


class PlayerWanted(Struct, forbid_unknown_fields=True):
    name: Name
    email: Email = ""


class PlayerChanges(Struct, forbid_unknown_fields=True):
    """An empty `short_name` is made from the name again."""

    name: Name | None = None
    email: Email | None = None
    short_name: Annotated[str, Meta(max_length=MAX_SHORT)] | None = None


class ClaimShown(Struct):
    id: UUID
    username: str
    player: PlayerNamed
    refused: bool
    created_at: datetime


class ClaimFilters(Paging):
    refused: bool | None = None


class ClaimWanted(Struct, forbid_unknown_fields=True):
    player: UUID


class ClaimDecision(Struct, forbid_unknown_fields=True):
    approve: bool


class MergeShown(Struct):
    duplicate: PlayerNamed
    into: PlayerNamed


class MergeFilters(Paging):
    into: UUID | None = None


class MergeWanted(Struct, forbid_unknown_fields=True):
    duplicate: UUID
    into: UUID


def _named(player: Player) -> PlayerNamed:
    return PlayerNamed(player.id, player.name)


def player_shown(person: Player, caller: Caller) -> PlayerShown:
    aliases = [_named(alias) for alias in person.aliases.all()]
    shown = PlayerShown(person.id, person.name, aliases, person.erased, person.short_name)
    if caller.may_organise:
        shown.email, shown.account = players.email_of(person), person.account_id
    return shown


def _claim(claim: Claim) -> ClaimShown:
    return ClaimShown(claim.id, claim.account.username, _named(claim.player.person), claim.refused, claim.created_at)


def _merge(alias: Player) -> MergeShown:
    return MergeShown(_named(alias), _named(alias.person))


class Players(Endpoint):
    @operation(query=PlayerSearch, answer=Paged[PlayerShown], name="players_list")
    def get(self, query: PlayerSearch) -> Paged[PlayerShown]:
        """The league's players by name, leaving out the erased. `search` finds aliases too."""
        found = players.search_people(self.league, query.search)
        return self.paged(found, query, lambda person: player_shown(person, self.caller), "search_name", "id")

    @operation(Role.ORGANISER, body=PlayerWanted, answer=PlayerShown, status=201, name="players_create")
    def post(self, body: PlayerWanted) -> PlayerShown:
        """Add a player."""
        return player_shown(players.add_player(self.league, body.name, body.email), self.caller)


class OnePlayer(Endpoint):
    @operation(answer=PlayerShown, name="player_read")
    def get(self, player: UUID) -> PlayerShown:
        """One player. An alias's id gives the player whom it was merged into."""
        return player_shown(get_object_or_404(self.league.players, pk=player).person, self.caller)

    @operation(Role.ORGANISER, body=PlayerChanges, answer=PlayerShown, name="player_change")
    def patch(self, player: UUID, body: PlayerChanges) -> PlayerShown:
        """Rename a player, or change their short name or e-mail address."""
        changed = players.change_player(self.league, player, body.name, body.email, body.short_name)
        return player_shown(changed, self.caller)


class PlayerAccount(Endpoint):
    @operation(Role.ORGANISER, status=204, name="player_unlink")
    def delete(self, player: UUID) -> None:
        """Unlink a player from their account, which stays a member."""
        claims.unlink_account(self.league, player)


class Claims(Endpoint):
    @operation(Role.PLAYER, query=ClaimFilters, answer=Paged[ClaimShown], name="claims_list")
    def get(self, query: ClaimFilters) -> Paged[ClaimShown]:
        """Every waiting or refused claim for an organiser, and their own for anyone else."""
        found = matching(claims.claims_for(self.league, self.caller), refused=query.refused)
        return self.paged(found, query, _claim, "created_at")

    @operation(Role.PLAYER, body=ClaimWanted, answer=ClaimShown, status=201, name="claims_create")
    def post(self, body: ClaimWanted) -> ClaimShown:
        """Claim a record for the signed-in member, or for the member who made the token."""
        return _claim(claims.make_claim(self.league, self.caller, body.player))


class OneClaim(Endpoint):
    @operation(Role.ORGANISER, body=ClaimDecision, answer=ClaimShown, name="claim_decide")
    def patch(self, claim: UUID, body: ClaimDecision) -> ClaimShown:
        """Approve or refuse a claim."""
        return _claim(claims.decide_claim(self.league, claim, body.approve))

    @operation(Role.PLAYER, status=204, name="claim_withdraw")
    def delete(self, claim: UUID) -> None:
        """Withdraw a claim."""
        claims.withdraw_claim(self.league, self.caller, claim)


class Merges(Endpoint):
    @operation(Role.ORGANISER, query=MergeFilters, answer=Paged[MergeShown], name="merges_list")
    def get(self, query: MergeFilters) -> Paged[MergeShown]:
        """The merges that stand."""
        found = matching(merging.aliases_of(self.league), merged_into=query.into)
        return self.paged(found, query, _merge, "search_name", "id")

    @operation(Role.ORGANISER, body=MergeWanted, answer=MergeShown, status=201, name="merges_create")
    def post(self, body: MergeWanted) -> MergeShown:
        """Merge a duplicate into the player whose name is kept."""
        return _merge(merging.merge(self.league, body.duplicate, body.into))


class MergeSuggestions(Endpoint):
    @operation(Role.ORGANISER, answer=list[MergeShown], name="merges_suggest")
    def get(self) -> list[MergeShown]:
        """Pairs of players whose names are nearly the same, and who could be merged."""
        return [MergeShown(_named(one), _named(other)) for one, other in merging.suggestions(self.league)]


class OneMerge(Endpoint):
    @operation(Role.ORGANISER, status=204, name="merge_undo")
    def delete(self, player: UUID) -> None:
        """Undo the merge of this duplicate."""
        merging.unmerge(self.league, player)
