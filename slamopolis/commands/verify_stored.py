"""`slamopolis verify --all`."""

from collections.abc import Iterator

import click

from analytics.pipeline.checking import differences, league_differences
from games.engine.log.errors import VerificationFailed
from games.leagues.models import League
from games.seasons.counting import is_wrong
from games.store.log.keys import fingerprint
from games.store.log.models import Game
from replays.audit.verification import verify_game
from slamopolis import database
from slamopolis.commands.progress import progress

GAMES_AT_ONCE = 200


def verify_stored() -> int:
    """The exit status."""
    database.prepare()
    games = entries = receipts = 0
    faulty: set[int] = set()
    for game in progress(_every_game(), "Verifying", Game.objects.count()):
        found = verify_game(game)
        if _report(f"Game {game.uuid} of {game.league.slug}", found.faults or _stale(differences(game.pk))):
            faulty.add(game.league_id)
        games, entries, receipts = games + 1, entries + len(found.rows), receipts + len(found.sign_offs)
    # Totals are checked against each game's figures, so only where those are sound.
    for league in League.objects.order_by("slug"):
        if league.pk not in faulty and _report(f"League {league.slug}", _stale(_totals(league))):
            faulty.add(league.pk)
    if faulty:
        click.echo("`slamopolis rebuild` mends what disagrees with a sound log. Only a backup mends a log.", err=True)
    else:
        click.echo(f"Verified {games:,} games, {entries:,} entries and {receipts:,} receipts. Key: {fingerprint()}")
    return int(bool(faulty))


def _totals(league: League) -> list[str]:
    seasons = [f"standings of {season}" for season in league.seasons.all() if is_wrong(season)]
    return league_differences(league.pk) + seasons


def _stale(projections: list[str]) -> list[VerificationFailed]:
    return [VerificationFailed(f"its stored {name} are not what the log gives") for name in projections]


def _report(subject: str, faults: list[VerificationFailed]) -> bool:
    for fault in faults:
        click.echo(f"{subject} {fault}", err=True)
    return bool(faults)


def _every_game() -> Iterator[Game]:
    """In short queries, as one long read would pin SQLite's write-ahead log and give each game a stale view."""
    last = 0
    while games := list(Game.objects.filter(pk__gt=last).select_related("league").order_by("pk")[:GAMES_AT_ONCE]):
        yield from games
        last = games[-1].pk
