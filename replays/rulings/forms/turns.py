"""Forms for the moves of a turn outside a series, and for those that only name a player."""

from collections.abc import Callable
from typing import Any

from django import forms

from games.engine.rules import moves as m
from games.engine.rules.building import free_number
from games.engine.rules.kaps import BASESTACK
from games.engine.rules.suggestions import free_board_id
from games.engine.rules.table import Seat
from games.store.service.results import MAX_SCORE
from replays.rulings.forms.base import KapsField, KapValues, MoveForm, number_field, tick_field

MOST_STACKS = 1_000_000_000


def stack_field(label: str, initial: int | None, owner: str) -> forms.Field:
    """`owner` is the field that says whose stack it is, so that pressing a stack can fill this one in."""
    return number_field(label, 1, MOST_STACKS, initial, widget=forms.NumberInput({"data-stack-of": owner}))


class PlayerForm(MoveForm):
    """The moves that the player whose turn it is makes start from this."""

    hint = ""

    @property
    def seat(self) -> Seat:
        return self.table.seats[self.table.turn.seat]

    def make_fields(self) -> dict[str, forms.Field]:
        return {"player": self.player_field("Player", self.table.turn.seat, self.was("player"))}


class EndTurnForm(PlayerForm):
    makes = m.EndTurn


class EndAttacksForm(PlayerForm):
    makes = m.EndAttacks


class ConcedeForm(PlayerForm):
    makes = m.Concede


class ForfeitForm(PlayerForm):
    makes = m.Forfeit
    hint = "The player is out of the game, and ranks below everyone else."


class PenaltyForm(PlayerForm):
    makes = m.Penalty
    hint = "The Kaps go from the player’s Winner’s Circle to the trash."

    def make_fields(self) -> dict[str, forms.Field]:
        return super().make_fields() | {"count": number_field("Kaps lost", 1, 2000, self.was("count", 1))}


class CallTimeForm(MoveForm):
    makes = m.CallTime
    hint = "The round in which time is called is the last."


class FinalScoreForm(MoveForm):
    makes: Callable[..., m.Move] = m.FinalScore
    hint = "Give each player’s Winner’s Circle at the end. The moves so far are kept."

    def make_fields(self) -> dict[str, forms.Field]:
        scores = dict(zip(self.table.ids, self.table.circles, strict=True)) | self.was("scores", {})
        return {
            f"score{seat}": number_field(name, 0, MAX_SCORE, scores[id])
            for seat, (id, name) in enumerate(zip(self.table.ids, self.names, strict=True))
        }

    def make_move(self, said: dict[str, Any]) -> m.Move:
        return self.makes({id: said[f"score{seat}"] for seat, id in enumerate(self.table.ids)})


class AwardScoreForm(FinalScoreForm):
    makes = m.AwardScore


class FlippedKap(KapValues):
    gone = tick_field("Did not flip")


class SlamForm(PlayerForm):
    hint = "List the Kaps that flipped, if any did."

    def make_fields(self) -> dict[str, forms.Field]:
        flipped = self.was("flipped", [])
        data = self.data if self.is_bound else None
        kaps = [*flipped, *[None] * (BASESTACK - len(flipped))]
        self.rows = [FlippedKap(data, kap, self.kap_names, prefix=f"kap{index}") for index, kap in enumerate(kaps)]  # type: ignore[arg-type]
        return super().make_fields()

    def make_move(self, said: dict[str, Any]) -> m.Move:
        return m.Slam(
            said["player"], [row.kap() for row in self.rows if not row.spare and not row.cleaned_data["gone"]]
        )


class ToLineForm(PlayerForm):
    makes = m.ToLine
    hint = MoveForm.hint

    def make_fields(self) -> dict[str, forms.Field]:
        kaps = KapsField("Kaps", self.kaps(self.seat.unplaced), self.was("kaps", self.seat.unplaced), required=True)
        return super().make_fields() | {"kaps": kaps}


class ToArmoryForm(PlayerForm):
    makes = m.ToArmory
    hint = "Press the Kaps and the stack on the table. A number that is not in use opens a new stack."

    def make_fields(self) -> dict[str, forms.Field]:
        seat = self.seat
        stack = self.was("stack", next(iter(seat.unfilled), free_number(seat.armory)))
        return super().make_fields() | {
            "kaps": KapsField("Kaps", self.kaps(seat.unplaced + seat.line), self.was("kaps", seat.unplaced), True),
            "stack": stack_field("Armorystack", stack, "player"),
        }


class BuyBoardForm(PlayerForm):
    hint = MoveForm.hint

    def make_fields(self) -> dict[str, forms.Field]:
        return super().make_fields() | {
            "points": number_field("The Bonus Battleboard’s points", 1, 99, self.was("points")),
            "pay": KapsField("Paid with", self.kaps(self.seat.line), self.was("pay", [])),
        }

    def make_move(self, said: dict[str, Any]) -> m.Move:
        board = self.was("board")
        if board is None or board in (*self.seat.boards, *self.seat.lost_boards):
            board = free_board_id(self.table, self.table.turn.seat)
        return m.BuyBoard(board=board, **said)
