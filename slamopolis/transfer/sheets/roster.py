"""The roster sheet: players, and e-mail addresses for those who have none."""

from games.leagues.models import Player, is_email
from slamopolis.transfer.inbound.intake import Intake
from slamopolis.transfer.report import quoted
from slamopolis.transfer.sheets import cells
from slamopolis.transfer.sheets.cells import BadCell, Sheet


def take(intake: Intake, sheet: Sheet) -> None:
    addressed = []
    for line in sheet.lines():
        name, email = sheet.read(line, "name", cells.name), sheet.read(line, "email", _email)
        player = intake.people.player(name) if name else None
        if not player or not email or player.erased:
            continue
        if not player.email:
            player.email = email
            addressed.append(player)
            intake.report.emails.new += 1
        elif player.email.casefold() == email.casefold():
            intake.report.emails.already += 1
        else:
            cause = f"{quoted(email)} conflicts with {quoted(player.email)}, which {player} already has."
            sheet.problem(line, "email", f"{cause} Empty the cell, or change the address on their page.", "conflict")
    intake.last.append(lambda: Player.objects.filter(erased=False).bulk_update(addressed, ["email"], batch_size=500))


def _email(cell: object) -> str:
    address = cells.text(cell).removeprefix("mailto:")
    if not is_email(address):
        raise BadCell(f"{quoted(address)} is not an e-mail address. Correct it, or empty the cell.")
    return address
