from importlib import import_module

from django.apps import AppConfig


class Config(AppConfig):
    name = "replays.audit"
    label = "audit_pages"

    def ready(self) -> None:
        import_module("replays.audit.asides")  # for its signal's receiver
