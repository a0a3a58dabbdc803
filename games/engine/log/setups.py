"""What a set-up and a bare result must be like. Each check raises `ValueError` with the reason."""

import re
from datetime import datetime

import msgspec

from games.engine.log.entries import LOG_FORMAT, Placed, Setup
from games.engine.rules.options import FIRST_OPTIONS, VERSIONS, Options, TubeSize

_DIGEST = re.compile("[0-9a-f]{64}")


def require(holds: object, reason: str) -> None:
    if not holds:
        raise ValueError(reason)


def check_time(time: datetime) -> None:
    # A record's years, 1900 to 2999, may spill over by a day in UTC.
    if not (time.tzinfo and 1899 <= time.year <= 3000):
        raise ValueError(f"{time.isoformat()} is not a plausible time with a zone")


def check_digest(digest: str) -> None:
    require(_DIGEST.fullmatch(digest), "it cites a sealed text by something other than its hash")


def check_setup(setup: Setup) -> None:
    require(setup.format == LOG_FORMAT, f"it is in log format {setup.format}, which this program does not know")
    require(setup.rules in VERSIONS, f"it uses rules version {setup.rules}, which this program does not know")
    check_time(setup.played_at)
    require(2 <= len(setup.players) <= 4, "a game has from two to four players")
    require(len({seated.player for seated in setup.players}) == len(setup.players), "it seats one player twice")
    require(len(setup.origin or "") <= 64 and "\0" not in (setup.origin or ""), "its origin is not a digest")
    require(set(setup.options) >= FIRST_OPTIONS, "it does not state the rulebook's options")
    try:
        msgspec.convert((setup.options, setup.tube_size), tuple[Options, TubeSize | None])
    except msgspec.ValidationError as error:
        raise ValueError(f"its options or tube size are not the rulebook's ({error})") from None


def check_result(result: list[Placed], players: int) -> None:
    """Circles need not follow ranks: a player who concedes ranks last with any number of Kaps."""
    ranks = [placed.rank for placed in result]
    require(len(result) == players, "its result does not have one line for each player")
    require(all(rank == 1 + sum(other < rank for other in ranks) for rank in ranks), f"{ranks} is not a ranking")
    require(all(0 <= (placed.circle or 0) < 2**31 for placed in result), "its result has an impossible score")
