from typing import Literal

from django.db import models


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    VISITOR = 0
    PLAYER = 1
    SCOREKEEPER = 2
    REFEREE = 3
    ORGANISER = 4

    @property
    def word(self) -> str:
        return self.name.lower()


MEMBER_ROLES = {role.word: role for role in Role if role is not Role.VISITOR}
MEMBER_CHOICES = [(role.value, role.label) for role in MEMBER_ROLES.values()]
RoleWord = Literal["player", "scorekeeper", "referee", "organiser"]
