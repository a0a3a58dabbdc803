"""Rule 9: time, concession, a score given alone, and the ranks at the end."""

from games.engine.rules.attacks import series_closed
from games.engine.rules.battlestack import battle_ended
from games.engine.rules.events import Conceded, Ending, Event, GameEnded, ScoreGiven, TimeCalled, TurnPassed
from games.engine.rules.guards import playing_seat, seat_of
from games.engine.rules.moves import AwardScore, CallTime, Concede, FinalScore
from games.engine.rules.refusals import Refusal
from games.engine.rules.table import Table


def game_ended(ending: Ending, circles: list[int], out: list[int]) -> GameEnded:
    standing = [circle for seat, circle in enumerate(circles) if seat not in out]
    ranks = [
        len(circles) - out.index(seat) if seat in out else 1 + sum(other > circle for other in standing)
        for seat, circle in enumerate(circles)
    ]
    return GameEnded(ending, ranks)


def pass_play(table: Table, circles: list[int], out: list[int]) -> Event:
    for seat in range(table.turn.seat + 1, len(circles)):
        if seat not in out:
            return TurnPassed(seat)
    if table.time_called:
        return game_ended("time", circles, out)
    return TurnPassed(next(seat for seat in range(len(circles)) if seat not in out) if out else 0)


def call_time(table: Table, move: CallTime) -> list[Event]:
    if table.time_called:
        raise Refusal("time_already_called")
    return [TimeCalled()]


def concede(table: Table, move: Concede) -> list[Event]:
    seat = playing_seat(table, move.player)
    return [Conceded(seat), *leaving(table, seat, [*table.out, seat], "concession")]


def give_score(table: Table, move: FinalScore | AwardScore) -> list[Event]:
    """A score may be lower than the recorded Winner's Circle, since the record may be what went wrong."""
    given = {seat_of(table, player): score for player, score in move.scores.items()}
    for seat in range(len(table.seats)):
        if seat not in given:
            raise Refusal("score_missing", player=seat)
    circles, most = [given[seat] for seat in sorted(given)], table.tube_size * len(table.seats)
    if sum(circles) > most:
        raise Refusal("score_too_large", count=sum(circles), size=most)
    return [ScoreGiven(circles, isinstance(move, AwardScore)), game_ended("score", circles, table.out)]


def leaving(table: Table, seat: int, out: list[int], ending: Ending) -> list[Event]:
    """What follows when `seat` leaves the game, `out` being all who have then left."""
    events: list[Event] = []
    circles = table.circles
    series, battle = table.series, table.battle
    if series and seat in (series.opener, series.opponent):
        if battle:
            events.append(battle_ended(battle, len(battle.attacker.conquered), len(battle.defender.conquered)))
            for side in battle.sides:
                circles[side.seat] += len(side.conquered)
        closed = series_closed(table, series.other(seat))
        circles[closed.taker] += len(closed.banked)
        events.append(closed)
    if len(out) == len(circles) - 1:
        events.append(game_ended(ending, circles, out))
    elif seat == table.turn.seat:
        events.append(pass_play(table, circles, out))
    return events
