"""What the practice table teaches."""

from games.engine.display.prompts import Prompt
from games.engine.rules.table import Table


def lesson(table: Table, offered: Prompt | None) -> str:
    """One short lesson for each moment of the game."""
    if not offered:
        return "Most Kaps in the Winner’s Circle wins. Kaps left in Lines and Armorystacks count for nothing."
    match offered.panel:
        case "slam":
            return _slam_lesson(table, offered)
        case "build":
            return _build_lesson(table, offered)
        case "battle_slam":
            return "The two stacks are now one. A flipped Kap waits until the other side has one to fight."
        case "confront":
            return (
                "The attacker adds up Attack points, the defender Defense points, and the latest slam is worth 1. "
                "The higher total takes every Kap that was sent."
            )
        case "series":
            return "Either side may attack again. Leftover Kaps go to whoever attacked last."
        case "finish":
            return "The tubes are empty and nobody can fight again, so the scores are final."


def _slam_lesson(table: Table, offered: Prompt) -> str:
    if table.turn.slams:
        return "All ten flipped: that is a Chill, and it earns one more slam."
    if offered.attacks:
        return "Only battles win Kaps, and an attack must come before your slam. Pick a stack with high Attack."
    if table.seats[offered.seat].has_filled:
        return "You have a filled Armorystack. You can attack once an opponent has one too."
    if table.turn.number == 1:
        return "Throw the Slammer at ten of your Kaps. Those that flip join your army. Each shows Attack/Defense."
    return "Six Kaps fill an Armorystack, and only a filled one can fight."


def _build_lesson(table: Table, offered: Prompt) -> str:
    seat = table.seats[offered.seat]
    if any(table.kaps[kap].is_action for kap in seat.unplaced):
        return "A starred Kap is an Action Kap. From the Enforcement Line it can be thrown into any confrontation."
    if seat.unplaced:
        return "Armorystacks fight. The Enforcement Line pays for extras, with its Kaps’ Attack points."
    if offered.attacks:
        return "Your tube is empty, and a stack that never fights ends in the trash. Attack while you can."
    if offered.buy:
        return "Your Line can pay for a Bonus Battleboard, which adds its points once in each battle that you start."
    if offered.build:
        return "Kaps may still move from the Line to an Armorystack, but never back."
    return "Once the tubes are empty, the game ends when everyone has passed in a row."
