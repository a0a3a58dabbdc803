from importlib import import_module

from django.apps import AppConfig


class RulingsConfig(AppConfig):
    name = "replays.rulings"

    def ready(self) -> None:
        import_module(f"{self.name}.erasure")
