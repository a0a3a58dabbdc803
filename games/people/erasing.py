"""Erasing a person from one league. Logs hold only salted hashes of names, so every chain still verifies."""

from collections import defaultdict
from typing import NamedTuple
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.urls import reverse

from games.access.models import ScoringLink
from games.catalogue.models import Tube
from games.leagues.models import League, Player
from games.leagues.names import mentions, name_key
from games.leagues.signals import erasing
from games.log.entries import Setup, decode_entry
from games.log.models import Game, Seal, StoredEntry
from games.people.leagues import locked
from games.people.members import remove_member
from games.people.merging import seats_of
from games.people.players import person_in, rows_of
from games.projector import projection
from games.projector.rebuild import sealed_texts
from games.projector.signals import league_changed

MIN_PART = 3  # letters in a part of a name, for it to count as a mention by itself


@transaction.atomic
def erase(league: League, player: UUID) -> Player:
    """Their games and results stay, under a name that says nothing. An archived league allows this too."""
    person = person_in(locked(league), player)
    players, account = list(rows_of(person)), person.account
    if account and league.memberships.filter(account=account).exists():
        remove_member(league, account.pk)
    names = {each.name for each in players} | _unseal_seats(league, person, {each.pk for each in players})
    _unseal_reasons(league, person, names)
    erasing.send(League, league=league, players=players, names=sorted(names), account=account)
    league.claims.filter(player__in=players).delete()
    league.invitations.filter(player__in=players).delete()
    _clear_labels(league, names)
    name = _free_name(person)
    for each in players:
        each.name, each.email, each.account, each.erased = name, "", None, True
        each.save()
    league_changed.send(League, league=league)
    transaction.on_commit(_empty_journal)
    return league.players.get(pk=player)


class Mention(NamedTuple):
    kind: str
    name: str
    address: str


def mentions_left(person: Player) -> list[Mention]:
    """The things named after them that an erasure leaves, since only an organiser can say what to call them."""
    league, rows = person.league, rows_of(person)
    tubes = Tube.objects.filter(player__league=league).exclude(player__in=rows)
    pages = [("League", league.name, "manage", [league.slug])] + [
        (kind, name, page, [league.slug, pk])
        for kind, page, things in (
            ("Season", "season-settings", league.seasons.all()),
            ("Kap", "edit-kap", league.kaps.all()),
            ("Tube", "tube", tubes),
        )
        for pk, name in things.order_by("name").values_list("pk", "name")
    ]
    names = _with_parts({each.name for each in rows})
    return [Mention(kind, name, reverse(page, args=args)) for kind, name, page, args in pages if mentions(name, names)]


def _with_parts(names: set[str]) -> set[str]:
    return names | {part for name in names for part in name.split() if len(part) >= MIN_PART}


def _ruled(league: League) -> QuerySet[Game]:
    return Game.with_staged.filter(league=league, ruled_through__isnull=False)


def _unseal_seats(league: League, person: Player, ids: set[UUID]) -> set[str]:
    """Returns the names that were sealed, which include any that the person had before a renaming."""
    # A ruling may have taken them out of a game whose earlier set-up still names them.
    games = Q(game__in=seats_of(person).values("game")) | Q(game__in=_ruled(league))
    setups = defaultdict[int, list[Setup]](list)
    first_entries = StoredEntry.objects.filter(games, after=0).order_by("game", "number")
    for game, body in first_entries.values_list("game", "body").iterator():
        if setup := decode_entry(body).setup:
            setups[game].append(setup)
    names = set[str]()
    for game, each in setups.items():
        theirs = [seated for setup in each for seated in setup.players if seated.player in ids]
        sealed_names = Seal.objects.filter(game=game, digest__in=[seated.name for seated in theirs])
        names.update(sealed_names.values_list("text", flat=True))
        sealed_names.delete()
        if record_ids := [seated.id for seated in theirs if seated.id]:
            _unseal_ids(game, record_ids, each[-1])
    return names


def _unseal_ids(pk: int, digests: list[str], setup: Setup) -> None:
    """Projects the set-up alone: folding each of their games would hold up play elsewhere."""
    game = Game.with_staged.select_for_update().get(pk=pk)
    game.seals.filter(digest__in=digests).delete()
    projection.set_up(game, setup, sealed_texts(game))
    game.save(update_fields=["player_ids"])


def _unseal_reasons(league: League, person: Player, names: set[str]) -> None:
    """A sealed text cannot be edited, so a reason goes whole. In their own games, part of the name is enough."""
    parts = _with_parts(names)
    own_games = set(seats_of(person).filter(game__in=_ruled(league)).values_list("game", flat=True))
    for seal in list(Seal.objects.filter(game__in=_ruled(league))):
        if mentions(seal.text, parts if seal.game_id in own_games else names) and _is_reason(seal):
            seal.delete()


def _is_reason(seal: Seal) -> bool:
    """The other seals are players' names, and someone else may share part of this one."""
    bodies = StoredEntry.objects.filter(game=seal.game_id).values_list("body", flat=True)
    corrections = (decode_entry(body).correction for body in bodies if seal.digest.encode() in bytes(body))
    return any(each and each.reason == seal.digest for each in corrections)


def _clear_labels(league: League, names: set[str]) -> None:
    scoring_links = ScoringLink.objects.filter(game__league=league)
    for labelled in (league.tokens.all(), league.invitations.all(), league.watch_links.all(), scoring_links):
        labels = labelled.exclude(label="").values_list("pk", "label")
        labelled.filter(pk__in=[pk for pk, label in labels if mentions(label, names)]).update(label="")


def _free_name(person: Player) -> str:
    names = (f"Erased player {person.pk.hex[:length]}" for length in range(4, 33))
    return next(name for name in names if not person.league.players.filter(key=name_key(name)).exists())


def _empty_journal() -> None:
    """SQLite zeroes what is deleted, but its write-ahead log keeps the old pages until it is emptied."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
