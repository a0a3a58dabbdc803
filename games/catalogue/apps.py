from importlib import import_module

from django.apps import AppConfig


class CatalogueConfig(AppConfig):
    name = "games.catalogue"

    def ready(self) -> None:
        for module in ("erasure", "section"):
            import_module(f"{self.name}.{module}")
