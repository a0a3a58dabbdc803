"""Undoing an import: its games are withdrawn, and whatever else it made goes unless it has come into use."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import CASCADE, Exists, ForeignKey, ManyToOneRel, Model, OuterRef, Q, QuerySet
from msgspec import Struct, to_builtins

from analytics.models import Counted
from games.catalogue import kaps
from games.catalogue.models import Tube
from games.common import pictures
from games.engine.log.entries import decode_entry
from games.engine.rejections import Rejected
from games.leagues.models import League, Player
from games.people.leagues import locked_open
from games.seasons import organising
from games.seasons.changing import changing
from games.seasons.models import Fixture
from games.store.log.models import Game, StoredEntry
from games.store.projector.reading import names
from games.store.service.batch import withdraw
from games.store.service.callers import Caller
from replays.disputes.models import Comment, Dispute
from replays.receipts.models import SignOff
from slamopolis.transfer import layout
from slamopolis.transfer.importing import import_lock, require_importer
from slamopolis.transfer.models import Added, ImportJob, State
from slamopolis.transfer.report import MAX_LISTED, Undone

AT_ONCE = 500


class LaterUse(Struct):
    """Something that has happened to one of an import's games since, and that undoing the import takes away."""

    game: str
    address: str
    what: str


class InUse(Rejected):
    status = 409

    def __init__(self, uses: list[LaterUse]) -> None:
        told = " ".join(f"{use.game} {use.what}." for use in uses[:10]) + " There is more." * (len(uses) > 10)
        super().__init__("games_in_use", f"{told} Undoing the import takes that away with its games.")
        self.uses = uses


def _games(job: ImportJob) -> QuerySet[Game]:
    return Game.objects.filter(league=job.league, import_id=job.pk)


def later_uses(job: ImportJob) -> list[LaterUse]:
    return [
        LaterUse(
            f"The game of {game.played_at.astimezone(job.league.zone).date()} ({', '.join(names(game))})",
            game.get_absolute_url(),
            what,
        )
        for game, what in islice(_later_uses(job, job.additions), MAX_LISTED)
    ]


def _later_uses(job: ImportJob, added: Added) -> Iterator[tuple[Game, str]]:
    games = _games(job).order_by("played_at", "pk")
    for what, rows in (
        ("has been disputed", Dispute.objects.filter(at__gt=job.created_at)),
        ("has been signed off", SignOff.objects.filter(signed_at__gt=job.created_at)),
    ):
        yield from ((game, what) for game in games.filter(Exists(rows.filter(game=OuterRef("pk")))))
    for game in games.filter(version__gt=1):
        if game.version > (version := added.versions.get(game.uuid, 1)):
            since = game.entries.filter(number__gt=version).values_list("body", flat=True)
            ruled = any((each := decode_entry(body).correction) and each.is_ruling for body in since)
            yield game, "has been ruled on" if ruled else "has been played on"
    fixtures = Fixture.objects.filter(game__in=games).exclude(round__season__in=added.seasons)
    for fixture in fixtures.select_related("game", "round__season"):
        assert fixture.game
        yield fixture.game, f"has been given to a match of {fixture.round.season.name}"


def undo_import(job: ImportJob, caller: Caller, anyway: bool = False) -> None:
    """Raises `InUse` unless told to go ahead `anyway`. Undoing twice is harmless."""
    require_importer(job.league, caller)
    # A running import has taken these games and players to be there.
    with import_lock(wait=False) as ours, transaction.atomic():
        if not ours:
            raise Rejected("importing", "An import is running. Try again when it has finished.")
        league = locked_open(job.league)
        job.refresh_from_db()
        if job.state == State.UNDONE:
            return
        if not job.can_be_undone:
            raise Rejected("nothing_to_undo", "That import added nothing, or was made before imports could be undone.")
        if not anyway and (uses := later_uses(job)):
            raise InUse(uses)
        added, report, undone = job.additions, job.report, Undone()
        _leave_seasons(league, caller, job, undone)
        undone.games = _withdraw_games(league, _games(job))
        _remove_catalogue(league, added, undone)
        for player, email in league.players.exclude(email="").values_list("pk", "email"):
            if added.emails.get(player) == layout.digest(email.encode()):
                league.players.filter(pk=player).update(email="")
        _remove_players(league, added, undone)
        assert report
        report.undone = undone
        job.state, job.findings, job.added = State.UNDONE, to_builtins(report), None
        job.save()


def _leave_seasons(league: League, caller: Caller, job: ImportJob, undone: Undone) -> None:
    games = _games(job)
    for season in sorted(league.seasons.all(), key=lambda season: not season.playoff_of_id):
        fixtures = Fixture.objects.filter(round__season=season)
        with_playoff = Fixture.objects.filter(Q(round__season=season) | Q(round__season__playoff_of=season))
        if season.pk in job.additions.seasons and not with_playoff.exclude(game=None).exclude(game__in=games).exists():
            organising.delete_season(season, caller)
            undone.seasons += not season.playoff_of_id
            continue
        if season.pk in job.additions.seasons:
            undone.kept.append(f"the season {season.name}")
        if (theirs := fixtures.filter(game__in=games)).exists():
            with changing(season, caller, even_ended=True):
                theirs.update(game=None)


def _references(model: type[Model]) -> list["ForeignKey[Any, Any]"]:
    relations = model._meta.get_fields(include_hidden=True)
    return [each.field for each in relations if isinstance(each, ManyToOneRel) and each.field.model is not model]


def _withdraw_games(league: League, games: QuerySet[Game]) -> int:
    for photo in Comment.objects.filter(dispute__game__in=games).exclude(photo="").values_list("photo", flat=True):
        pictures.remove(photo)
    # All that would go if the games were deleted, but what the statistics need to take them out of their sums.
    for field in _references(Game):
        if field.remote_field.on_delete is CASCADE and field.model is not Counted:
            field.model._base_manager.filter(**{f"{field.name}__in": games}).delete()
    return withdraw(league, games)


def _remove_catalogue(league: League, added: Added, undone: Undone) -> None:
    tubes = [pk for pk in Tube.objects.filter(player__league=league).values_list("pk", flat=True) if pk in added.tubes]
    for start in range(0, len(tubes), AT_ONCE):
        Tube.objects.filter(pk__in=tubes[start : start + AT_ONCE]).delete()
    undone.tubes = len(tubes)
    for kap in league.kaps.all():
        if kap.pk in added.kaps:
            undone.kept.append(f"the Kap {kap.name}")
            with suppress(Rejected):
                kaps.remove(kap)
                undone.kept.pop()
                undone.kaps += 1


def _remove_players(league: League, added: Added, undone: Undone) -> None:
    """A player stays whom anything else cites: a game, an account, a season, a tube, a pass or a merge."""
    players = {player.pk: player for player in league.players.all()}
    cited = {player.pk for player in players.values() if player.account_id}
    for field in _references(Player):
        rows = field.model._base_manager.filter(**{f"{field.name}__league": league})
        cited.update(rows.order_by().values_list(field.name, flat=True).distinct())
    # A ruling may have taken someone out of a game whose earlier set-up still names them.
    setups = StoredEntry.objects.filter(game__in=league.games.filter(ruled_through__isnull=False), after=0)
    for body in setups.values_list("body", flat=True):
        cited.update(each.player for setup in [decode_entry(body).setup] if setup for each in setup.players)
    staying = [player for player in players.values() if player.pk in cited or player.pk not in added.players]
    for player in staying:
        staying += [players[pk] for pk in {player.merged_into_id, player.merged_through_id} if pk]
    leaving = players.keys() - {player.pk for player in staying}
    undone.players = sum(not players[pk].merged_into_id for pk in leaving)
    undone.kept += sorted(players[pk].name for pk in added.players & players.keys() - leaving if not players[pk].erased)
    del undone.kept[MAX_LISTED:]
    for pk in leaving:
        if players[pk].merged_into_id:
            league.players.filter(pk=pk).update(merged_through=None)
    aliases_first = sorted(leaving, key=lambda pk: not players[pk].merged_into_id)
    for start in range(0, len(aliases_first), AT_ONCE):
        league.players.filter(pk__in=aliases_first[start : start + AT_ONCE]).delete()
