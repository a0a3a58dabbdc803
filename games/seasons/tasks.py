from celery import shared_task

from games.common.background import sweeper
from games.seasons import keeping
from games.seasons.models import Recount


@shared_task
def recount(season: str) -> None:
    keeping.recount(season)


@sweeper
def queue_recounts() -> None:
    for season in Recount.objects.values_list("season", flat=True).distinct():
        recount.delay(str(season))
