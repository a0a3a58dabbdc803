from collections.abc import Sequence

from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate

from games.log import triggers


def _before_migrate(plan: Sequence[object] = (), **_: object) -> None:
    if plan:
        triggers.remove()


class LogConfig(AppConfig):
    name = "games.log"

    def ready(self) -> None:
        pre_migrate.connect(_before_migrate, sender=self)
        post_migrate.connect(triggers.install, sender=self)
