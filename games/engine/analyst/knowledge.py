"""What the players can know beyond the table, from the moves so far: what statements do, and what each player owns."""

from msgspec import Struct, field

from games.engine.bots.kaps import EFFECTS, Effect
from games.engine.rules.kaps import Kap, Role
from games.engine.rules.moves import BuyBoard, Confront, Move
from games.engine.rules.table import SEAT_IDS, Table

# The rules allow any bonus up to 99, but a player can use only what they own. These are what the best bot has.
USUAL_SLAMMER = 4
USUAL_BOARD = 4
OUTRIGHT = {"attacker": 2 * 10**6, "defender": 10**6}  # when both sides show a winning statement, the attacker's counts


class Knowledge(Struct):
    effects: dict[str, Effect] = field(default_factory=EFFECTS.copy)  # by a statement's text
    slammers: list[int] = field(default_factory=lambda: [USUAL_SLAMMER] * len(SEAT_IDS))  # the largest, by seat
    boards: list[int] = field(default_factory=lambda: [USUAL_BOARD] * len(SEAT_IDS))  # the points of the next, by seat

    def value(self, kap: Kap, role: Role) -> int:
        """What the Kap adds to its side's lead. A statement that has not been seen in use counts for nothing."""
        points = kap.attack if role == "attacker" else kap.defense
        if kap.statement and (effect := self.effects.get(kap.statement)):
            return OUTRIGHT[role] if effect.wins else max(points, effect.own - effect.other)
        return points

    def learn(self, table: Table, move: Move) -> None:
        """From a move about to be made: its player knew what they own, and what their Kaps say."""
        if isinstance(move, BuyBoard):
            self.boards[table.turn.seat] = move.points
        elif isinstance(move, Confront) and table.battle:
            for side, play in zip(table.battle.sides, (move.attacker, move.defender), strict=True):
                if play.slammer:
                    self.slammers[side.seat] = max(self.slammers[side.seat], play.slammer.bonus)
            for used in move.statements or ():
                attack, defense = used.attacker or 0, used.defender or 0
                self.effects[table.kaps[used.kap].statement or ""] = (
                    Effect(attack, defense, used.winner == "attacker")
                    if used.kap in move.attacker.shown
                    else Effect(defense, attack, used.winner == "defender")
                )
