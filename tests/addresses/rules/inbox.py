"""The inbox's addresses name nobody, so anyone may open them and finds only their own."""

from slamopolis.inbox import mail
from slamopolis.posts.models import Destination
from tests.addresses.walk import Rule


def destination(world):
    settings = {"label": "Parents", "service": "JSON", "results": True, "recaps": True, "place": 0}
    return {"destination": Destination.objects.create(league=world.league, **settings).pk}


def secret(world):
    return {"secret": mail.unsubscribe_path(mail.mailbox_of("ada@example.org")).split("/")[-2]}


RULES = {
    "inbox": Rule(get="visitor"),
    "inbox-count": Rule(get="visitor", page=False),
    "inbox-read": Rule(post="visitor"),
    "inbox-mail": Rule(post="outsider"),
    "unsubscribe": Rule(get="visitor", post="visitor", arguments=secret),
    "api-inbox": Rule(get="visitor", besides=("visitor",), page=False),  # any pass or account gets in
    "api-inbox-item": Rule(delete="nobody", arguments=lambda world: {"item": "0" * 16}, page=False),
    "api-changes": Rule(get="player", page=False),
    "destinations": Rule(get="owner"),
    "new-destination": Rule(get="owner", post="owner"),
    "test-destination": Rule(post="owner", arguments=destination),
    "remove-destination": Rule(get="owner", post="owner", arguments=destination),
    "league-destinations": Rule(get="organiser"),
}
