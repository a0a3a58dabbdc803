"""The rulings in a game's log."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from games.engine.log.entries import Actor
from games.store.log import repository
from games.store.log.models import Game
from games.store.projector.rebuild import sealed_texts

TITLES = {
    "stand": "Let stand",
    "amend": "Moves corrected",
    "set_up": "Set-up or result corrected",
    "go_back": "Went back to a move",
    "set_table": "Table set right",
    "penalty": "Penalty",
    "forfeit": "Forfeit",
    "award_score": "Score awarded",
    "void": "Game voided",
    "agreed": "Correction agreed by the players",
    "overturn": "Ruling overturned",
}


@dataclass
class PastRuling:
    """`reason` is empty where it was erased, or the ruling came in an imported record."""

    entry: int
    kind: str
    at: datetime
    actor: Actor
    reason: str
    dispute: UUID | None
    overturns: int | None
    agreed: list[Actor]
    overturned_by: int | None = None

    @property
    def title(self) -> str:
        return TITLES[self.kind]


def rulings_of(game: Game, version: int | None = None) -> dict[int, PastRuling]:
    """By entry number, the earliest first."""
    if game.ruled_through is None:
        return {}
    texts = sealed_texts(game)
    rulings = {
        entry.number: PastRuling(
            entry.number,
            made.kind,
            entry.at,
            entry.actor,
            texts.get(made.reason or "", ""),
            made.dispute,
            made.overturns,
            [each.by for each in made.agreed or ()],
        )
        for entry in repository.entries(game, last=version)
        if (made := entry.correction) and made.is_ruling
    }
    # From the latest back, since an overturning that is itself overturned leaves the first ruling in force.
    for ruling in reversed(rulings.values()):
        if ruling.overturns in rulings and not ruling.overturned_by:
            rulings[ruling.overturns].overturned_by = ruling.entry
    return rulings
