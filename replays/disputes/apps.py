from importlib import import_module

from django.apps import AppConfig


class DisputesConfig(AppConfig):
    name = "replays.disputes"

    def ready(self) -> None:
        import_module("replays.disputes.disputing")
