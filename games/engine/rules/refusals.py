"""Why a move is illegal: a stable code, the rule, and what a referee would say."""

from collections.abc import Sequence

# `player` and `other` are seats, and are spoken as names.
REFUSALS: dict[str, tuple[str, str]] = {
    "unknown_player": ("1.1", "Nobody in this game has the id {id!r}."),
    "kap_id_taken": ("1.3", "The id {id!r} already belongs to another Kap in this game."),
    "kap_named_twice": ("1.2", "The move names {kap} twice, and a Kap can be in only one place."),
    "not_your_turn": ("2", "It is {other}'s turn, not {player}'s."),
    "series_open": ("2.1", "{player} and {other} are still in a series of attacks. Close it first."),
    "nothing_to_slam": ("2.1", "{player} has no Kaps left to slam."),
    "too_many_flipped": ("2.1", "{player}'s Basestack holds {size}, so {count} Kaps cannot have flipped."),
    "slam_due": ("2.1", "{player} has to slam their Basestack before the turn can end."),
    "no_slam_left": ("2.2", "{player} has slammed, and has earned no further slam this turn."),
    "kap_unplaced": ("2.3", "{player} has to place {kap} before the turn can end."),
    "build_before_slam": ("3.1", "{player} has to slam their Basestack before building."),
    "kap_not_unplaced": ("3.2", "Only a Kap that {player} has just flipped can join their Line, and {kap} is not one."),
    "line_full": ("3.2", "{player}'s Enforcement Line holds ten Kaps at most, and this would make {count}."),
    "kap_not_at_hand": ("3.3", "{player} cannot stack {kap}: it is neither just flipped nor in their Line."),
    "stack_full": ("3.3", "An Armorystack holds six Kaps at most, and this would make {count} in stack {stack}."),
    "too_many_stacks": ("3.4", "{player} cannot have more than four unfilled Armorystacks. Fill one first."),
    "self_attack": ("4.1", "{player} cannot attack themselves."),
    "attack_too_late": ("4.1", "Attacks come first in a turn, and {player} has already slammed or built."),
    "already_fought": ("4.1", "{player} has already had a series with {other} this turn."),
    "other_series": ("4.2", "The open series is between {player} and {other}, and nobody else can join it."),
    "no_counter_attacks": ("4.2", "This game is played without counter-attacks, so {player} cannot attack back."),
    "battle_under_way": ("4.2", "The Battlestack has to be played out first."),
    "stack_not_filled": ("4.3", "{player} has no filled Armorystack numbered {stack}."),
    "no_such_board": ("4.3", "{player} has no Bonus Battleboard {board!r} in play."),
    "no_series": ("4.5", "There is no series of attacks to close."),
    "no_battle": ("5.1", "There is no Battlestack to slam."),
    "not_your_slam": ("5.1", "It is {other}'s slam at the Battlestack, not {player}'s."),
    "kap_not_in_stack": ("5.1", "Only a Kap lying unflipped in the Battlestack can flip, and {kap} is not one."),
    "confrontation_due": ("5.2", "Both sides have Kaps waiting, so they confront before anyone slams again."),
    "no_confrontation_due": ("5.2", "A confrontation needs a flipped Kap waiting on each side."),
    "no_kap_sent": ("6.1", "{player} has to send at least one Kap into the confrontation."),
    "one_kap_only": ("6.1", "In this game each side sends exactly one Kap, and {player} sent {count}."),
    "kap_not_waiting": ("6.1", "{player} can send only their own waiting Kaps, and {kap} is not one."),
    "base_board": ("6.2", "This fight is on the Base Battleboard, which gives no points."),
    "board_used": ("6.2", "The Bonus Battleboard's points have already been used in this Battlestack."),
    "point_used": ("6.2", "The defender's point has already been used in this Battlestack."),
    "action_not_in_line": ("6.2", "{player} can play an Action Kap only from their own Line, and {kap} is not there."),
    "not_an_action_kap": ("6.2", "Only an Action Kap can be played from the Line, and {kap} is a character."),
    "slammer_used": ("6.2", "{player} has already used a Grand Slammer in this Battlestack."),
    "statement_kap_absent": ("6.3", "The statement of {kap} cannot count, as that Kap is not in this confrontation."),
    "no_statement": ("6.3", "There is no statement printed on {kap}."),
    "two_winners": ("6.3", "Only one statement can name the winner."),
    "pay_not_in_line": ("7.1", "{player} can pay only from their own Enforcement Line, and {kap} is not there."),
    "underpaid": ("7.1", "That costs {cost} Attack points, and {player} paid {paid}."),
    "pays_and_plays": ("7.1", "{player} cannot both pay with {kap} and play it."),
    "too_many_boards": ("7.2", "{player} can have two Bonus Battleboards in play at most."),
    "board_in_play": ("7.2", "{player} already has Bonus Battleboard {board!r} in play."),
    "board_lost": ("7.2", "{player} lost Bonus Battleboard {board!r}, and it cannot come back."),
    "too_few_stacks": ("8.1", "The Mercenary Rule needs {needed} filled Armorystacks, and {player} has {count}."),
    "mercenary_twice": ("8.1", "The Mercenary Rule has already been declared in this series."),
    "nothing_to_regroup": ("8.2", "Even after regrouping, {player} would have no filled Armorystack."),
    "regroup_count": ("8.2", "{player}'s Kaps make exactly {needed} new filled stack(s), not {count}."),
    "regroup_size": ("8.2", "Each regrouped stack holds six Kaps, and stack {stack} has {count}."),
    "regroup_source": ("8.2", "{player} regroups from unfilled stacks and their Line, and {kap} is in neither."),
    "regroup_line": ("8.2", "Five Kaps at most come from the Enforcement Line, not {count}."),
    "regroup_number": ("8.2", "{player} is already using the number {stack} for another Armorystack."),
    "mercenary_counter": ("8.3", "{player} cannot counter-attack under the Mercenary Rule."),
    "mercenary_unfinished": ("8.3", "A Mercenary series goes on until one side has no filled Armorystack."),
    "time_already_called": ("9.2", "Time has already been called."),
    "player_out": ("9.3", "{player} is out of the game."),
    "game_over": ("9.5", "The game is over."),
    "score_missing": ("9.6", "Every player needs a score, and {player} has none."),
    "score_too_large": ("9.6", "Those scores add up to {count}, and this game has only {size} Kaps."),
    "penalty_too_large": ("10.1", "{player} has {size} in their Winner's Circle, so cannot lose {count}."),
    "already_last": ("10.2", "{player} is already out of the game and ranked last."),
    "player_named_twice": ("10.3", "{player} is listed twice."),
    "tube_overdrawn": ("10.3", "{player} has only {size} unslammed, so {count} Kaps cannot have left their tube."),
    "unknown_kap": ("10.3", "No Kap in this game has the id {id!r}."),
    "not_the_owner": ("10.3", "{player} does not own {kap}, so it can reach only their Winner's Circle or the trash."),
    "kap_unaccounted": ("10.3", "Every Kap needs a place, and {kap} has none."),
}


class Refusal(Exception):
    def __init__(self, code: str, **facts: int | str) -> None:
        super().__init__(code)
        self.code = code
        self.facts = facts

    @property
    def rule(self) -> str:
        return REFUSALS[self.code][0]

    def message(self, names: Sequence[str]) -> str:
        """The sentence, given the players' names in seat order."""
        spoken = {key: names[int(self.facts[key])] for key in ("player", "other") if key in self.facts}
        sentence = REFUSALS[self.code][1].format_map(self.facts | spoken)
        return f"{sentence} (Rule {self.rule})"


def refuse(refusal: Refusal | None) -> None:
    """Raises what a `why_…_refused` function found. Those return their refusal, so `legal_moves` can ask them too."""
    if refusal:
        raise refusal
