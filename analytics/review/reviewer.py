"""Reviews one game, and packs what it finds. As a program it reads the game's line and writes that, without Django."""

import signal
import sys
import zlib
from hashlib import sha256

from msgspec import Struct, inspect, json, msgpack

from games.common import background
from games.engine.analyst.findings import VERSION, Review
from games.engine.analyst.review import review
from games.engine.chances.weights import FITTED
from games.engine.log.line import Line


class Findings(Struct):
    """Players are `p1` to `p4`, since a record's own ids may be their names. `steps` has each mistake's move's id."""

    review: Review
    steps: list[str]


# A stored review counts only while the analyst, its model of chances and the shape of what it finds stay the same.
METHOD = sha256(repr((VERSION, FITTED, inspect.type_info(Findings))).encode()).hexdigest()[:16]


def pack(findings: Findings) -> bytes:
    return zlib.compress(msgpack.encode(findings), 9)


def unpack(stored: bytes | memoryview) -> Findings:
    return msgpack.decode(zlib.decompress(stored), type=Findings)


def findings_of(line: Line) -> Findings:
    found = review(line.table(0), line.moves())
    return Findings(found, [line.steps[mistake.move - 1].id for mistake in found.mistakes])


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches it too, but it ends with the worker
    background.end_with(int(sys.argv[1]))
    line = json.decode(sys.stdin.buffer.read(), type=Line)
    background.lower_priority(5)
    sys.stdout.buffer.write(pack(findings_of(line)))


if __name__ == "__main__":
    main()
