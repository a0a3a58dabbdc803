from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save

from games.store.projector.signals import league_changed, results_changed


class AnalyticsConfig(AppConfig):
    name = "analytics"

    def ready(self) -> None:
        work = import_module("analytics.pipeline.work")  # models cannot be imported before now
        results_changed.connect(work.queue_games)
        league_changed.connect(work.follow_league)
        for signal in post_save, post_delete:
            signal.connect(work.follow_player, "leagues.Player")
