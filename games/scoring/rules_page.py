from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.access.pages import GameRequest, LeagueRequest, game_page, league_page
from games.engine.rules import rulebook
from games.engine.rules.options import Options


def rules(request: HttpRequest) -> HttpResponse:
    return _page(request, Options(), "By default")


@league_page()
def league_rules(request: LeagueRequest) -> HttpResponse:
    return _page(request, request.league.options, "In this league")


@game_page()
def game_rules(request: GameRequest) -> HttpResponse:
    """A game keeps the options that it started with, and a scoring link's holder sees no page of the league."""
    return _page(request, request.game.options, "In this game")


def _page(request: HttpRequest, options: Options, whose: str) -> HttpResponse:
    context = {
        "book": rulebook,
        "choices": [(option, option.chosen(options)) for option in rulebook.OPTIONS],
        "whose": whose,
    }
    return render(request, "scoring/rules.html", context)
