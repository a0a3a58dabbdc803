from importlib import import_module

from django.apps import AppConfig


class TransferConfig(AppConfig):
    name = "games.transfer"

    def ready(self) -> None:
        import_module("games.transfer.receivers")
