"""Merging duplicate players, and undoing it. No game changes: a merged row only points at the person it now is."""

from functools import lru_cache
from itertools import chain
from uuid import UUID

from django.db import IntegrityError, connection, transaction
from django.db.models import Aggregate, QuerySet, TextField, Value
from django.shortcuts import get_object_or_404

from games.engine.rejections import Rejected
from games.leagues.likeness import AlikeNames
from games.leagues.models import League, Player
from games.leagues.names import name_key
from games.people.leagues import locked_open
from games.people.players import people_of, person_in, remember_account, rows_of
from games.store.projector.models import Seat
from games.store.projector.signals import league_changed


def aliases_of(league: League) -> QuerySet[Player]:
    return league.players.filter(erased=False).exclude(merged_into=None).select_related("merged_into")


def seats_of(person: Player) -> QuerySet[Seat]:
    return Seat.objects.filter(player__in=rows_of(person))


def why_merge_refused(one: Player, other: Player) -> Rejected | None:
    """Why these two cannot be one person."""
    if one == other:
        return Rejected("same_player", "Choose two different players.")
    if one.account_id and other.account_id:
        return Rejected("different_accounts", f"{one} and {other} have different accounts. Unlink one first.")
    if seats_of(one).filter(game__in=seats_of(other).values("game")).exists():
        return Rejected("played_each_other", f"{one} and {other} sat in the same game, so they are two people.")
    return None


@lru_cache(4)
def _alike_in(league: int) -> AlikeNames:
    return AlikeNames()


def _names(league: League) -> set[str]:
    """As one text, since a row for each would be most of the request. A name has no line break."""
    function = "group_concat" if connection.vendor == "sqlite" else "string_agg"
    joined = Aggregate("name", Value("\n"), function=function, output_field=TextField())
    return set((people_of(league).aggregate(names=joined)["names"] or "").split("\n"))


def suggestions(league: League) -> list[tuple[Player, Player]]:
    """Those whose names are nearly the same, and whom nothing shows to be two people."""
    similar = _alike_in(league.pk).among(_names(league))
    people = {person.name: person for person in people_of(league).filter(key__in=[*map(name_key, chain(*similar))])}
    pairs = [(people[one], people[other]) for one, other in similar if one in people and other in people]
    return [pair for pair in pairs if not why_merge_refused(*pair)]


@transaction.atomic
def merge(league: League, duplicate: UUID, into: UUID) -> Player:
    """Returns the duplicate, now an alias. It keeps its account, which is how unmerging knows whose that was."""
    alias, kept = person_in(locked_open(league), duplicate), person_in(league, into)
    if refusal := why_merge_refused(alias, kept):
        raise refusal
    alias.aliases.filter(merged_through=None).update(merged_through=alias)
    rows_of(alias).update(merged_into=kept)
    kept.aliases.share_short_names()
    if alias.account_id:
        kept.account_id = alias.account_id
        kept.save()
    league_changed.send(League, league=league)
    alias.merged_into = kept
    return alias


@transaction.atomic
def unmerge(league: League, player: UUID) -> Player:
    """The alias becomes a player again, with whoever had been merged into it. Merges can be undone in any order."""
    alias = get_object_or_404(aliases_of(locked_open(league)), pk=player)
    remember_account(left := alias.person)
    followers = _merged_through(alias, list(left.aliases.all()))
    if alias.account_id:
        rows_of(left).exclude(pk__in=[alias.pk, *followers]).update(account=None)
    alias.merged_into = alias.merged_through = None
    try:
        alias.save()
    except IntegrityError:
        raise Rejected("name_taken", f"Another player is now called {alias}. Rename them first.") from None
    league.players.filter(pk__in=followers).update(merged_into=alias)
    alias.aliases.share_short_names()
    league.players.filter(merged_through=alias).update(merged_through=None)
    league_changed.send(League, league=league)
    return alias


def _merged_through(alias: Player, rows: list[Player]) -> list[UUID]:
    found = [alias.pk]
    for each in found:
        found += [row.pk for row in rows if row.merged_through_id == each]
    return found[1:]
