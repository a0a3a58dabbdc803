from importlib import import_module

from django.apps import AppConfig


class NightsConfig(AppConfig):
    name = "games.nights"

    def ready(self) -> None:
        import_module("games.nights.hall")  # it receives a signal
