"""The largest table that there can be."""

from games.engine.rules.kaps import FILLED, Kap
from games.engine.rules.moves import EndTurn, Slam, ToArmory
from games.engine.rules.record import Record, RecordPlayer
from games.engine.rules.table import SEAT_IDS


def crowded(stacks=80):
    """Four players with 500-Kap tubes who have only built."""
    moves = []
    for stack in range(1, stacks + 1):
        for player in SEAT_IDS:
            kaps = [Kap(f"{player}-{stack}-{n}", f"Kap {n}", (stack + n) % 10, stack * n % 10) for n in range(FILLED)]
            moves += [Slam(player, kaps), ToArmory(player, stack, [kap.id for kap in kaps]), EndTurn(player)]
    players = [RecordPlayer(*each) for each in zip(SEAT_IDS, ("Ada", "Bo", "Cy", "Al"), strict=True)]
    return Record(format="slamopolis/1", tube_size=500, players=players, moves=moves)
