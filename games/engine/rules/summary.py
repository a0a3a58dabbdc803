"""The table in counts, as `slamopolis check` and the API give it."""

from msgspec import Struct, structs

from games.engine.rules.table import Box, Table


class PlayerSummary(Struct):
    id: str
    rank: int | None
    circle: int
    unslammed: int
    line: int
    armory: int
    boards: int
    box: Box


class Summary(Struct):
    legal: bool
    finished: bool
    void: bool
    turn: str | None
    in_play: int
    trash: int
    players: list[PlayerSummary]
    by_score: bool = False  # each `circle` was given alone, and the other counts stop where the recording did


def summary(table: Table, void: bool = False) -> Summary:
    players = [
        PlayerSummary(
            id=table.ids[index],
            rank=table.ranks[index] if table.ranks else None,
            circle=table.circles[index],
            unslammed=seat.unslammed,
            line=len(seat.line),
            armory=sum(map(len, seat.armory.values())),
            boards=len(seat.boards),
            box=structs.replace(seat.box),
        )
        for index, seat in enumerate(table.seats)
    ]
    turn = None if table.finished else table.ids[table.turn.seat]
    by_score = table.given_score is not None
    return Summary(True, table.finished, void, turn, len(table.in_play), len(table.trash), players, by_score)
