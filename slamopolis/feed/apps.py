from importlib import import_module

from django.apps import AppConfig


class FeedConfig(AppConfig):
    name = "slamopolis.feed"

    def ready(self) -> None:
        import_module("slamopolis.feed.recording")  # it receives signals
