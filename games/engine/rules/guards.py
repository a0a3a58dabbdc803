"""Checks that many moves share."""

from collections.abc import Container, Sequence

from games.engine.rules.refusals import Refusal
from games.engine.rules.table import Table


def seat_of(table: Table, player: str) -> int:
    if player not in table.ids:
        raise Refusal("unknown_player", id=player)
    return table.ids.index(player)


def playing_seat(table: Table, player: str) -> int:
    seat = seat_of(table, player)
    if seat in table.out:
        raise Refusal("player_out", player=seat)
    return seat


def turn_seat(table: Table, player: str) -> int:
    seat = playing_seat(table, player)
    if seat != table.turn.seat:
        raise Refusal("not_your_turn", player=seat, other=table.turn.seat)
    return seat


def why_refused_in_series(table: Table) -> Refusal | None:
    series = table.series
    return Refusal("series_open", player=series.opener, other=series.opponent) if series else None


def require_distinct(table: Table, kaps: Sequence[str]) -> None:
    seen: set[str] = set()
    for kap in kaps:
        if kap in seen:
            raise Refusal("kap_named_twice", kap=table.label(kap))
        seen.add(kap)


def require_among(table: Table, kaps: Sequence[str], place: Container[str], code: str, seat: int) -> None:
    for kap in kaps:
        if kap not in place:
            raise Refusal(code, player=seat, kap=table.label(kap))
    if len(kaps) > 1:
        require_distinct(table, kaps)


def require_new_ids(table: Table, ids: Sequence[str]) -> None:
    seen: set[str] = set()
    for kap in ids:
        if kap in table.kaps or kap in seen:
            raise Refusal("kap_id_taken", id=kap)
        seen.add(kap)
