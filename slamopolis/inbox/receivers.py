"""Notes rulings, and has mail gathered after whatever may give someone an item."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from games.engine.log.entries import Entry
from games.leagues.models import League
from games.nights.reports.models import RefereeCall, Report
from games.people.models import Claim
from games.store.log.models import Game
from games.store.projector.signals import game_changed
from replays.agreements.models import ProposedCorrection
from replays.disputes.models import Dispute
from slamopolis.feed.recording import feed_grew
from slamopolis.inbox import mail, rulings
from slamopolis.transfer.models import ImportJob


@receiver(game_changed)
def note_ruling(game: Game, entry: Entry, **_: Any) -> None:
    if entry.correction and entry.correction.is_ruling:
        rulings.tell(game, entry)
        mail.queue(game.league_id)


@receiver(feed_grew)
def follow_feed(league: League, **_: Any) -> None:
    mail.queue(league.pk)


@receiver(post_save, sender=Dispute)
@receiver(post_save, sender=Claim)
@receiver(post_save, sender=ImportJob)
def follow_league(instance: Dispute | Claim | ImportJob, **_: Any) -> None:
    mail.queue(instance.league_id)


@receiver(post_save, sender=ProposedCorrection)
def follow_game(instance: ProposedCorrection, **_: Any) -> None:
    mail.queue(instance.game.league_id)


@receiver(post_save, sender=Report)
@receiver(post_save, sender=RefereeCall)
def follow_table(instance: Report | RefereeCall, **_: Any) -> None:
    mail.queue(instance.fixture.round.season.league_id)
