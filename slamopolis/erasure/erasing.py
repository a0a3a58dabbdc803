"""Erasing a person from one league. Logs hold only salted hashes of names, so every chain still verifies."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from analytics.pipeline import work
from games.catalogue.models import BroughtTube, LaterName, Tube
from games.common import outbox, pictures
from games.common.idempotency.requests import forget_answers
from games.common.models import Job
from games.engine.log.entries import Seated, Setup, decode_entry
from games.leagues.models import Account, League, Player
from games.leagues.names import folded, mentions, name_key, with_parts
from games.people.leagues import locked
from games.people.members import remove_member
from games.people.merging import seats_of
from games.people.players import person_in, rows_of
from games.store.log.models import Game, Seal, StoredEntry
from games.store.projector import projection
from games.store.projector.rebuild import sealed_texts
from games.store.projector.signals import league_changed
from games.store.service.batch import discard_staged
from replays.agreements.models import ProposedCorrection
from replays.disputes.models import Comment, Dispute
from replays.rulings.models import DraftRuling
from replays.shared.models import ErasedAccount
from slamopolis.inbox import mail
from slamopolis.inbox.models import UnreadRuling
from slamopolis.sqlite.base import empty_wal
from slamopolis.transfer.models import forget_names

ERASED = "[erased]"


@transaction.atomic
def erase(league: League, player: UUID) -> Player:
    """Their games and results stay, under a name that says nothing. An archived league allows this too."""
    person = person_in(locked(league), player)
    players, account = list(rows_of(person)), person.account
    addresses = [each.email for each in players] + ([account.email] if account else [])
    if account and league.memberships.filter(account=account).exists():
        remove_member(league, account.pk)
    names = names_of(person)
    _unseal_seats(person)
    _unseal_reasons(league, person, names)
    _erase_disputes(person, names)
    _delete_draft_rulings(person, names)
    ProposedCorrection.objects.filter(game__in=seats_of(person).values("game")).delete()
    Tube.objects.filter(player__in=players).delete()
    BroughtTube.objects.filter(player__in=players).update(name="A registered tube")
    later_names = LaterName.objects.filter(game__league=league)
    _mentioning(later_names, "name", names).delete()
    _mentioning(later_names.filter(game__in=seats_of(person).values("game")), "name", with_parts(names)).delete()
    forget_names(league)
    forget_answers(league.pk)
    if account:
        ErasedAccount.objects.get_or_create(league=league, account=account)
    league.claims.filter(player__in=players).delete()
    league.grants.filter(player__in=players).delete()  # sign-offs and receipts stay, as they hold no name
    _mentioning(league.grants.all(), "label", names).update(label="")
    _mentioning(league.night_times.all(), "place", names).update(place="")
    name = _free_name(person)
    for each in players:
        each.name, each.email, each.account, each.erased = name, "", None, True
        each.save()
        # A member who stays must not become free to rule on these games.
        each.former_accounts.set(each.former_accounts.filter(memberships__league=league))
    _clear_inbox(league, players, account, addresses)
    league_changed.send(League, league=league)
    # An import that was killed leaves its games staged. Discarding many takes long, so play need not wait for it.
    transaction.on_commit(partial(discard_staged, league=league, stored_at__lte=timezone.now()))
    transaction.on_commit(empty_wal)
    clear_erased_text.enqueue([league.pk])
    return league.players.get(pk=player)


@outbox.kind("Clearing erased text from the database file", outbox.Priority.LOW, lease=30)
def clear_erased_text(job: Job) -> float | None:
    """The statistics may hold a Kap's later name until they have been counted again."""
    if work.waiting(int(job.key)).exists() or work.update_statistics.jobs.filter(key=job.key, error="").exists():
        return 2
    empty_wal()
    return None


def _clear_inbox(league: League, players: list[Player], account: Account | None, addresses: list[str]) -> None:
    """The rest of it went with their membership and passes."""
    theirs = Q(player__in=players) | (Q(account=account) if account else Q())
    UnreadRuling.objects.filter(theirs, game__league=league).delete()
    mail.forget(league, addresses)


def _ruled(league: League) -> QuerySet[Game]:
    return Game.with_staged.filter(league=league, ruled_through__isnull=False)


def _their_games(person: Player) -> Q:
    # A ruling may have taken them out of a game whose earlier set-up still names them.
    return Q(game__in=seats_of(person).values("game")) | Q(game__in=_ruled(person.league))


def _seatings(person: Player) -> Iterator[tuple[int, list[Seated], Setup]]:
    """Each game that has seated them, with their seats in all its set-ups, and its last set-up."""
    ids = set(rows_of(person).values_list("pk", flat=True))
    setups = defaultdict[int, list[Setup]](list)
    first_entries = StoredEntry.objects.filter(_their_games(person), after=0).order_by("game", "number")
    for game, body in first_entries.values_list("game", "body").iterator():
        if setup := decode_entry(body).setup:
            setups[game].append(setup)
    for game, each in setups.items():
        if theirs := [seated for setup in each for seated in setup.players if seated.player in ids]:
            yield game, theirs, each[-1]


def names_of(person: Player) -> set[str]:
    """Those sealed in logs too, which include any that the person had before a renaming."""
    sealed = {seated.name for _, theirs, _ in _seatings(person) for seated in theirs}
    seals = Seal.objects.filter(_their_games(person)).values_list("digest", "text")
    return {each.name for each in rows_of(person)} | {text for digest, text in seals if digest in sealed}


def _unseal_seats(person: Player) -> None:
    for game, theirs, setup in _seatings(person):
        Seal.objects.filter(game=game, digest__in=[seated.name for seated in theirs]).delete()
        if record_ids := [seated.id for seated in theirs if seated.id]:
            _unseal_ids(game, record_ids, setup)


def _unseal_ids(pk: int, digests: list[str], setup: Setup) -> None:
    """Projects the set-up alone: folding each of their games would hold up play elsewhere."""
    game = Game.with_staged.select_for_update().get(pk=pk)
    game.seals.filter(digest__in=digests).delete()
    projection.set_up(game, setup, sealed_texts(game))
    game.save(update_fields=["player_ids"])


def _unseal_reasons(league: League, person: Player, names: set[str]) -> None:
    """A sealed text cannot be edited, so a reason goes whole. In their own games, part of the name is enough."""
    parts = with_parts(names)
    own_games = set(seats_of(person).filter(game__in=_ruled(league)).values_list("game", flat=True))
    for seal in list(Seal.objects.filter(game__in=_ruled(league))):
        if mentions(seal.text, parts if seal.game_id in own_games else names) and _is_reason(seal):
            seal.delete()


def _is_reason(seal: Seal) -> bool:
    """The other seals are players' names, and someone else may share part of this one."""
    bodies = StoredEntry.objects.filter(game=seal.game_id).values_list("body", flat=True)
    corrections = (decode_entry(body).correction for body in bodies if seal.digest.encode() in bytes(body))
    return any(each and each.reason == seal.digest for each in corrections)


def _erase_disputes(person: Player, names: set[str]) -> None:
    """Their claims, comments and photos go, and so does whatever others wrote that names them."""
    theirs = Q(player__in=rows_of(person)) | (Q(author=person.account_id) if person.account_id else Q())
    disputes = Dispute.objects.filter(league=person.league)
    comments = Comment.objects.filter(dispute__league=person.league)
    for photo in comments.filter(theirs).values_list("photo", flat=True):
        pictures.remove(photo)
    comments.filter(theirs).update(photo="")
    for remarks, game in (disputes, "game"), (comments, "dispute__game"):
        remarks.filter(theirs).update(author=None, player=None, name="", text=ERASED)
        _mentioning(remarks, "text", names).update(text=ERASED)
        _mentioning(remarks, "name", names).update(name="")
        # In their own games, part of the name is enough to tell who is meant.
        in_own_games = remarks.filter(**{f"{game}__in": seats_of(person).values("game")})
        _mentioning(in_own_games, "text", with_parts(names)).update(text=ERASED)


def _delete_draft_rulings(person: Player, names: set[str]) -> None:
    """A draft may hold the name as a player's, or as a record's id for them."""
    for draft in DraftRuling.objects.filter(game__league=person.league):
        named = any(f'"{folded(name)}"' in folded(draft.written) for name in names)
        if named or draft.referee == person.account or seats_of(person).filter(game=draft.game_id).exists():
            draft.delete()


def _mentioning(rows: QuerySet[Any], field: str, names: set[str]) -> QuerySet[Any]:
    return rows.filter(pk__in=[pk for pk, text in rows.values_list("pk", field) if text and mentions(text, names)])


def _free_name(person: Player) -> str:
    names = (f"Erased player {person.pk.hex[:length]}" for length in range(4, 33))
    return next(name for name in names if not person.league.players.filter(key=name_key(name)).exists())
