from importlib import import_module

from django.apps import AppConfig


class DisputesConfig(AppConfig):
    name = "replays.disputes"

    def ready(self) -> None:
        for registering in ("disputing", "erasure", "travel"):
            import_module(f"{self.name}.{registering}")
