"""Each way of doctoring an exported log is caught, and the first bad entry is named."""

import json
import random
from contextlib import suppress
from uuid import uuid4

import pytest

from games.engine.log.errors import Unreadable, VerificationFailed
from games.engine.log.logfile import MAX_LOG_BYTES, verify_log
from games.store.log.files import read_log
from games.store.service import drafts
from tests.support.forgery import entries_of, resigned


def fault_of(log):
    with pytest.raises(VerificationFailed) as caught:
        verify_log(log)
    return caught.value


EDITS = {
    "changed": (lambda lines: [*lines[:9], lines[9].replace(b'"at":"2', b'"at":"1'), *lines[10:]], 10),
    "removed": (lambda lines: lines[:9] + lines[10:], 10),
    "first removed": (lambda lines: lines[1:], 1),
    "inserted": (lambda lines: [*lines[:9], lines[3], *lines[9:]], 10),
    "reordered": (lambda lines: [*lines[:9], lines[10], lines[9], *lines[11:]], 10),
    "cut off": (lambda lines: lines[:9], 10),
    "cut off in mid-line": (lambda lines: [*lines[:9], lines[9][:50]], 10),
    "cut off under its head": (lambda lines: [*lines[:9], lines[-1]], 10),
    "only its head": (lambda lines: lines[-1:], 1),
    "first line damaged": (lambda lines: [b"[" * 100_000, *lines[1:]], 1),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_file(log, edit):
    change, first_bad = EDITS[edit]
    assert fault_of(b"\n".join(change(log.splitlines()))).entry == first_bad


def test_swapped_names(log):
    first, second = (name.encode() for name in verify_log(log).names)
    fault = fault_of(log.replace(first, b"\1").replace(second, first).replace(b"\1", second))
    assert (fault.entry, fault.reason) == (1, "a name or reason is not the one that was sealed")


def test_a_rehashed_log_under_the_old_head_or_a_new_head_with_the_old_signature(log):
    forged, head = resigned(entries_of(log)).splitlines(), log.splitlines()[-1]
    assert "rewritten" in fault_of(b"\n".join([*forged[:-1], head])).reason
    new_head = json.loads(forged[-1]) | {"signature": json.loads(head)["signature"]}
    assert "signature" in fault_of(b"\n".join([*forged[:-1], json.dumps(new_head).encode()])).reason


def test_a_wrong_outcome_is_caught_though_the_operator_signed_it(log):
    entries = entries_of(log)
    entry = next(each for each in entries[1:] if each["steps"][0]["events"][0].get("winner") == "attacker")
    entry["steps"][0]["events"][0]["winner"] = "defender"
    fault = fault_of(resigned(entries))
    assert (fault.entry, "not what the rules give" in fault.reason) == (entry["number"], True)


def test_a_wrong_outcome_is_caught_though_it_was_undone(corrected):
    entries = entries_of(corrected)[:-2]
    entries[-2]["steps"][0]["events"][-1]["ranks"] = [1, 1]
    assert fault_of(resigned(entries)).entry == entries[-2]["number"]


FORGERIES = {
    "belongs to another game": (5, lambda entry: entry.update(game=str(uuid4()))),
    "keeps 99 moves": (5, lambda entry: entry.update(after=99)),
    "drops moves without being a correction": (5, lambda entry: entry.update(after=0)),
    "only a ruling can make that change": (5, lambda entry: entry.update(void=True)),
    "is illegal": (1, lambda entry: entry["steps"][0]["events"][0].update(seat=1)),
    "not a well-formed move": (1, lambda entry: entry["steps"][0]["events"][0].update(seat=7)),
    "only by a ruling": (-1, lambda entry: entry.pop("correction")),
    "overturns no ruling": (-1, lambda entry: entry["correction"].update(overturns=3)),
    "claims to let the game stand": (-1, lambda entry: entry["correction"].update(kind="stand")),
    "two moves have the id": (-1, lambda entry: entry["steps"][0].update(id="2")),
    "redoes what was not undone": (-2, lambda entry: entry["steps"].pop()),
    "seats one player twice": (0, lambda entry: entry["setup"]["players"].append(entry["setup"]["players"][0])),
    "options or tube size": (0, lambda entry: entry["setup"].update(tube_size=10**9)),
    "does not know": (0, lambda entry: entry["setup"].update(rules=99)),
    "does not state the rulebook's options": (0, lambda entry: entry["setup"]["options"].pop("ties")),
    "unknown field `jokers`": (0, lambda entry: entry["setup"]["options"].update(jokers=True)),
    "takes its result from them": (0, lambda entry: entry.update(result=[{"rank": 1, "circle": 1}] * 2)),
    "is not a ranking": (
        0,
        lambda entry: entry.update(setup=entry["setup"] | {"tube_size": None}, result=[{"rank": 2, "circle": 1}] * 2),
    ),
}


@pytest.mark.parametrize("reason", FORGERIES)
def test_an_entry_that_the_product_would_never_write(corrected, reason):
    entries, (index, forge) = entries_of(corrected), FORGERIES[reason]
    forge(entries[index])
    fault = fault_of(resigned(entries))
    assert reason in fault.reason
    assert fault.entry == entries[index]["number"]


@pytest.mark.parametrize("data", [b"", b"\xff\xfe", b"name,attack\n", b'{"format":"slamopolis/1"}', b"[" * 100_000])
def test_what_is_no_log_is_told_apart(data):
    with pytest.raises(Unreadable):
        verify_log(data)


def test_a_later_format_and_an_outsize_file_are_refused_by_name(log):
    with pytest.raises(Unreadable, match="slamopolis-log/2"):
        verify_log(log.replace(b"slamopolis-log/1", b"slamopolis-log/2"))
    with pytest.raises(Unreadable, match="128 MB"):
        verify_log(bytes(MAX_LOG_BYTES + 1))


def test_no_damage_to_the_bytes_passes_or_gives_a_traceback(corrected):
    rng = random.Random(1)
    for _ in range(300):
        at = rng.choice(
            [rng.randrange(len(corrected) - 1), rng.randrange(1200), len(corrected) - rng.randrange(2, 900)]
        )
        damaged = corrected[:at] + bytes([corrected[at] ^ 1 << rng.randrange(7)]) + corrected[at + 1 :]
        with suppress(Unreadable, VerificationFailed):
            # A UUID means the same in either letter case.
            assert verify_log(damaged) and damaged.lower() == corrected.lower()


ODD = [None, True, -1, 0, 1, 3, 2**70, 1.5, "", "\0", "2", "k1", "x" * 300, "0001-01-01T00:00:00+14:00", [], [[]], {}]


def slots(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from slots(child)


def test_no_signed_nonsense_gives_a_traceback_in_the_reader_or_in_an_import(club, corrected):
    rng, passed = random.Random(2), 0
    for _ in range(400):
        entries = entries_of(corrected)
        holder, key = rng.choice(list(slots(rng.choice([entries[0], rng.choice(entries[-3:]), rng.choice(entries)]))))
        holder[key] = rng.choice(ODD)
        with suppress(VerificationFailed):
            rows, seals, _ = read_log(resigned(entries))
            passed += bool(drafts.from_log(club.league, rows, seals))
    assert 0 < passed < 100
