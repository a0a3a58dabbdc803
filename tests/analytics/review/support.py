"""Reviews for tests: one that the analyst really made, and made-up ones, which cost nothing."""

from functools import cache

from analytics.review.models import StoredReview
from analytics.review.reviewer import METHOD, Findings, pack
from games.engine.analyst.findings import HABITS, Mistake, PlayerReview, Review
from games.engine.analyst.review import review
from games.engine.bots.simulate import simulate
from games.engine.rules.table import SEAT_IDS
from games.store.projector import tables


@cache
def real():
    """A record, and its review, in which each player has a mistake."""
    for seed in range(20):
        record = simulate(seed, tube_size=16)
        found = review(record.new_table(), record.moves)
        if {mistake.seat for mistake in found.mistakes} == {0, 1}:
            return record, found
    raise AssertionError("The analyst finds no fault with the bots")


def store(game, found):
    steps = tables.line(game).steps
    findings = pack(Findings(found, [steps[mistake.move - 1].id for mistake in found.mistakes]))
    fields = {"version": game.version, "method": METHOD, "findings": findings}
    StoredReview.objects.update_or_create(game=game, defaults=fields)
    return game


def mistake(better, move=1, seat=0, loss=0.1, habit="missed_win", grade="mistake"):
    words = "Send them all against {1}.", "It would have won."
    return Mistake(move, seat, SEAT_IDS[seat], loss, 0.01, grade, HABITS[habit].kind, habit, better, [], *words)


def made_up(game, *mistakes, **first_player):
    players = [PlayerReview(id, start=0.5, decisions={"turn": 1}) for id in SEAT_IDS[: len(game.player_ids)]]
    for name, value in first_player.items():
        setattr(players[0], name, value)
    for each in mistakes:
        players[each.seat].loss += each.loss
        players[1 - each.seat].others_loss += each.loss
    return store(game, Review(list(mistakes), players))
