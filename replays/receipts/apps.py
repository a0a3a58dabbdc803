from importlib import import_module

from django.apps import AppConfig


class ReceiptsConfig(AppConfig):
    name = "replays.receipts"

    def ready(self) -> None:
        import_module("replays.receipts.hooks")
