"""A league's list of players."""

from collections.abc import Sequence
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from games.engine.rejections import Rejected
from games.leagues.models import League, Player, is_email
from games.leagues.names import name_key, searchable, tidy
from games.leagues.roster import Roster
from games.people.leagues import clean_name, locked_open
from games.store.projector.signals import league_changed

MAX_ADDED_AT_ONCE = 200


def people_of(league: League) -> QuerySet[Player]:
    return league.players.filter(merged_into=None, erased=False)


def search_people(league: League, search: str = "") -> QuerySet[Player]:
    """A player is found by an alias too, but never by e-mail, which would let anyone test an address."""
    people = people_of(league).select_related("account").prefetch_related("aliases")
    if not (wanted := searchable(search)):
        return people
    matches = league.players.filter(search_name__contains=wanted)
    return people.filter(Q(pk__in=matches) | Q(pk__in=matches.values("merged_into")))


def person_in(league: League, player: UUID) -> Player:
    return get_object_or_404(people_of(league), pk=player)


def rows_of(person: Player) -> QuerySet[Player]:
    """The person's own row, and those merged into it."""
    return Player.objects.filter(Q(pk=person.pk) | Q(merged_into=person))


def remember_account(person: Player) -> None:
    """Before any of their rows loses the account, so that it still cannot rule on that row's games."""
    if account := person.account:
        for row in rows_of(person):
            row.former_accounts.add(account)


def email_of(person: Player) -> str:
    """A merge leaves each row its own address, so that unmerging has nothing to put back."""
    return person.email or next((alias.email for alias in person.aliases.all() if alias.email), "")


@transaction.atomic
def add_player(league: League, name: str, email: str = "") -> Player:
    return _store(Player(league=locked_open(league), email=_clean_email(email)), name)


@transaction.atomic
def add_players(league: League, names: Sequence[str]) -> int:
    """Passes over those whom the league knows, so the same list can be sent again. Says how many were new."""
    if len(names) > MAX_ADDED_AT_ONCE:
        raise Rejected("too_many_players", f"Add {MAX_ADDED_AT_ONCE} names at most at a time, or import a roster.")
    roster, before = Roster(locked_open(league)), league.players.count()
    for name in names:
        roster.player(name)
    roster.save()
    return league.players.count() - before


@transaction.atomic
def change_player(
    league: League, player: UUID, name: str | None = None, email: str | None = None, short_name: str | None = None
) -> Player:
    """An empty `short_name` is made from the name again."""
    person = person_in(locked_open(league), player)
    old_name, old_short = person.name, person.short_name
    if short_name is not None:
        person.short_name = tidy(short_name)
    if email is not None and email != email_of(person):
        person.email = _clean_email(email)
        if not email:
            person.aliases.update(email="")
    _store(person, old_name if name is None else name)
    if (person.name, person.short_name) != (old_name, old_short):
        league_changed.send(League, league=league, names_only=True)
    return person


def _store(person: Player, name: str) -> Player:
    name = clean_name(name)
    others = person.league.players.exclude(pk__in=rows_of(person))
    if name_key(name) != person.key and (other := others.filter(key=name_key(name)).first()):
        raise name_taken(other.person.name)
    person.name = name
    try:
        person.save()
    except IntegrityError:  # a game that started meanwhile made a player of that name
        raise name_taken(name) from None
    return person


def name_taken(holder: str) -> Rejected:
    message = f"{holder} already goes by that name. Names match whatever their letter case or spacing."
    return Rejected("name_taken", message, field="name")


def _clean_email(email: str) -> str:
    if (email := email.strip()) and not is_email(email):
        raise Rejected("bad_email", "That is not an e-mail address.", field="email")
    return email
