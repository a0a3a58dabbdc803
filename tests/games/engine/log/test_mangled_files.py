"""Logs and receipts as editors, shells and JSON tools leave them: the right verdict, or the cause by name."""

import codecs
import json
from pathlib import Path

import pytest

from tests.games.engine.log.test_verify_command import verify

GOLDEN = Path(__file__).with_name("golden")
LOG, RECEIPT = (GOLDEN / "log-1.jsonl").read_bytes(), (GOLDEN / "receipt-1.json").read_bytes()


def again(data, **layout):
    return "\n".join(json.dumps(json.loads(line), **layout) for line in data.splitlines()).encode()


def with_line(number, change):
    lines = LOG.splitlines()
    lines[number - 1] = change(lines[number - 1])
    return b"\n".join(lines)


@pytest.fixture
def verdict(tmp_path):
    def of(log=LOG, receipt=RECEIPT):
        (tmp_path / "log").write_bytes(log)
        (tmp_path / "receipt").write_bytes(receipt)
        result = verify(tmp_path / "log", tmp_path / "receipt")
        return result.exit_code, result.output

    return of


HARMLESS = {
    "a byte order mark": lambda data: codecs.BOM_UTF8 + data,
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "CR": lambda data: data.replace(b"\n", b"\r"),
    "blank lines and spaces": lambda data: b"\n \n" + data.replace(b"\n", b" \n\n\t") + b"\n\n",
    "no last line end": bytes.rstrip,
    "escaped slashes": lambda data: data.replace(b'/1"', rb'\/1"'),
    "the signed line laid out afresh": lambda data: b"\n".join(
        [*data.splitlines()[:-1], again(data.splitlines()[-1], sort_keys=True)]
    ),
}


@pytest.mark.parametrize("how", HARMLESS)
def test_what_does_no_harm(verdict, how):
    status, said = verdict(HARMLESS[how](LOG), HARMLESS[how](RECEIPT))
    assert (status, "extends it by 1 entry" in said) == (0, True)


def test_a_receipt_may_be_indented(verdict):
    assert verdict(receipt=again(RECEIPT, indent=4, sort_keys=True))[0] == 0


@pytest.mark.parametrize(
    ("log", "status", "cause"),
    [
        (with_line(7, again), 1, "at entry 7: another program has reformatted it"),
        (again(LOG, sort_keys=True, separators=(",", ":")), 1, "another program has reformatted it"),
        (again(LOG, indent=2), 2, "another program has reformatted it"),
        (json.dumps([json.loads(line) for line in LOG.splitlines()]).encode(), 2, "a log has an entry a line"),
        (with_line(7, lambda line: line.replace(b'"at":"2', b'"at":"1')), 1, "does not match its hash\n"),
        (LOG.decode().encode("utf-16"), 2, "UTF-16"),
        (b"", 2, "it is empty"),
        (b"<!doctype html>", 2, "a web page"),
        (b"PK\x03\x04", 2, "a zip file"),
        (b'{"format": "slamopolis/1"}', 2, "a game record"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named_for_a_log(verdict, log, status, cause):
    given, said = verdict(log=log)
    assert (given, cause in said) == (status, True), said


@pytest.mark.parametrize(
    ("receipt", "cause"),
    [
        (RECEIPT.decode().encode("utf-16"), "UTF-16"),
        (b"\x89PNG", "Scan the QR code"),
        (RECEIPT[:200], "truncated"),
        (RECEIPT.replace(b'"', "”".encode()), "line 1: JSON is malformed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named_for_a_receipt(verdict, receipt, cause):
    status, said = verdict(receipt=receipt)
    assert (status, cause in said) == (2, True), said
