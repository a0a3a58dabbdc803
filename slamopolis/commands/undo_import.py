import click

from games.engine.rejections import Rejected
from games.store.service.callers import COMMAND_LINE
from slamopolis.commands.support import BadInput, Fault
from slamopolis.database import league_named
from slamopolis.transfer.models import State
from slamopolis.transfer.undo import InUse, undo_import


@click.command()
@click.argument("league")
@click.argument("id", required=False)
@click.option("--anyway", is_flag=True, help="Go ahead though some of its games have been used since.")
def command(league: str, id: str | None, anyway: bool) -> None:
    """Take out of LEAGUE what the import ID added. With no ID, list the imports that can be undone.

    Exits 1, and changes nothing, if any of its games has since been disputed, ruled on or given to a fixture.
    """
    imports = league_named(league).imports.filter(state__in=(State.DONE, State.UNDONE)).order_by("created_at")
    if id is None:
        for job in imports.filter(added__isnull=False).defer("added", "findings"):
            click.echo(f"{job.short_id}  {job.created_at.astimezone(job.league.zone):%Y-%m-%d %H:%M}  {job.files}")
        return
    found = [pk for pk in imports.values_list("pk", flat=True) if len(id) >= 8 and str(pk).startswith(id.lower())]
    if len(found) != 1:
        raise BadInput(f"{league} has no import {id!r}. Leave the ID out to list them.")
    job = imports.get(pk=found[0])
    again = job.state == State.UNDONE
    try:
        undo_import(job, COMMAND_LINE, anyway)
    except InUse as refusal:
        for use in refusal.uses:
            click.echo(f"{use.game} {use.what}.", err=True)
        raise Fault("Nothing was undone. With --anyway, all that goes with the games.") from None
    except Rejected as rejection:
        raise BadInput(rejection.message) from None
    undone = job.report and job.report.undone
    assert undone
    click.echo("That import was undone already." if again else f"Removed from {league}: {undone.removed}.", err=True)
    if undone.kept and not again:
        click.echo(f"Kept, as they are in use elsewhere: {', '.join(undone.kept)}.", err=True)
