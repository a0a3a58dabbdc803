from contextlib import suppress
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from analytics.review.habits import habits_of
from analytics.review.reading import findings_for, game_review, replay_url
from analytics.review.summary import summaries
from games.access.pages import GameRequest, LeagueRequest, game_page, league_page
from games.engine.analyst.findings import GRADES
from games.engine.rejections import Rejected
from games.scoring.views import practice_from
from games.store.projector import reading


@never_cache
@game_page()
def review(request: GameRequest) -> HttpResponse:
    try:
        found = game_review(request.game, request.caller)
    except Rejected as refusal:
        return render(request, "review/none.html", {"reason": refusal.message})
    if not found:
        return render(request, "review/waiting.html")
    people = [player.person.pk for player in reading.players(request.game)]
    players = [(each, people[each.seat]) for each in summaries(request.game, found)]
    players.sort(key=lambda each: each[1] != request.caller.player)
    return render(request, "review/review.html", {"players": players, "skipped": found.skipped, "grades": GRADES})


@never_cache
@game_page()
def try_again(request: GameRequest, step: str, seat: int) -> HttpResponseBase:
    """The review's page says why, when the game has no review just now."""
    game, findings = request.game, None
    with suppress(Rejected):
        findings = findings_for(game)
    if findings:
        marked = zip(findings.review.mistakes, findings.steps, strict=True)
        moves = {(its_step, mistake.seat): mistake.move for mistake, its_step in marked}
        try:
            if not (move := moves.get((step, seat))):
                raise Http404("That move is not a mistake in the review as it now stands.")
            return practice_from(request, reading.record_of(game), move - 1, seat, replay_url(game, step, seat))
        except Http404 as reason:
            messages.info(request, str(reason))
    return redirect("game-review", game.uuid)


@league_page()
def habits(request: LeagueRequest, player: UUID) -> HttpResponse:
    person = get_object_or_404(request.league.players, pk=player).person
    context = {"person": person, "habits": habits_of(request.league, person.pk, examples=True)}
    return render(request, "review/habits.html", context)
