"""What needs a player. Each item is read from the state that calls for it, so it goes when anyone changes that."""

from collections.abc import Iterator, Sequence
from typing import Self

from django.db.models import Exists, F, OuterRef
from django.urls import reverse
from django.utils import timezone

from games.engine.rules.narration import listed
from games.leagues.models import Player
from games.nights import hall
from games.nights.reports import reporting
from games.nights.reports.models import Report
from games.nights.reports.reporting import TableReports
from games.seasons.models import Fixture, FixtureSeat
from games.seasons.schedule import State, match_of
from games.store.log.models import Game, Status
from replays.agreements import agreeing
from replays.agreements.agreeing import Waiting
from replays.agreements.models import ProposedCorrection
from replays.disputes.models import Dispute
from replays.disputes.models import State as DisputeState
from replays.receipts.models import SignOff
from slamopolis.inbox.item import MOST_OF_A_KIND, Item, Words
from slamopolis.inbox.readers import Reader
from slamopolis.mynight.night import ASKED_FOR


def _own_tables(reader: Reader, **which: object) -> Iterator[TableReports]:
    """Those of the fixtures at which the reader has still to play, and has sent no score."""
    own = FixtureSeat.objects.filter(entrant__player__in=reader.rows, round__season__ended=False, **which)
    fixtures = Fixture.objects.filter(pk__in=own.values("fixture")).select_related("round__season")
    for fixture in fixtures.exclude(game__status=Status.PLAYING)[:MOST_OF_A_KIND]:
        fixture.round.season.league = reader.league
        if (match := match_of(fixture)).state == State.READY:
            table = reporting.states([match])[fixture.pk]
            if reader.player in table.awaited:
                yield table


def _scores(lines: Sequence[tuple[Player, int]]) -> str:
    return ", ".join(f"{player} {kaps}" for player, kaps in lines)


class GameCalled(Item[TableReports]):
    kind, urgent = "game_called", True

    @classmethod
    def find(cls, reader: Reader) -> Iterator[Self]:
        if hall.current(reader.league):
            for table in _own_tables(reader, round__called=True, fixture__called_to__isnull=False):
                if not table.reports:
                    yield cls(reader, table, table.match.fixture.pk)

    def words(self) -> Words:
        match = self.subject.match
        others = listed([each.person.name for each in match.present if each.person != self.reader.player])
        return Words(f"Your game is called: {match.where}", f"You play {others}.", "Go to my game", self.my_night)


class ScoreSent(Item[TableReports]):
    kind, urgent = "score_sent", True

    @classmethod
    def find(cls, reader: Reader) -> Iterator[Self]:
        reports = Report.objects.filter(game=None, fixture__seats__entrant__player__in=reader.rows)
        if reported := list(reports.values_list("fixture", flat=True)):
            for table in _own_tables(reader, fixture__in=reported):
                if table.reports:
                    yield cls(reader, table, table.reports[0].report.pk, table.reports[0].report.at)

    def words(self) -> Words:
        said = self.subject.reports[0]
        detail = _scores(said.lines) + (f". {said.gave_up} gave up." if said.gave_up else "")
        return Words(f"{said.by} sent your game’s score. Is it right?", detail, "Check the score", self.my_night)


def _proposals(reader: Reader) -> Iterator[Waiting]:
    live = ProposedCorrection.objects.filter(
        reader.sits_in(), at__gt=timezone.now() - agreeing.OPEN_FOR, declined_by=None, version=F("game__version")
    )
    for row in live.select_related("game__league")[:MOST_OF_A_KIND]:
        if waiting := agreeing.waiting(row.game):
            yield waiting


class CorrectionProposed(Item[Waiting]):
    kind = "correction_proposed"

    @classmethod
    def find(cls, reader: Reader) -> Iterator[Self]:
        return (
            cls(reader, each, each.row.pk, each.row.at) for each in _proposals(reader) if reader.player in each.awaited
        )

    def words(self) -> Words:
        title, game = f"{self.subject.proposer} wants to put your game right", self.subject.row.game
        return Words(
            title, "It changes only if you agree.", "Say yes or no", self.my_night, about=self.game_in_words(game)
        )


class ResultToConfirm(Item[Game]):
    kind = "result_to_confirm"

    @classmethod
    def find(cls, reader: Reader) -> Iterator[Self]:
        signed = SignOff.objects.filter(game=OuterRef("pk"), player__in=reader.rows)
        proposed = ProposedCorrection.objects.filter(game=OuterRef("pk"), version=OuterRef("version"), declined_by=None)
        games = reader.league.games.filter(
            reader.sits_in("pk"),
            ~Exists(signed.filter(entries=OuterRef("version"))),
            status=Status.FINISHED,
            disputed=False,
            played_at__gt=timezone.now() - ASKED_FOR,
        ).annotate(signed_before=Exists(signed), has_proposal=Exists(proposed))
        for game in games.order_by("-played_at", "-id")[:MOST_OF_A_KIND]:
            stands = game.signed_before and any(each.stands for each in game.sign_offs.filter(player__in=reader.rows))
            if not stands and not (game.has_proposal and agreeing.waiting(game)):
                yield cls(reader, game, (game.uuid, game.version), game.ended_at)

    def words(self) -> Words:
        seats = self.subject.seats.select_related("player__merged_into")
        score = ", ".join(
            f"{each.name} {f'(place {each.rank})' if each.circle is None else each.circle}" for each in seats
        )
        return Words("Is this result right?", score, "Sign off", reverse("sign-offs", args=[self.subject.uuid]))


class GameDisputed(Item[Dispute]):
    kind = "game_disputed"

    @classmethod
    def find(cls, reader: Reader) -> Iterator[Self]:
        disputes = reader.league.disputes.filter(reader.sits_in(), state=DisputeState.OPEN)
        for each in disputes.exclude(player__in=reader.rows).order_by("at", "id")[:MOST_OF_A_KIND]:
            yield cls(reader, each, each.pk, each.at)

    def words(self) -> Words:
        return self.dispute_in_words(self.subject, "Your game is disputed", "Have your say")
