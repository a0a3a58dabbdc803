"""Reads a move back from its lead event, for exports and for deciding it again."""

from collections.abc import Sequence

from msgspec import UNSET

from games.engine.rules import events as e
from games.engine.rules import moves as m


def move_of(events: Sequence[e.Event], ids: Sequence[str]) -> m.Move:
    match lead := events[0]:
        case e.BattlestackSlammed():
            return m.BattleSlam(ids[lead.seat], lead.flipped)
        case e.BasestackSlammed():
            return m.Slam(ids[lead.seat], lead.flipped)
        case e.TurnEnded():
            return m.EndTurn(ids[lead.seat])
        case e.ArmoryStacked():
            return m.ToArmory(ids[lead.seat], lead.stack, lead.kaps)
        case e.Confronted():
            return m.Confront(lead.attacker, lead.defender, lead.statements)
        case e.LineJoined():
            return m.ToLine(ids[lead.seat], lead.kaps)
        case e.AttackDeclared():
            board = UNSET if lead.board is None else lead.board
            return m.Attack(ids[lead.attacker], ids[lead.defender], lead.attacker_stack, lead.defender_stack, board)
        case e.AttacksEnded():
            return m.EndAttacks(ids[lead.seat])
        case e.BoardBought():
            return m.BuyBoard(ids[lead.seat], lead.board, lead.points, lead.pay)
        case e.MercenaryDeclared():
            return m.Mercenary(ids[lead.attacker], ids[lead.defender], lead.stacks)
        case e.Conceded():
            return m.Concede(ids[lead.seat])
        case e.TimeCalled():
            return m.CallTime()
        case e.ScoreGiven():
            return (m.AwardScore if lead.awarded else m.FinalScore)(dict(zip(ids, lead.circles, strict=False)))
        case e.Penalised():
            return m.Penalty(ids[lead.seat], lead.count)
        case e.Forfeited():
            return m.Forfeit(ids[lead.seat])
        case e.TableSet():
            repairs = [m.SeatRepair(ids[each.seat], each.found, each.placings, each.boards) for each in lead.seats]
            return m.SetTable(ids[lead.turn], repairs, lead.slammed)
    raise ValueError(f"{type(lead).__name__} is a consequence, not a move")
