"""The moments of a day, picked from what the statistics hold of its games. Of equals, the earlier one is picked."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Subquery

from analytics.facts.chances import CERTAIN
from analytics.facts.game import GameFacts, read_facts
from analytics.models import NOTHING, Appearance, Counted, RatedGame, StatsState
from analytics.pipeline import work
from analytics.pipeline.method import METHOD
from games.leagues.models import League
from slamopolis.recaps.shapes import HighlightKind, RecapHighlight, RecapResult, RecapSeat, counted

SMALLEST_UPSET = 25  # rating points
DEEPEST_SHARE = 0.7  # a comeback is from no more than this much of an even chance
EARLIER_GAMES = 3  # or every newcomer would set personal bests
_BESTS: dict[str, tuple[HighlightKind, str]] = {
    "circle": ("best_score", "finished with {}, their most yet"),
    "margin": ("biggest_win", "won by {}, their biggest win yet"),
    "haul": ("biggest_haul", "gained {} in one battle, their most yet"),
}


class _Game(NamedTuple):
    result: RecapResult
    facts: GameFacts
    appearances: dict[str, Appearance]
    ratings: list[float]  # each seat's, before the game

    def highlight(self, kind: HighlightKind, seat: RecapSeat, words: str, value: int, move: int) -> RecapHighlight:
        step = self.facts.move_ids[move - 1] if move else None
        return RecapHighlight(kind, seat.player, seat.name, words, value, self.result.game, step)

    @property
    def winner(self) -> RecapSeat | None:
        first, second, *_ = self.result.seats
        return first if first.rank < second.rank else None


class Highlights(NamedTuple):
    of_the_night: list[RecapHighlight]
    personal_bests: list[RecapHighlight]
    counting: bool


def highlights(league: League, results: dict[int, RecapResult], day_began: datetime) -> Highlights:
    """`results` are by the game's key, in playing order. A game that has changed since it was counted is left out."""
    state = StatsState.objects.filter(pk=league.pk, method=METHOD).exclude(shown=NOTHING).defer("progress").first()
    games = _counted_games(results, day_began) if state else []
    kinds = (list(pick(games)) for pick in (_upsets, _comebacks, _slams))
    best = [max(found, key=lambda each: each[0])[1] for found in kinds if found]
    behind = not (state and state.rated) or work.waiting(league.pk).exists()
    return Highlights(best, _personal_bests(games), behind)


def _counted_games(results: dict[int, RecapResult], day_began: datetime) -> list[_Game]:
    stored = dict(Counted.objects.filter(pk__in=results, version=F("game__version")).values_list("pk", "facts"))
    ratings = dict(RatedGame.objects.filter(pk__in=stored).values_list("pk", "ratings"))
    games = {
        key: _Game(result, read_facts(stored[key]), {}, [before for before, _ in ratings.get(key, [])])
        for key, result in results.items()
        if key in stored
    }
    # By `day`, which has no index, so that the database walks down from a player's best game and stops at a match.
    own = Appearance.objects.filter(player=OuterRef("player"))
    earlier = own.filter(day__lt=day_began.date())
    bests = {
        f"earlier_{name}": Subquery(earlier.filter(**{f"{name}__gt": 0}).order_by(f"-{name}").values(name)[:1])
        for name in _BESTS
    }
    regular = Exists(own.filter(played_at__lt=day_began)[EARLIER_GAMES - 1 :])
    for row in Appearance.objects.filter(game__in=stored).annotate(regular=regular, **bests):
        games[row.game_id].appearances[row.player] = row
    return list(games.values())


def _upsets(games: list[_Game]) -> Iterator[tuple[float, RecapHighlight]]:
    """Its moment is the winner's best battle."""
    for game in games:
        if (winner := game.winner) and len(game.ratings) == len(game.result.seats):
            favourite = max(game.result.seats, key=lambda seat: game.ratings[seat.position])
            gap = round(game.ratings[favourite.position] - game.ratings[winner.position])
            if gap >= SMALLEST_UPSET and (own := game.appearances.get(winner.player.hex)):
                words = f"beat {favourite.name}, who was rated {gap} points higher"
                yield gap, game.highlight("upset", winner, words, gap, own.haul_move)


def _comebacks(games: list[_Game]) -> Iterator[tuple[float, RecapHighlight]]:
    """Measured against an even chance, or a table of four would nearly always have it."""
    for game in games:
        if (winner := game.winner) and (own := game.appearances.get(winner.player.hex)):
            lowest = 1 - own.comeback / CERTAIN
            if (share := lowest * len(game.result.seats)) <= DEEPEST_SHARE:
                percent = round(100 * lowest)
                words = f"won after their chance fell to {percent or 'under 1'}%"
                yield -share, game.highlight("comeback", winner, words, percent, own.comeback_move)


def _slams(games: list[_Game]) -> Iterator[tuple[float, RecapHighlight]]:
    """The most Kaps flipped and, of those, from the smallest stack."""
    for game in games:
        slams = [each for each in game.facts.observations if each.kind in ("base", "slam") and each.values[2]]
        if slam := max(slams, key=lambda each: (each.values[2], -each.values[1]), default=None):
            _, faced, flipped, *_ = slam.values
            seat = next(seat for seat in game.result.seats if seat.position == slam.seat)
            share = f"all {flipped}" if flipped == faced > 1 else f"{flipped} of {faced}"
            words = f"flipped {share} Kap{'s' if faced > 1 else ''} in one slam"
            yield flipped + 1 / (faced + 1), game.highlight("best_slam", seat, words, flipped, slam.move)


def _personal_bests(games: list[_Game]) -> list[RecapHighlight]:
    found: dict[tuple[str, str], RecapHighlight] = {}
    for game in games:
        for seat in game.result.seats:
            own = game.appearances.get(seat.player.hex)
            for name, (kind, words) in _BESTS.items() if own and vars(own)["regular"] else ():
                value, key = getattr(own, name), (seat.player.hex, name)
                if value > (found[key].value if key in found else getattr(own, f"earlier_{name}") or 0):
                    move = getattr(own, f"{name}_move", 0)
                    found[key] = game.highlight(kind, seat, words.format(counted(value, "Kap")), value, move)
    return sorted(found.values(), key=lambda each: each.name.casefold())
