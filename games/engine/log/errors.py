"""The two ways in which a log or receipt is turned down."""


class Unreadable(ValueError):
    """The file is not a log or receipt at all, or not in a format that this program knows."""


class VerificationFailed(Exception):
    """It is a log or receipt, and fails verification. `entry` is the first bad entry, where one is to blame."""

    def __init__(self, reason: str, entry: int | None = None) -> None:
        super().__init__(f"fails verification{f' at entry {entry}' if entry else ''}: {reason}")
        self.reason, self.entry = reason, entry
