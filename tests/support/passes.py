"""Players with passes, at a season's tables tonight."""

from django.test import Client
from django.urls import reverse
from django.utils import timezone

from games.people import passes
from tests.games.seasons.organiser import Organiser


def card_of(club, player):
    return passes.cards(club.league, club.caller("organiser"), player.pk)[0]


class Phone:
    """One player's browser, which has scanned their card. `api` sends the pass as a token."""

    def __init__(self, club, name, browser=None):
        self.league, self.player = club.league, club.league.players.get(name=name)
        self.card, self.browser = card_of(club, self.player), browser or Client()
        self.browser.get(self.card.path)
        self.api = Client(headers={"Authorization": f"Token {self.card.secret}"})

    def url(self, name="my-night", *args):
        return reverse(name, args=[self.league.slug, self.player.pk, *args])

    def page(self):
        return self.browser.get(self.url()).text

    def press(self, name, *args, **values):
        return self.browser.post(self.url(name, *args), values, follow=True)

    def night(self):
        return self.api.get(self.url("api-my-night")).json()

    def call(self, method, name, *args, **body):
        return getattr(self.api, method)(self.url(name, *args), body, "application/json")

    def score(self, gave_up=None, **kaps):
        ids = {name: str(self.league.players.get(name=name).pk) for name in kaps}
        return {"scores": {ids[name]: count for name, count in kaps.items()}, "gave_up": ids.get(gave_up)}

    def report(self, fixture, **score):
        return self.call("post", "api-my-report", fixture.pk, **self.score(**score))


def season_tonight(club, players=2, format="round_robin", **settings):
    organiser = Organiser(club)
    organiser.schedule(format, players, starts_on=timezone.localdate(timezone=club.league.zone), **settings)
    return organiser
