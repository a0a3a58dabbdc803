from importlib import import_module

from django.apps import AppConfig


class InboxConfig(AppConfig):
    name = "slamopolis.inbox"

    def ready(self) -> None:
        import_module("slamopolis.inbox.receivers")  # it receives signals
