from pathlib import Path

import click

from games.engine.bots.simulate import season
from games.engine.rules.record import write_record
from slamopolis.commands.progress import progress
from slamopolis.commands.support import BadInput


@click.command()
@click.option("--games", type=click.IntRange(min=1), default=1, show_default=True, help="How many games to play.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed gives the same files.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write to.")
@click.option("--players", type=click.IntRange(2, 4), help="Players in each game.  [default: varies, mostly 2]")
@click.option("--tube-size", type=click.IntRange(10, 500), help="Kaps in each tube.  [default: varies, 20 to 50]")
def command(games: int, seed: int, out: Path, players: int | None, tube_size: int | None) -> None:
    """Write simulated game records, one a file, played by bots with invented Kaps. Needs no database.

    Files are named after the seed and the game's number, and replace any of the same name.
    """
    records = season(games, seed, players=players, tube_size=tube_size)
    digits = max(4, len(str(games)))
    try:
        out.mkdir(parents=True, exist_ok=True)
        for number, record in enumerate(progress(records, "Simulating", games), 1):
            (out / f"simulated-{seed}-{number:0{digits}}.json").write_bytes(write_record(record))
    except OSError as error:
        raise BadInput(f"{click.format_filename(error.filename or out)} cannot be written: {error.strerror}") from None
    click.echo(f"Wrote {games:,} simulated game{'' if games == 1 else 's'} to {click.format_filename(out)}")
