"""Where a person's name will outlast their erasure, for the organiser to be told."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from django.db.models import Exists, OuterRef
from django.urls import reverse
from msgspec import Struct

from games.catalogue.models import LaterName, Tube
from games.engine.rules.events import BasestackSlammed, BoardBought, Event, TableSet
from games.engine.rules.kaps import Kap
from games.leagues.models import Player
from games.leagues.names import mentions, with_parts
from games.people.players import rows_of
from games.store.log import repository
from games.store.log.models import Game
from slamopolis.erasure.erasing import names_of

Names = Callable[[str], bool]


class Mention(Struct):
    kind: str
    name: str
    address: str


class Traces(Struct):
    """`things` can be renamed. `games` cannot be changed: each has that text in a Kap or a board of a hashed entry."""

    things: list[Mention]
    games: list[Mention]


def traces_of(person: Player, in_games: bool = True) -> Traces:
    """`in_games` reads every log of the league, so it is no work for a transaction, or for a page unless asked."""
    names_them = lru_cache(2**16)(partial(mentions, names=with_parts(names_of(person))))
    return Traces(list(_things(person, names_them)), list(_games(person, names_them)) if in_games else [])


def _things(person: Player, names_them: Names) -> Iterator[Mention]:
    league = person.league
    if names_them(league.name):
        yield Mention("League", league.name, reverse("manage", args=[league.slug]))
    for kind, page, things in (
        ("Season", "season-settings", league.seasons.all()),
        ("Kap", "edit-kap", league.kaps.all()),
        ("Tube", "tube", Tube.objects.filter(player__league=league).exclude(player__in=rows_of(person))),
    ):
        for pk, name in things.order_by("name").values_list("pk", "name"):
            if names_them(name):
                yield Mention(kind, name, reverse(page, args=[league.slug, pk]))
    # As a join, it would go through all of the league's games.
    later = LaterName.objects.filter(Exists(Game.with_staged.filter(pk=OuterRef("game"), league=league)))
    for game, name in later.order_by("pk").values_list("game__uuid", "name"):
        if names_them(name):
            yield Mention("Kap named later", name, reverse("game-kaps", args=[game]))


def _games(person: Player, names_them: Names) -> Iterator[Mention]:
    league = person.league
    games = league.games.filter(tube_size__isnull=False).order_by("played_at", "pk")
    for pk, uuid, version, played_at in games.values_list("pk", "uuid", "version", "played_at"):
        game = Game(pk=pk, uuid=uuid, version=version)
        # Undone moves too, as they stay in the log.
        texts = (
            text for change in repository.changes(game) for step in change.steps for text in _typed(step.events[0])
        )
        if found := next(filter(names_them, texts), None):
            yield Mention(f"Game of {played_at.astimezone(league.zone).date()}", found, game.get_absolute_url())


def _typed(event: Event) -> list[str]:
    """The text that a move brings into a game. Other moves only cite it."""
    if isinstance(event, BasestackSlammed):
        return _on(event.flipped)
    if isinstance(event, BoardBought):
        return [event.board]
    if isinstance(event, TableSet):
        return [text for seat in event.seats for text in (*_on(seat.found), *(seat.boards or ()))]
    return []


def _on(kaps: list[Kap]) -> list[str]:
    return [text for kap in kaps for text in (kap.name, kap.statement, kap.id) if text]
