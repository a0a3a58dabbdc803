"""A form for every kind of move, for the set-up, and for confirming."""

from replays.rulings.forms import battles, table, turns
from replays.rulings.forms.base import MoveForm

FORMS: dict[str, type[MoveForm]] = {
    "slam": turns.SlamForm,
    "to_line": turns.ToLineForm,
    "to_armory": turns.ToArmoryForm,
    "buy_board": turns.BuyBoardForm,
    "attack": battles.AttackForm,
    "mercenary": battles.MercenaryForm,
    "battle_slam": battles.BattleSlamForm,
    "confront": battles.ConfrontForm,
    "end_attacks": turns.EndAttacksForm,
    "end_turn": turns.EndTurnForm,
    "concede": turns.ConcedeForm,
    "call_time": turns.CallTimeForm,
    "final_score": turns.FinalScoreForm,
    "award_score": turns.AwardScoreForm,
    "penalty": turns.PenaltyForm,
    "forfeit": turns.ForfeitForm,
    "set_table": table.SetTableForm,
}
