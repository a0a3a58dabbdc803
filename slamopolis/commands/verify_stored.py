"""`slamopolis verify --all`."""

from collections.abc import Iterator

import click

from games.log.models import Game
from games.log.proof.keys import fingerprint
from replays.audit.examine import examine
from slamopolis import database
from slamopolis.commands.support import progress

GAMES_AT_ONCE = 200


def verify_stored() -> int:
    """The exit status."""
    database.prepare()
    games = entries = receipts = failed = 0
    for game in progress(_every_game(), "Verifying", Game.objects.count()):
        found = examine(game)
        for fault in found.faults:
            click.echo(f"Game {game.uuid} of {game.league.slug} {fault}", err=True)
        games, failed = games + 1, failed + bool(found.faults)
        entries, receipts = entries + len(found.rows), receipts + len(found.sign_offs)
    if failed:
        advice = "`slamopolis rebuild` mends what disagrees with a sound log. Only a backup mends a log."
        click.echo(f"{failed:,} of {games:,} games fail verification. {advice}", err=True)
    else:
        click.echo(f"Verified {games:,} games, {entries:,} entries and {receipts:,} receipts. Key: {fingerprint()}")
    return int(bool(failed))


def _every_game() -> Iterator[Game]:
    """In short queries, as one long read would pin SQLite's write-ahead log and give each game a stale view."""
    last = 0
    while games := list(Game.objects.filter(pk__gt=last).select_related("league").order_by("pk")[:GAMES_AT_ONCE]):
        yield from games
        last = games[-1].pk
