from games.leagues.models import Player
from replays.disputes import disputing
from tests.addresses.walk import Rule
from tests.replays.disputing import PHOTO


def dispute(world):
    """Opened by the cast's player, who played. The scorekeeper played too, and so is a party."""
    for who, seat in zip(("player", "scorekeeper"), world.game.seats.all(), strict=False):
        Player.objects.filter(pk=seat.player_id).update(account=world.club.accounts[who])
    opened = world.game.disputes.first() or disputing.open_dispute(
        world.game, world.club.caller("player"), "2", "It flipped", PHOTO
    )
    return {"dispute": opened.id}


def photo(world):
    return dispute(world) | {"comment": world.game.disputes.get().comments.get().id}


def withdrawn(world):
    arguments = dispute(world)
    for each in disputing.open_disputes(world.game):
        disputing.withdraw(each, world.club.caller("player"))
    return arguments


RULES = {
    "dispute-queue": Rule(get="referee"),
    "disputes": Rule(get="player"),
    "new-dispute": Rule(get="player", post="player", members_only=True),
    "dispute": Rule(get="player", post="player", members_only=True, arguments=dispute),
    "withdraw-dispute": Rule(post="player", arguments=dispute, page=False),
    "dispute-photo": Rule(get="player", members_only=True, arguments=photo, page=False),
    "api-dispute-queue": Rule(get="referee", page=False),
    "api-disputes": Rule(get="player", post="player", page=False),
    "api-dispute": Rule(get="player", members_only=True, arguments=dispute, page=False),
    # The walk's ladder cannot say "only its opener", so it is shown one that is closed already.
    "api-withdraw-dispute": Rule(post="player", arguments=withdrawn, page=False),
    "api-dispute-comments": Rule(get="player", post="player", members_only=True, arguments=dispute, page=False),
    "api-dispute-photo": Rule(get="player", members_only=True, arguments=photo, page=False),
}
