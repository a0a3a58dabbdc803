from importlib import import_module

from django.apps import AppConfig

from games.store.projector.signals import league_changed, results_changed


class AnalyticsConfig(AppConfig):
    name = "analytics"

    def ready(self) -> None:
        pending = import_module("analytics.pipeline.pending")  # models cannot be imported before now
        results_changed.connect(pending.note_games)
        league_changed.connect(pending.start_afresh)
