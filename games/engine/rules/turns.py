"""Rule 2: the Basestack slam and the end of a turn."""

from games.engine.rules.ending import game_ended, pass_play
from games.engine.rules.events import BasestackSlammed, Event, TurnEnded
from games.engine.rules.guards import require_new_ids, turn_seat, why_refused_in_series
from games.engine.rules.kaps import BASESTACK
from games.engine.rules.moves import EndTurn, Slam
from games.engine.rules.refusals import Refusal, refuse
from games.engine.rules.table import Table


def why_slam_refused(table: Table) -> Refusal | None:
    turn = table.turn
    if not table.seats[turn.seat].unslammed:
        return Refusal("nothing_to_slam", player=turn.seat)
    if turn.slams and not turn.extra_slam:
        return Refusal("no_slam_left", player=turn.seat)
    return why_refused_in_series(table)


def slam(table: Table, move: Slam) -> list[Event]:
    seat = turn_seat(table, move.player)
    refuse(why_slam_refused(table))
    faced, count = table.seats[seat].basestack, len(move.flipped)
    if count > faced:
        raise Refusal("too_many_flipped", player=seat, size=faced, count=count)
    require_new_ids(table, [kap.id for kap in move.flipped])
    chill = count == BASESTACK
    extra_slam = chill and (table.turn.slams == 0 or table.options.chill_chain)
    return [BasestackSlammed(seat, faced, move.flipped, chill, extra_slam)]


def slam_due(table: Table) -> bool:
    return not table.turn.slams and table.seats[table.turn.seat].unslammed > 0


def why_end_turn_refused(table: Table) -> Refusal | None:
    seat = table.turn.seat
    if table.series:
        return why_refused_in_series(table)
    if slam_due(table):
        return Refusal("slam_due", player=seat)
    if unplaced := table.seats[seat].unplaced:
        return Refusal("kap_unplaced", player=seat, kap=table.label(unplaced[0]))
    return None


def end_turn(table: Table, move: EndTurn) -> list[Event]:
    seat = turn_seat(table, move.player)
    refuse(why_end_turn_refused(table))
    ended = TurnEnded(seat, empty=not table.turn.acted)
    circles = [len(each.circle) for each in table.seats]
    if ended.empty and table.empty_turns + 1 >= len(table.playing):
        return [ended, game_ended("played_out", circles, table.out)]
    return [ended, pass_play(table, circles, table.out)]
