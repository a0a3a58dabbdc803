"""Reading records: what is a fault of shape, and what is merely an illegal move."""

import json
from random import Random

import pytest

from games.engine.bots.simulate import simulate
from games.engine.rules.record import IllegalMove, Malformed, play_through, read_record, write_record

KAP = {"id": "k", "name": "Kap", "attack": 1, "defense": 1}
PLAYERS = [{"id": "a", "name": "A"}, {"id": "b", "name": "B"}]
END_TURN = {"move": "end_turn", "player": "a"}


def record(*moves, **fields):
    return json.dumps({"format": "slamopolis/1", "tube_size": 10, "players": PLAYERS, "moves": moves} | fields).encode()


def slam(*kaps):
    return {"move": "slam", "player": "a", "flipped": kaps}


def test_a_record_is_read_back_as_it_was_written():
    game = simulate(1, players=3)
    assert read_record(write_record(game)) == game


def test_optional_fields_are_written_back_just_as_they_came():
    data = record(slam(KAP, KAP | {"id": "j", "kind": "character"}))
    assert json.loads(write_record(read_record(data))) == json.loads(data)


@pytest.mark.parametrize(
    ("data", "place"),
    [
        (record(format="slamopolis/2"), "$.format"),
        (record(tube_size=9), "$.tube_size"),
        (record(tube_size=501), "$.tube_size"),
        (record(players=PLAYERS[:1]), "$.players"),
        (record(players=PLAYERS[:1] * 2), "$.players"),
        (record(played_at="Thursday"), "$.played_at"),
        (record(options={"jokers": True}), "`jokers`"),
        (record(options={"mercenary_stacks": 9}), "$.options.mercenary_stacks"),
        (record(venue="Hall"), "`venue`"),
        (record({"move": "juggle"}), "move 1:"),
        (record(END_TURN, {"move": "end_turn"}), "move 2:"),
        (record(slam(KAP | {"attack": 100})), "$.moves[0].flipped[0].attack"),
        (record(slam(KAP | {"attack": True})), "$.moves[0].flipped[0].attack"),
        (record(slam(KAP | {"statement": "Win."})), "move 1:"),
        (record(slam(KAP | {"name": "\0"})), "NUL"),
        (record({"move": "buy_board", "player": "a", "board": "\0", "points": 1, "pay": []}), "NUL"),
        (record({"move": "set_table", "turn": "a", "players": [{"player": "a", "boards": {"\0": 1}}]}), "NUL"),
        (record({"move": "to_line", "player": "a", "kaps": []}), "$.moves[0].kaps"),
        (record({"move": "to_armory", "player": "a", "stack": 0, "kaps": ["k"]}), "$.moves[0].stack"),
        (record(END_TURN | {f"`$.moves[{'9' * 5000}]`": 1}), "move 1:"),
        (record(**{f"(byte {'9' * 5000})": 1}), "unknown field"),
        (b'{\n"format":\n!', "line 3:"),
        (record(slam(KAP)).replace(b"Kap", b"K\xe4p") + b"\n\n", "line 1 is not UTF-8"),
        (b" \n", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_of_shape_is_placed_in_a_short_message(data, place):
    with pytest.raises(Malformed) as fault:
        read_record(data)
    assert place in str(fault.value) and len(str(fault.value)) < 400


@pytest.mark.parametrize(
    ("moves", "number", "code"),
    [
        ([END_TURN | {"player": "c"}], 1, "unknown_player"),
        ([slam(KAP, KAP)], 1, "kap_id_taken"),
        ([slam(*(KAP | {"id": str(number)} for number in range(11)))], 1, "too_many_flipped"),
        ([slam(KAP), {"move": "to_line", "player": "a", "kaps": ["k", "k"]}, END_TURN], 2, "kap_named_twice"),
    ],
)
def test_a_well_shaped_move_that_breaks_a_rule_is_illegal(moves, number, code):
    with pytest.raises(IllegalMove) as illegal:
        play_through(read_record(record(*moves)))
    assert (illegal.value.number, illegal.value.refusal.code) == (number, code)


def verdict(data):
    try:
        play_through(read_record(data))
    except (Malformed, IllegalMove) as error:
        return type(error)
    return None


def slots(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from slots(child)


def test_damaged_bytes_are_malformed_or_illegal_and_never_a_crash():
    rng, data = Random(0), write_record(simulate(2, tube_size=15))
    verdicts = set()
    for _ in range(1500):
        start = rng.randrange(len(data))
        noise = rng.choice([b"", b"7", b"9" * 5000, b"\\ud800", b"[" * 3000, rng.randbytes(2)])
        verdicts.add(verdict(data[:start] + noise + data[start + rng.randrange(3) :]))
    assert verdicts == {None, Malformed, IllegalMove}


def test_swapped_values_are_malformed_or_illegal_and_never_a_crash():
    rng, game = Random(0), json.loads(write_record(simulate(2, tube_size=15)))
    places, verdicts = list(slots(game)), set()
    for node, key in rng.choices(places, k=1500):
        kept = node[key]
        node[key] = rng.choice([None, True, -1, 2, 1.5, 10**30, "", "k1", "k9", "p2", [], ["k3"], {}])
        verdicts.add(verdict(json.dumps(game).encode()))
        node[key] = kept
    assert verdicts == {None, Malformed, IllegalMove}
