from importlib import import_module

from django.apps import AppConfig


class TransferConfig(AppConfig):
    name = "slamopolis.transfer"

    def ready(self) -> None:
        import_module("slamopolis.transfer.receivers")
