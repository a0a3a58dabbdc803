from importlib import import_module

from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "games.api"

    def ready(self) -> None:
        import_module("games.api.cross_origin")  # it receives a signal
