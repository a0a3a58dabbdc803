from importlib import import_module

from django.apps import AppConfig

from games.store.projector.signals import results_changed


class ReviewConfig(AppConfig):
    name = "analytics.review"

    def ready(self) -> None:
        results_changed.connect(import_module("analytics.review.work").queue_games)
