from pathlib import Path

import click
import msgspec

from games.engine.analyst.findings import Review, worded
from games.engine.analyst.review import as_json as plain
from games.engine.analyst.review import review
from games.engine.analyst.split import split
from slamopolis.commands.check import checked


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each file.")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
def command(as_json: bool, files: tuple[Path, ...]) -> None:
    """Review game records: the mistakes, what was better, and each player's luck. Needs no database.

    Exits 0 when all were reviewed, 1 when one holds an illegal move, and 2 when one is not a record.
    """
    worst = 0
    for file in files:
        status, verdict, record = checked(file)
        worst = max(worst, status)
        if not record:
            click.echo(verdict["message"], err=True)
            if as_json:
                click.echo(msgspec.json.encode(verdict))
            continue
        found = review(record.new_table(), record.moves)
        if as_json:
            click.echo(msgspec.json.encode(plain(found, record.names)))
        else:
            click.echo(_in_words(verdict["message"], found, record.names))
    raise SystemExit(worst)


def _in_words(heading: str, found: Review, names: list[str]) -> str:
    lines = [heading, "In points, of which a win is 100, estimated from simulated play:"]
    for name, player in zip(names, found.players, strict=True):
        start, parts, result = split(player, len(names))
        between = ", ".join(f"{label.lower()} {points:+}" for label, points in parts.items())
        lines.append(f"  {name}: start {start}, {between}, end {result}")
    for mistake in found.mistakes:
        lines += [
            f"Move {mistake.move}, {names[mistake.seat]}: a {mistake.grade} that cost {100 * mistake.loss:.0f}.",
            f"  {worded(mistake.why, names)}",
            f"  Better: {worded(mistake.advice, names)}",
        ]
    lines += ["No mistake found."] * (not found.mistakes)
    lines += [f"The game is so long that {found.skipped:,} moves were not weighed."] * bool(found.skipped)
    return "\n".join(lines)
