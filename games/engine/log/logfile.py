"""An exported log: line N holds entry N, with the texts that it seals, and the last line is the signed head."""

import codecs
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

import msgspec
from msgspec import Meta, Raw, Struct

from games.engine.log.entries import Entry, decode_entry, seal_digest
from games.engine.log.errors import Unreadable, VerificationFailed
from games.engine.log.history import History, cited_seals
from games.engine.log.line import Line
from games.engine.log.signing import Signed
from games.engine.rules.record import Malformed, decode

LOG_FILE_FORMAT = "slamopolis-log/1"
MAX_LOG_BYTES = 128 * 2**20
MAX_NAME, MAX_TEXT = 200, 2000


class Head(Signed, frozen=True, tag=LOG_FILE_FORMAT):
    pass


class SealedText(Struct, frozen=True, forbid_unknown_fields=True):
    # Were the salt free, the start of a text could be moved into it without changing the digest.
    salt: Annotated[str, Meta(pattern="^[0-9a-f]{32}$", max_length=32)]
    text: str


class EntryLine(Struct, forbid_unknown_fields=True, omit_defaults=True):
    entry: Raw
    hash: str
    seals: dict[str, SealedText] = {}


class _AnyLine(Struct):
    format: str = ""
    entry: Raw = Raw()


@dataclass
class VerifiedLog:
    entries: list[Entry]
    bodies: list[bytes]
    hashes: list[str]
    line: Line  # the game as it stands at the head
    texts: dict[str, SealedText]  # by digest
    erased: list[str]  # the digests that are cited, and whose texts are gone
    signer: str  # a fingerprint

    @property
    def game(self) -> UUID:
        return self.entries[0].game

    @property
    def names(self) -> list[str | None]:
        """The players' names as the set-up sealed them, in seat order. None is an erased one."""
        return [self.texts[each.name].text if each.name in self.texts else None for each in self.line.setup.players]


def write_log(rows: Iterable[tuple[bytes, str]], texts: Mapping[str, SealedText], head: Head) -> bytes:
    """`rows` are bodies and hashes. Each text goes on the line of the first entry that cites it."""
    waiting, lines = dict(texts), list[EntryLine | Head]()
    for body, body_hash in rows:
        seals = {digest: waiting.pop(digest) for digest in _cited(body) if digest in waiting} if waiting else {}
        lines.append(EntryLine(Raw(body), body_hash, seals))
    return msgspec.json.Encoder().encode_lines([*lines, head])


def _cited(body: bytes) -> list[str]:
    """A damaged entry is exported as it is, for `verify` to name."""
    try:
        return cited_seals(decode_entry(body)) if b'"setup":' in body or b'"reason":' in body else []
    except ValueError:
        return []


def _any_line(line: bytes) -> _AnyLine:
    try:
        return decode(line, _AnyLine)
    except Malformed:
        return _AnyLine()


def looks_like_log(data: bytes) -> bool:
    """Either end will do, so that a log damaged at the other is still told to be a damaged log."""
    return bool(_any_line(next(_lines(data), b"")).entry) or _format_of(data).startswith("slamopolis-log/")


def _format_of(data: bytes) -> str:
    return _any_line(data.rstrip().rpartition(b"\n")[2].rpartition(b"\r")[2]).format


def _lines(data: bytes) -> Iterator[bytes]:
    return (line[0] for line in re.finditer(rb"\S[^\r\n]*", data.removeprefix(codecs.BOM_UTF8)))


# What people bring in place of a log or receipt, told by how it starts.
_MISTAKES = {
    rb"\s*\Z": "it is empty",
    rb"\xff\xfe|\xfe\xff|\{\x00|\x00\{": "it is UTF-16 text. Use the file as it was downloaded, or save it as UTF-8",
    rb"PK\x03\x04": "it is a zip file. Unpack it, and give the files in its logs folder",
    rb"\x89PNG|\xff\xd8\xff": "it is a picture. Scan the QR code, and save its text as a file",
    rb"\s*<": "it is a web page. Sign in, and download the file again",
    rb'.*"slamopolis/1"': "it is a game record, which is not signed. `slamopolis check` reads those",
    rb'.*"entry"\s*:': "another program has reformatted it, and a log has an entry a line. Use the file as exported",
}


def _mistake(data: bytes) -> str:
    found = (words for start, words in _MISTAKES.items() if re.match(start, data[:4096], re.DOTALL))
    return next(found, "it neither starts with an entry nor ends with a signed head")


def verify_log(data: bytes) -> VerifiedLog:
    """Raises `Unreadable` for what is not a log, and `VerificationFailed` for a log that fails."""
    if len(data) > MAX_LOG_BYTES:
        raise Unreadable(f"it is larger than the limit of {MAX_LOG_BYTES // 2**20} MB")
    if not looks_like_log(data):
        raise Unreadable(_mistake(data))
    if (given := _format_of(data)).startswith("slamopolis-log/") and given != LOG_FILE_FORMAT:
        raise Unreadable(f"it is in the format {given[:40]!r}, and this program reads {LOG_FILE_FORMAT}")
    history, bodies, texts, lines = History(), list[bytes](), dict[str, SealedText](), _lines(data)
    for raw in lines:
        try:
            line = _decode_line(raw)
        except (ValueError, RecursionError) as error:
            if _any_line(raw).format == LOG_FILE_FORMAT:
                break
            raise VerificationFailed(f"its line is damaged ({error})", len(bodies) + 1) from None
        bodies.append(bytes(line.entry))
        check_seals(history.add(bodies[-1], line.hash), line.seals)
        texts |= line.seals
    else:
        raise VerificationFailed(f"the log is cut off after entry {len(bodies)}, with no signed head", len(bodies) + 1)
    head = _checked_head(raw, history)
    if next(lines, None):
        raise VerificationFailed("it comes after the signed head", len(bodies) + 1)
    cited = dict.fromkeys(digest for entry in history.entries for digest in cited_seals(entry))
    erased = [digest for digest in cited if digest not in texts]
    return VerifiedLog(history.entries, bodies, history.hashes, history.line, texts, erased, head.signer)


_decode_line = msgspec.json.Decoder(EntryLine).decode


def check_seals(entry: Entry, texts: Mapping[str, SealedText]) -> None:
    for digest, sealed in texts.items():
        if digest not in cited_seals(entry):
            raise VerificationFailed("it carries a text that it does not cite", entry.number)
        if seal_digest(sealed.salt, sealed.text) != digest:
            raise VerificationFailed("a name or reason is not the one that was sealed", entry.number)
        limit = MAX_TEXT if entry.correction and digest == entry.correction.reason else MAX_NAME
        if len(sealed.text) > limit or "\0" in sealed.text:
            raise VerificationFailed(f"a name or reason is not plain text of up to {limit} characters", entry.number)


def _checked_head(raw: bytes, history: History) -> Head:
    try:
        head = decode(raw, Head)
    except Malformed as error:
        raise VerificationFailed(f"its signed head is damaged ({error})") from None
    head.check_signature()
    count = len(history.entries)
    if head.entries > count:
        raise VerificationFailed(f"it is missing: the head was signed over {head.entries} entries", count + 1)
    if head.entries < count:
        raise VerificationFailed(
            f"it was added after the head was signed over {head.entries} entries", head.entries + 1
        )
    if (head.game, head.head) != (history.entries[0].game, history.hashes[-1]):
        raise VerificationFailed(
            "the head that was signed is another one, so this entry or an earlier one was rewritten", count
        )
    return head
