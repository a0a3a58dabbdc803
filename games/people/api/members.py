"""Members, invitations and tokens."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct

from games.access import grants
from games.access.models import Grant
from games.access.network import absolute_url
from games.api.endpoints import Endpoint, Paged, Paging, S, operation, shaped
from games.leagues.names import MAX_NAME
from games.leagues.roles import MEMBER_ROLES, Role, RoleWord
from games.people import invitations, members, tokens

Label = Annotated[str, Meta(max_length=MAX_NAME)]


class MemberShown(Struct):
    account: UUID
    username: str
    role: str
    player: UUID | None


class MemberFilters(Paging):
    search: Label = ""
    role: RoleWord | None = None


class MemberChange(Struct, forbid_unknown_fields=True):
    role: RoleWord


class GrantFilters(Paging):
    role: RoleWord | None = None
    working: bool | None = None


class InvitationShown(Struct):
    """`state` is open, used, expired or revoked."""

    id: UUID
    role: str
    label: str
    player: UUID | None
    state: str
    uses: int
    max_uses: int
    expires_at: datetime


class InvitationMade(InvitationShown):
    link: str


class InvitationWanted(Struct, forbid_unknown_fields=True):
    role: RoleWord
    days: Annotated[int, Meta(ge=1, le=invitations.MAX_DAYS)] = invitations.USUAL_DAYS
    max_uses: Annotated[int, Meta(ge=1, le=invitations.MAX_USES)] = 1
    label: Label = ""
    player: UUID | None = None


class TokenShown(Struct):
    id: UUID
    role: str
    label: str
    issued_by: UUID | None
    created_at: datetime
    revoked_at: datetime | None


class TokenMade(TokenShown):
    token: str


class TokenWanted(Struct, forbid_unknown_fields=True):
    role: RoleWord
    label: Label = ""


def _member(member: Any) -> MemberShown:
    return MemberShown(member.account_id, member.account.username, Role(member.role).word, member.player_id)


def _shown(shape: type[S], grant: Grant, **given: str) -> S:
    """`given` is the secret, which a grant does not keep."""
    return shaped(shape, grant, role=Role(grant.role).word, **given)


def _in_role(role: str | None) -> dict[str, Role]:
    return {"role": MEMBER_ROLES[role]} if role else {}


class Members(Endpoint):
    @operation(Role.ORGANISER, query=MemberFilters, answer=Paged[MemberShown], name="members_list")
    def get(self, query: MemberFilters) -> Paged[MemberShown]:
        """The league's members, by user name. People join by invitation."""
        found = members.members_of(self.league, query.search).filter(**_in_role(query.role))
        return self.paged(found, query, _member, "name")


class OneMember(Endpoint):
    @operation(Role.ORGANISER, body=MemberChange, answer=MemberShown, name="member_change")
    def patch(self, account: UUID, body: MemberChange) -> MemberShown:
        """Change a role. Lowering it revokes the tokens and links that the member made."""
        members.set_role(self.league, account, MEMBER_ROLES[body.role])
        return _member(get_object_or_404(members.members_of(self.league), account=account))

    @operation(Role.ORGANISER, status=204, name="member_remove")
    def delete(self, account: UUID) -> None:
        """Remove a member from this league, and revoke what they made. Their account stays."""
        members.remove_member(self.league, account)


class Invitations(Endpoint):
    @operation(Role.ORGANISER, query=GrantFilters, answer=Paged[InvitationShown], name="invitations_list")
    def get(self, query: GrantFilters) -> Paged[InvitationShown]:
        """The league's invitations, latest first, without their links."""
        found = invitations.invitations_of(self.league).working(query.working).filter(**_in_role(query.role))
        return self.paged(found, query, lambda each: _shown(InvitationShown, each), "-created_at")

    @operation(Role.ORGANISER, body=InvitationWanted, answer=InvitationMade, status=201, name="invitations_create")
    def post(self, body: InvitationWanted) -> InvitationMade:
        """Make an invitation. Its link is given only this once."""
        made, path = invitations.invite(
            self.league, self.caller, MEMBER_ROLES[body.role], body.days, body.max_uses, body.label, body.player
        )
        return _shown(InvitationMade, made, link=absolute_url(self.request._request, path))


class OneInvitation(Endpoint):
    @operation(Role.ORGANISER, status=204, name="invitation_revoke")
    def delete(self, invitation: UUID) -> None:
        """Revoke an invitation."""
        grants.revoke_one(invitations.invitations_of(self.league), invitation)


class Tokens(Endpoint):
    @operation(Role.PLAYER, query=GrantFilters, answer=Paged[TokenShown], name="tokens_list")
    def get(self, query: GrantFilters) -> Paged[TokenShown]:
        """Every token for an organiser, and their own for anyone else, without the secrets."""
        found = tokens.tokens_for(self.league, self.caller).working(query.working).filter(**_in_role(query.role))
        return self.paged(found, query, lambda each: _shown(TokenShown, each), "-created_at")

    @operation(Role.PLAYER, body=TokenWanted, answer=TokenMade, status=201, name="tokens_create")
    def post(self, body: TokenWanted) -> TokenMade:
        """Make a token with a role no higher than the caller's. Its secret is given only this once."""
        made, secret = tokens.issue_token(self.league, self.caller, MEMBER_ROLES[body.role], body.label)
        return _shown(TokenMade, made, token=secret)


class OneToken(Endpoint):
    @operation(Role.PLAYER, status=204, name="token_revoke")
    def delete(self, token: UUID) -> None:
        """Revoke a token, and every token, invitation, link, table code and pass that was made with it."""
        grants.revoke_one(tokens.tokens_for(self.league, self.caller), token)
