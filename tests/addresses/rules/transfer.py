from msgspec import to_builtins

from slamopolis.transfer.models import ImportJob, State
from slamopolis.transfer.report import AlikeNames, ImportReport, Tally
from tests.addresses.walk import Rule


def job(world):
    report = ImportReport(Tally(3, 1), Tally(1, 2), new_players=["Jon"], alike=[AlikeNames("Jon", "John")])
    made = ImportJob.objects.create(
        league=world.league, names=["results.csv"], state=State.READY, findings=to_builtins(report)
    )
    return {"job": made.pk}


def sheet(world):
    return {"sheet": "roster"}


RULES = {
    "import": Rule(get="organiser", post="organiser"),
    "sheet-template": Rule(get="organiser", arguments=sheet, page=False),
    "import-job": Rule(get="organiser", arguments=job),
    "confirm-import": Rule(post="organiser", arguments=job, page=False),
    "check-import": Rule(post="organiser", arguments=job, page=False),
    "discard-import": Rule(post="organiser", arguments=job, page=False),
    "undo-import": Rule(post="organiser", arguments=job, page=False),
    "api-undo-import": Rule(post="organiser", arguments=job, page=False),
    "export": Rule(get="organiser"),
    "export-zip": Rule(get="organiser", page=False),
    "export-sheet": Rule(get="organiser", arguments=sheet, page=False),
    "api-imports": Rule(get="organiser", post="organiser", page=False),
    "api-import": Rule(get="organiser", patch="organiser", delete="organiser", arguments=job, page=False),
    "api-confirm-import": Rule(post="organiser", arguments=job, page=False),
    "api-export": Rule(get="organiser", page=False),
    "api-export-sheet": Rule(get="organiser", query="sheet=results", page=False),
}
