"""Why a write was turned down. Each has a stable code, a sentence for people, and its HTTP status."""

from games.engine.rules.refusals import Refusal


class Rejected(Exception):
    status = 422

    def __init__(self, code: str, message: str, **details: int | str) -> None:
        super().__init__(message)
        self.code, self.message, self.details = code, message, details

    def as_dict(self) -> dict[str, int | str]:
        return {"code": self.code, "message": self.message, **self.details}


class NotAllowed(Rejected):
    status = 403


class Stale(Rejected):
    status = 409

    def __init__(self, version: int) -> None:
        super().__init__("stale_version", "Someone else has changed this game since you last saw it.", version=version)


class Illegal(Rejected):
    """`move` is the number that the move would have had in the game."""

    def __init__(self, refusal: Refusal, names: list[str], move: int) -> None:
        super().__init__(refusal.code, refusal.message(names), rule=refusal.rule, move=move)
