from django.contrib.auth.views import LogoutView
from django.urls import path

from games.people.api import leagues as leagues_api
from games.people.api import members as members_api
from games.people.api import players as players_api
from games.people.pages import account, grants, jobs, leagues, members, players, signing_in

_LEAGUE = "leagues/<slug:league>/"
_MANAGE, _PLAYERS, _CALLS = f"{_LEAGUE}manage/", f"{_LEAGUE}players/", f"api/v1/{_LEAGUE}"

urlpatterns = [
    path("sign-in/", signing_in.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("forgotten-password/", signing_in.forgotten, name="forgotten-password"),
    path("link/first-account/<str:secret>/", signing_in.first_account, name="first-account"),
    path("link/password/<str:secret>/", signing_in.reset_password, name="reset-password"),
    path("link/invitation/<str:secret>/", grants.open_invitation, name="invitation"),
    path("account/", account.account, name="account"),
    path("account/password/", account.change_password, name="change-password"),
    path("account/email/", account.change_email, name="change-email"),
    path("account/delete/", account.delete_account, name="delete-own-account"),
    path("jobs/", jobs.jobs, name="jobs"),
    path("accounts/", account.accounts, name="accounts"),
    path("accounts/<uuid:account>/password-link/", account.make_reset_link, name="make-reset-link"),
    path("accounts/<uuid:account>/delete/", account.delete_account, name="delete-account"),
    path("new-league/", leagues.new_league, name="new-league"),
    path(f"{_LEAGUE}leave/", account.leave, name="leave-league"),
    path(_MANAGE, leagues.settings, name="manage"),
    path(f"{_MANAGE}archive/", leagues.archive, {"archived": True}, name="archive-league"),
    path(f"{_MANAGE}unarchive/", leagues.archive, {"archived": False}, name="unarchive-league"),
    path(f"{_MANAGE}members/", members.members, name="members"),
    path(f"{_MANAGE}members/<uuid:account>/", members.member, name="member"),
    path(f"{_MANAGE}members/<uuid:account>/remove/", members.remove, name="remove-member"),
    path(f"{_MANAGE}claims/<uuid:claim>/", members.decide, name="decide-claim"),
    path(f"{_MANAGE}invitations/", grants.invitations, name="invitations"),
    path(f"{_MANAGE}invitations/new/", grants.new_invitation, name="new-invitation"),
    path(f"{_MANAGE}invitations/<uuid:invitation>/revoke/", grants.revoke_invitation, name="revoke-invitation"),
    path(f"{_MANAGE}tokens/", grants.tokens, name="tokens"),
    path(f"{_MANAGE}tokens/<uuid:token>/revoke/", grants.revoke_token, name="revoke-token"),
    path(_PLAYERS, players.players, name="players"),
    path(f"{_PLAYERS}new/", players.new_player, name="new-player"),
    path(f"{_PLAYERS}merges/", players.merges, name="merges"),
    path(f"{_PLAYERS}claims/<uuid:claim>/withdraw/", players.withdraw, name="withdraw-claim"),
    path(f"{_PLAYERS}<uuid:player>/edit/", players.edit_player, name="edit-player"),
    path(f"{_PLAYERS}<uuid:player>/claim/", players.claim, name="claim-player"),
    path(f"{_PLAYERS}<uuid:player>/unlink/", players.unlink, name="unlink-player"),
    path(f"{_PLAYERS}<uuid:player>/unmerge/", players.unmerge, name="unmerge-player"),
    path("api/v1/leagues/", leagues_api.Leagues.as_view(), name="api-leagues"),
    path(_CALLS, leagues_api.OneLeague.as_view(), name="api-league"),
    path(f"{_CALLS}members/", members_api.Members.as_view(), name="api-members"),
    path(f"{_CALLS}members/<uuid:account>/", members_api.OneMember.as_view(), name="api-member"),
    path(f"{_CALLS}invitations/", members_api.Invitations.as_view(), name="api-invitations"),
    path(f"{_CALLS}invitations/<uuid:invitation>/", members_api.OneInvitation.as_view(), name="api-invitation"),
    path(f"{_CALLS}tokens/", members_api.Tokens.as_view(), name="api-tokens"),
    path(f"{_CALLS}tokens/<uuid:token>/", members_api.OneToken.as_view(), name="api-token"),
    path(f"{_CALLS}players/", players_api.Players.as_view(), name="api-players"),
    path(f"{_CALLS}players/<uuid:player>/", players_api.OnePlayer.as_view(), name="api-player"),
    path(f"{_CALLS}players/<uuid:player>/account/", players_api.PlayerAccount.as_view(), name="api-player-account"),
    path(f"{_CALLS}claims/", players_api.Claims.as_view(), name="api-claims"),
    path(f"{_CALLS}claims/<uuid:claim>/", players_api.OneClaim.as_view(), name="api-claim"),
    path(f"{_CALLS}merges/", players_api.Merges.as_view(), name="api-merges"),
    path(f"{_CALLS}merges/suggestions/", players_api.MergeSuggestions.as_view(), name="api-merge-suggestions"),
    path(f"{_CALLS}merges/<uuid:player>/", players_api.OneMerge.as_view(), name="api-merge"),
]
