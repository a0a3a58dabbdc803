from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class LogConfig(AppConfig):
    name = "games.store.log"

    def ready(self) -> None:
        from games.store.log import schema

        pre_migrate.connect(schema.remove, sender=self)
        post_migrate.connect(schema.install, sender=self)
