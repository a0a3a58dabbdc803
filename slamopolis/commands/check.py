from pathlib import Path
from typing import Any

import click
import msgspec

from games.engine.rules.record import MAX_BYTES, IllegalMove, Malformed, Record, play_through, read_record
from games.engine.rules.summary import summary
from slamopolis.commands.support import read_within


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each file.")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
def command(as_json: bool, files: tuple[Path, ...]) -> None:
    """Check game records against the rules. Needs no database.

    Exits 0 when all are legal, 1 when one holds an illegal move, and 2 when one is not a record.
    """
    worst = 0
    for file in files:
        status, verdict, _ = checked(file)
        worst = max(worst, status)
        click.echo(msgspec.json.encode(verdict) if as_json else verdict["message"], err=bool(status) and not as_json)
    raise SystemExit(worst)


def checked(file: Path) -> tuple[int, dict[str, Any], Record | None]:
    """The exit status, the verdict, and the record if it is legal."""
    name = click.format_filename(file)
    try:
        record = read_record(read_within(file, MAX_BYTES))
        table = play_through(record)
    except OSError as error:
        return 2, {"legal": False, "message": f"{name} cannot be read: {error.strerror}"}, None
    except Malformed as error:
        return 2, {"legal": False, "message": f"{name} is not a game record: {error}"}, None
    except IllegalMove as error:
        facts = {"move": error.number, "code": error.refusal.code, "rule": error.refusal.rule}
        return 1, {"legal": False, **facts, "message": f"{name}, {error}"}, None
    state = "void" if record.void else "finished" if table.finished else "unfinished"
    state += " with the score alone" if table.given_score else ""
    circles = ", ".join(f"{who} {circle}" for who, circle in zip(record.names, table.circles, strict=True))
    message = f"{name}: legal, {state} after {len(record.moves)} moves ({circles})"
    return 0, msgspec.structs.asdict(summary(table, bool(record.void))) | {"message": message}, record
