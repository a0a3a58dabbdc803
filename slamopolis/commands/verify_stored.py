"""`slamopolis verify --all`."""

from collections.abc import Iterator

import click

from analytics.pipeline.checking import differences, league_differences
from games.leagues.models import League
from games.log.models import Game
from games.log.proof.faults import Unsound
from games.log.proof.keys import fingerprint
from replays.audit.examine import examine
from slamopolis import database
from slamopolis.commands.support import progress

GAMES_AT_ONCE = 200


def verify_stored() -> int:
    """The exit status."""
    database.prepare()
    games = entries = receipts = faults = 0
    for game in progress(_every_game(), "Verifying", Game.objects.count()):
        found = examine(game)
        faults += _report(f"Game {game.uuid} of {game.league.slug}", found.faults or _stale(differences(game.pk)))
        games, entries, receipts = games + 1, entries + len(found.rows), receipts + len(found.sign_offs)
    for league in League.objects.order_by("slug"):
        faults += _report(f"League {league.slug}", _stale(league_differences(league.pk)))
    if faults:
        click.echo("`slamopolis rebuild` mends what disagrees with a sound log. Only a backup mends a log.", err=True)
    else:
        click.echo(f"Verified {games:,} games, {entries:,} entries and {receipts:,} receipts. Key: {fingerprint()}")
    return int(bool(faults))


def _stale(projections: list[str]) -> list[Unsound]:
    return [Unsound(f"its stored {name} are not what the log gives") for name in projections]


def _report(subject: str, faults: list[Unsound]) -> int:
    for fault in faults:
        click.echo(f"{subject} {fault}", err=True)
    return len(faults)


def _every_game() -> Iterator[Game]:
    """In short queries, as one long read would pin SQLite's write-ahead log and give each game a stale view."""
    last = 0
    while games := list(Game.objects.filter(pk__gt=last).select_related("league").order_by("pk")[:GAMES_AT_ONCE]):
        yield from games
        last = games[-1].pk
