"""The answers that a league keeps for each header, so that next week's sheet needs none."""

from uuid import UUID

import msgspec
from msgspec import structs

from slamopolis.transfer.answers import Answers
from slamopolis.transfer.models import RememberedAnswers
from slamopolis.transfer.state import ImportState


class Remembered:
    """A matched name is stored with the player's id, so that it follows a renaming or a merge."""

    def __init__(self, state: ImportState) -> None:
        self._league, self._people = state.league, state.people
        rows = RememberedAnswers.objects.filter(league=state.league).values_list("header", "answers")
        self._stored = {header: self._with_names(msgspec.convert(answers, Answers)) for header, answers in rows}
        self._now = dict(self._stored)

    def _with_names(self, answers: Answers) -> Answers:
        ids = {written: UUID(id) for written, id in answers.names.items()}
        names = {written: self._people.person(id).name for written, id in ids.items() if id in self._people.by_id}
        return structs.replace(answers, names=names)

    def was_stored(self, header: str) -> bool:
        return header in self._stored

    def recall(self, header: str) -> Answers:
        """With those for an earlier sheet of this import."""
        return self._now.get(header, Answers())

    def note(self, header: str, answers: Answers) -> None:
        if answers.lasting.stated:
            self._now[header] = answers.lasting

    def save(self) -> None:
        for header, answers in self._now.items():
            if answers != self._stored.get(header):
                found = {written: self._people.find(name) for written, name in answers.names.items()}
                ids = {written: player.pk.hex for written, player in found.items() if player}
                stored = msgspec.to_builtins(structs.replace(answers, names=ids))
                RememberedAnswers.objects.update_or_create({"answers": stored}, league=self._league, header=header)
