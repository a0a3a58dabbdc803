"""`slamopolis verify`. It holds one or two logs in memory at a time, however many files are given."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from uuid import UUID

import click

from games.engine.log.errors import Unreadable, VerificationFailed
from games.engine.log.history import is_ruling
from games.engine.log.logfile import MAX_LOG_BYTES, VerifiedLog, verify_log
from games.engine.log.receipt import (
    MAX_RECEIPT_BYTES,
    Receipt,
    SignedPlace,
    check_extends,
    looks_like_receipt,
    read_receipt,
    result_of,
)
from slamopolis.cli import set_up_django
from slamopolis.commands.support import read_within


def _fingerprints(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> set[str]:
    plain = {re.sub(r"[\s:-]", "", each).lower() for each in given}
    if not all(re.fullmatch("[0-9a-f]+", each) for each in plain):
        raise click.BadParameter("a fingerprint is 32 hexadecimal digits, as the league's page shows it")
    return plain


@click.command()
@click.option(
    "--fingerprint",
    "trusted",
    metavar="F",
    multiple=True,
    callback=_fingerprints,
    help="Insist on this signer. Give it twice where a key has been replaced.",
)
@click.option("--all", "stored", is_flag=True, help="Verify every game in this installation's database instead.")
@click.argument("files", nargs=-1, type=click.Path(path_type=Path, readable=False))
def command(trusted: set[str], stored: bool, files: tuple[Path, ...]) -> None:
    """Verify exported logs and receipts, in any order. Needs no database.

    A receipt given with its game's log also proves that the log extends what was signed.
    Exits 0 when all verify, 1 when one fails, and 2 when one is neither a log nor a receipt.
    """
    if stored == bool(files):
        raise click.UsageError("Give either the files to verify, or --all.")
    if stored and trusted:
        raise click.UsageError("--fingerprint goes with files: a stored log is signed only when it is exported.")
    if files:
        raise SystemExit(verify_files(files, trusted))
    set_up_django()
    raise SystemExit(import_module("slamopolis.commands.verify_stored").verify_stored())


def verify_files(files: Sequence[Path], trusted: set[str]) -> int:
    """The exit status."""
    verifier = _Verifier(trusted)
    logs = [file for file in files if not verifier.takes_receipt(file)]
    for file in logs:
        with verifier.reporting(file):
            verifier.check_log(file)
    verifier.close(logs_given=bool(logs))
    return verifier.status


class _Verifier:
    def __init__(self, trusted: set[str]) -> None:
        self.trusted, self.status = trusted, 0
        self.receipts: dict[UUID, list[tuple[Path, Receipt]]] = defaultdict(list)
        self.longest: dict[UUID, Path] = {}

    @contextmanager
    def reporting(self, file: Path, against: Path | None = None) -> Iterator[None]:
        name = f"{file}, against {against}," if against else file
        try:
            yield
        except OSError as error:
            self._print(f"{name} cannot be read: {error.strerror}", 2)
        except Unreadable as error:
            self._print(f"{name} is not a log or a receipt: {error}", 2)
        except VerificationFailed as error:
            self._print(f"{name} {error}", 1)

    def _print(self, words: str, status: int = 0) -> None:
        self.status = max(self.status, status)
        # Names come from the file, and must not be able to rewrite the verdict with terminal codes.
        click.echo("".join(char if char.isprintable() else "?" for char in words), err=bool(status))

    def _require_signer(self, signer: str) -> None:
        if self.trusted and signer not in self.trusted:
            raise VerificationFailed(f"it is signed by {signer}, not by {' or '.join(sorted(self.trusted))}")

    def takes_receipt(self, file: Path) -> bool:
        with self.reporting(file):
            if not file.is_file() or not looks_like_receipt(data := read_within(file, MAX_RECEIPT_BYTES)):
                return False
            receipt = read_receipt(data)
            self._require_signer(receipt.signer)
            self.receipts[receipt.game].append((file, receipt))
        return True

    def check_log(self, file: Path) -> None:
        log = verify_log(read_within(file, MAX_LOG_BYTES))
        self._require_signer(log.signer)
        before, self.status = self.status, 0
        verdicts = [self._compare(file, log, *each) for each in self.receipts.get(log.game, ())]
        self._check_same_history(file, log)
        sound, self.status = not self.status, max(before, self.status)
        for words in filter(None, [_log_verdict(file, log), *verdicts] if sound else []):
            self._print(words)

    def _compare(self, file: Path, log: VerifiedLog, receipt_file: Path, receipt: Receipt) -> str | None:
        with self.reporting(file, receipt_file):
            check_extends(receipt, log.entries, log.hashes)
            return f"{_receipt_verdict(receipt_file, receipt)} {file} {_since(receipt, log)}."
        return None

    def _check_same_history(self, file: Path, log: VerifiedLog) -> None:
        """An earlier export is as good as a receipt: of two logs of one game, one must extend the other."""
        other = self.longest.setdefault(log.game, file)
        if other == file or not other.is_file():
            return
        with self.reporting(file, other):
            hashes = verify_log(read_within(other, MAX_LOG_BYTES)).hashes
            for number, (ours, theirs) in enumerate(zip(log.hashes, hashes, strict=False), 1):
                if ours != theirs:
                    raise VerificationFailed("the two logs differ from here on, so one of them was rewritten", number)
            self.longest[log.game] = file if len(log.hashes) > len(hashes) else other

    def close(self, logs_given: bool) -> None:
        for game in [game for game in self.receipts if game not in self.longest]:
            for file, receipt in self.receipts[game]:
                if logs_given:
                    self._print(f"{file} fails verification: no sound log of its game, {game}, was given", 1)
                else:
                    self._print(f"{_receipt_verdict(file, receipt)} Give the game's log too, to compare them.")


def _entries(count: int) -> str:
    return f"{count} {'entry' if count == 1 else 'entries'}"


def _since(receipt: Receipt, log: VerifiedLog) -> str:
    if not (later := log.entries[receipt.entries :]):
        return "ends there"
    how = "a ruling" if is_ruling(later[0]) else "something other than a ruling, which a sign-off should have barred"
    result = "the same" if result_of(log.line) == receipt.result else "no longer the same"
    return f"extends it by {_entries(len(later))}, starting with {how}; the result is {result}"


def _standings(result: list[SignedPlace], names: Sequence[str | None] = (None,) * 4) -> str:
    return ", ".join(
        f"{name or f'player {seat}'} rank {placed.rank}{'' if placed.circle is None else f' with {placed.circle}'}"
        for seat, (placed, name) in enumerate(zip(result, names, strict=False), 1)
    )


def _log_verdict(file: Path, log: VerifiedLog) -> str:
    result = result_of(log.line)
    state = _standings(result, log.names) if result else "void" if log.line.void else "still in play"
    erased = (
        f" Erased or left out since they were sealed: {len(log.erased)} of its names and reasons." if log.erased else ""
    )
    facts = f"game {log.game}, {_entries(len(log.entries))} ({state})"
    return f"{file}: verified log of {facts}, signed by {log.signer}.{erased}"


def _receipt_verdict(file: Path, receipt: Receipt) -> str:
    facts = f"game {receipt.game} at entry {receipt.entries} ({_standings(receipt.result)})"
    return f"{file}: verified receipt for {facts}, signed by {receipt.signer}."
