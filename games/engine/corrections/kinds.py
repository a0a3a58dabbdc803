"""The kinds of move, by the names that records give them."""

from typing import Any

from msgspec import Struct, structs

from games.engine.rules import moves as m
from games.engine.rules.kaps import Kap
from games.engine.rules.legal_moves import legal_moves
from games.engine.rules.table import Table

TITLES = {
    "slam": "Basestack slam",
    "to_line": "Kaps to the Enforcement Line",
    "to_armory": "Kaps to an Armorystack",
    "buy_board": "Purchase of a Bonus Battleboard",
    "attack": "Attack",
    "mercenary": "Mercenary Rule",
    "battle_slam": "Battlestack slam",
    "confront": "Confrontation",
    "end_attacks": "End of the attacks",
    "end_turn": "End of the turn",
    "concede": "Concession",
    "call_time": "Call of time",
    "final_score": "Finish with the score alone",
    "penalty": "Penalty",
    "forfeit": "Forfeit",
    "set_table": "Setting the table right",
    "award_score": "Awarded score",
}

KAP_FIELDS = "kaps", "pay", "flipped", "action", "kap"


def kind_of(move: m.Move) -> str:
    return str(move.__struct_config__.tag)


def title_of(move: m.Move) -> str:
    return TITLES[kind_of(move)]


def choices_at(table: Table) -> dict[str, str]:
    """What may be played at this table, the likeliest first."""
    return {kind: TITLES[kind] for kind in _possible(table)}


def _possible(table: Table) -> list[str]:
    if not (next_up := legal_moves(table)):
        return ["penalty", "forfeit", "award_score"]
    open_now = {
        "confront": next_up.confront,
        "battle_slam": next_up.battle_slam,
        "to_line": next_up.build and next_up.build.line_room and table.seats[table.turn.seat].unplaced,
        "to_armory": next_up.build,
        "slam": next_up.slam,
        "attack": next_up.attacks,
        "end_attacks": next_up.end_attacks,
        "end_turn": next_up.end_turn,
        "buy_board": next_up.buy_board,
        "mercenary": next_up.mercenary,
        "concede": True,
        "call_time": not table.time_called,
    }
    return [
        *(kind for kind, possible in open_now.items() if possible),
        "penalty",
        "forfeit",
        "set_table",
        "award_score",
    ]


def kaps_brought_in(move: m.Move) -> list[Kap]:
    if isinstance(move, m.SetTable):
        return [kap for repair in move.players for kap in repair.found]
    return move.flipped if isinstance(move, m.Slam) else []


def with_kap(move: m.Move, kap: Kap) -> m.Move:
    """The move that brought this Kap in, with its new values."""

    def swapped(kaps: list[Kap]) -> list[Kap]:
        return [kap if each.id == kap.id else each for each in kaps]

    if isinstance(move, m.SetTable):
        return structs.replace(
            move, players=[structs.replace(each, found=swapped(each.found)) for each in move.players]
        )
    assert isinstance(move, m.Slam)
    return structs.replace(move, flipped=swapped(move.flipped))


def with_ids(move: m.Move, ids: dict[str, str]) -> m.Move:
    """The move with other Kaps named in place of some. Those that it brings in stay as they are."""

    def renamed(part: Any, field: str = "") -> Any:
        match part:
            case Kap():
                return part
            case Struct():
                return type(part)(*(renamed(value, name) for name, value in structs.asdict(part).items()))
            case list():
                return [renamed(each, field) for each in part]
        return ids.get(part, part) if field in KAP_FIELDS else part

    changed: m.Move = renamed(move)
    return changed
