from importlib import import_module

from django.apps import AppConfig

from games.store.projector.signals import league_changed, results_changed


class AnalyticsConfig(AppConfig):
    name = "analytics"

    def ready(self) -> None:
        work = import_module("analytics.pipeline.work")  # models cannot be imported before now
        results_changed.connect(work.queue_games)
        league_changed.connect(work.start_afresh)
