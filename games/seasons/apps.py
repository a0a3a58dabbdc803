from importlib import import_module

from django.apps import AppConfig


class SeasonsConfig(AppConfig):
    name = "games.seasons"

    def ready(self) -> None:
        import_module("games.seasons.receivers")
