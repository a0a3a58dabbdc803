"""What can be shared. A grant, a public address and the Share page each name one thing by its kind and its key."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Generic, TypeVar
from uuid import UUID

from django.db import models
from django.db.models import Q
from django.http import Http404
from django.urls import reverse

from games.leagues.models import League, Player
from games.seasons.models import Format, Season
from games.store.log.models import Game
from slamopolis.recaps import days

S = TypeVar("S")


class Kind(models.TextChoices):
    STANDINGS = "standings"
    FIXTURES = "fixtures", "Matches"
    BRACKET = "bracket"
    REPLAY = "replay"
    RECAP = "recap"
    CALENDAR = "calendar"
    PLAYER_CALENDAR = "player_calendar", "Calendar"


OF_A_SEASON = (Kind.STANDINGS, Kind.FIXTURES, Kind.BRACKET)
EMBEDS = (*OF_A_SEASON, Kind.REPLAY)
CALENDARS = (Kind.CALENDAR, Kind.PLAYER_CALENDAR)


@dataclass(frozen=True)
class Thing(Generic[S]):
    """`key` is the id of its season, game or player, or its day. The league's calendar has none."""

    league: League
    kind: Kind
    key: str
    subject: S

    @property
    def title(self) -> str:
        match self.subject:
            case Game() as game:
                return "Replay: " + " v ".join(seat.name for seat in game.seats.select_related("player__merged_into"))
            case date() as day:
                return f"Recap of {days.in_words(day)}"
            case Player() as player:
                return f"Calendar: {player.person}"
        return f"{self.kind.label}: {self.subject}"

    @property
    def page(self) -> str:
        """Its own place on the site, which is all that a link to it needs in a public league."""
        slug = self.league.slug
        match self.subject:
            case Game() as game:
                return game.get_absolute_url()
            case Season() as season if self.kind == Kind.STANDINGS:
                return season.get_absolute_url()
            case Season() as season:
                drawn = season.playoff if self.kind == Kind.BRACKET else None
                return reverse("season-rounds", args=[slug, (drawn or season).pk])
            case date():
                return reverse("recap", args=[slug, self.key])
            case Player():
                return reverse("player-calendar", args=[slug, self.key])
        return reverse("league-calendar", args=[slug])


def find_thing(league: League, kind: str, key: str) -> Thing[object]:
    with suppress(ValueError):
        if subject := _subject(league, Kind(kind), key):
            own_key = "" if subject is league else str(subject if isinstance(subject, date) else UUID(key))
            return Thing(league, Kind(kind), own_key, subject)
    raise Http404("There is no such thing to share.")


def _subject(league: League, kind: Kind, key: str) -> object:
    match kind:
        case Kind.CALENDAR:
            return league
        case Kind.PLAYER_CALENDAR:
            return league.players.filter(pk=UUID(key), erased=False).select_related("merged_into").first()
        case Kind.REPLAY:
            return league.games.filter(uuid=UUID(key)).first()
        case Kind.RECAP:
            return days.games_on(league, day := date.fromisoformat(key)).exists() and day
    with_rounds = ~Q(format=Format.OPEN) if kind == Kind.FIXTURES else Q()
    return league.seasons.filter(with_rounds, pk=UUID(key), playoff_of=None).first()
