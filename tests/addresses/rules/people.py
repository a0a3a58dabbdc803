from games.leagues.models import Account, Membership, Player
from games.leagues.roles import Role
from games.people.invitations import invite
from games.people.models import Claim
from games.people.resets import reset_path
from games.people.tokens import issue_token
from tests.addresses.walk import Rule

MERE_MEMBERS = ("player", "scorekeeper", "referee")
# A token or a claim is open to its own member and to organisers.
OTHER_MEMBERS = ("scorekeeper", "referee")


def member(world):
    account = Account.objects.create_user(f"member{Account.objects.count()}")
    Membership.objects.create(league=world.league, account=account, role=Role.PLAYER)
    return {"account": account.pk}


def player(world):
    return {"player": world.league.players.create(name=f"Walker {Player.objects.count()}").pk}


def alias(world):
    return {"player": world.league.players.create(name="Alias", merged_into_id=player(world)["player"]).pk}


def claim(world):
    account = world.club.accounts["player"]
    world.league.claims.all().delete()
    return {"claim": Claim.objects.create(league=world.league, account=account, player_id=player(world)["player"]).pk}


def token(world):
    return {"token": issue_token(world.league, world.club.caller("player"), Role.PLAYER)[0].pk}


def invitation(world):
    return {"invitation": invite(world.league, world.club.caller("organiser"), Role.PLAYER)[0].pk}


def invitation_secret(world):
    return {"secret": invite(world.league, world.club.caller("organiser"), Role.PLAYER)[1].split("/")[-2]}


def reset_secret(world):
    return {"secret": reset_path(Account.objects.get(pk=member(world)["account"])).split("/")[-2]}


RULES = {
    "sign-in": Rule(get="visitor", post="visitor"),
    "sign-out": Rule(post="visitor"),
    "forgotten-password": Rule(get="visitor", post="visitor"),
    # Accounts exist in the walk's world, so this link is spent for everyone.
    "first-account": Rule(get="nobody", post="nobody", arguments=lambda world: {"secret": "spent"}),
    "reset-password": Rule(get="visitor", post="visitor", arguments=reset_secret),
    "invitation": Rule(get="visitor", post="visitor", arguments=invitation_secret),
    "account": Rule(get="outsider"),
    "change-password": Rule(get="outsider", post="outsider"),
    "change-email": Rule(get="outsider", post="outsider"),
    "delete-own-account": Rule(get="outsider", post="outsider"),
    "accounts": Rule(get="owner"),
    "jobs": Rule(get="owner", post="owner"),
    "make-reset-link": Rule(get="owner", post="owner", arguments=member),
    "delete-account": Rule(get="owner", post="owner", arguments=member),
    "new-league": Rule(get="outsider", post="outsider", besides=MERE_MEMBERS),
    "leave-league": Rule(get="player", post="player", members_only=True),
    "manage": Rule(get="organiser", post="organiser"),
    "archive-league": Rule(post="organiser"),
    "unarchive-league": Rule(post="organiser"),
    "members": Rule(get="organiser"),
    "member": Rule(get="organiser", post="organiser", arguments=member),
    "remove-member": Rule(get="organiser", post="organiser", arguments=member),
    "decide-claim": Rule(post="organiser", arguments=claim),
    "invitations": Rule(get="organiser"),
    "new-invitation": Rule(get="organiser", post="organiser"),
    "revoke-invitation": Rule(get="organiser", post="organiser", arguments=invitation),
    "tokens": Rule(get="player", post="player", members_only=True),
    "revoke-token": Rule(get="player", post="player", arguments=token, members_only=True, besides=OTHER_MEMBERS),
    "players": Rule(get="player"),
    "new-players": Rule(get="organiser", post="organiser"),
    "new-player": Rule(get="organiser", post="organiser"),
    "merges": Rule(get="organiser", post="organiser"),
    "withdraw-claim": Rule(post="player", arguments=claim, besides=OTHER_MEMBERS),
    "edit-player": Rule(get="organiser", post="organiser", arguments=player),
    "claim-player": Rule(post="player", arguments=player),
    "unlink-player": Rule(get="organiser", post="organiser", arguments=player),
    "unmerge-player": Rule(post="organiser", arguments=alias),
    "erase-player": Rule(get="organiser", post="organiser", arguments=player),
    "api-leagues": Rule(get="visitor", post="outsider", page=False),
    "api-league": Rule(get="player", patch="organiser", page=False),
    "api-members": Rule(get="organiser", page=False),
    "api-member": Rule(patch="organiser", delete="organiser", arguments=member, page=False),
    "api-invitations": Rule(get="organiser", post="organiser", page=False),
    "api-invitation": Rule(delete="organiser", arguments=invitation, page=False),
    "api-tokens": Rule(get="player", post="player", members_only=True, page=False),
    "api-token": Rule(delete="player", arguments=token, besides=OTHER_MEMBERS, page=False),
    "api-players": Rule(get="player", post="organiser", page=False),
    "api-player": Rule(get="player", patch="organiser", arguments=player, page=False),
    "api-player-account": Rule(delete="organiser", arguments=player, page=False),
    "api-erasure": Rule(post="organiser", arguments=player, page=False),
    "api-claims": Rule(get="player", post="player", members_only=True, page=False),
    "api-claim": Rule(patch="organiser", delete="player", arguments=claim, besides=OTHER_MEMBERS, page=False),
    "api-merges": Rule(get="organiser", post="organiser", page=False),
    "api-merge-suggestions": Rule(get="organiser", page=False),
    "api-merge": Rule(delete="organiser", arguments=alias, page=False),
}
