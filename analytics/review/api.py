from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from msgspec import json

from analytics.review.habits import Habits, habits_of
from analytics.review.reading import GameReview, game_review
from games.api.endpoints import Endpoint, Problem, operation

WAITING = Problem("review_waiting", "The review is being made, ahead of the others. Ask again in a moment.")


class Review(Endpoint):
    @operation(answer=GameReview, later=True, name="game_review")
    def get(self) -> GameReview | HttpResponse:
        """A finished game's mistakes with the better moves, and each player's luck and loss."""
        found = game_review(self.game, self.caller)
        return found or HttpResponse(json.encode(WAITING), "application/json", 202, headers={"Retry-After": "1"})


class PlayerHabits(Endpoint):
    @operation(answer=Habits, name="player_habits")
    def get(self, player: UUID) -> Habits:
        """A player's costliest kinds of mistake in their latest reviewed games, with the moves behind them."""
        return habits_of(self.league, get_object_or_404(self.league.players, pk=player).person.pk, examples=True)
