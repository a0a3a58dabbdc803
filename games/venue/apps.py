from importlib import import_module

from django.apps import AppConfig


class VenueConfig(AppConfig):
    name = "games.venue"

    def ready(self) -> None:
        import_module("games.venue.clocks")  # it receives a signal
