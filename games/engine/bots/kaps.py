"""Kaps for simulated games. No list of the real ones is known, so every name, value and statement here is invented."""

from itertools import count as counting
from random import Random
from typing import NamedTuple

from msgspec import UNSET

from games.engine.rules.kaps import Kap
from games.engine.rules.table import Table


class Effect(NamedTuple):
    """What a statement does for the side that shows it."""

    own: int = 0
    other: int = 0
    wins: bool = False


_CHARACTERS = [
    ("Asphalt Annie", 6, 3), ("Baron Bottlecap", 7, 6), ("Billboard Bill", 2, 6), ("Boiler Room Bo", 5, 5),
    ("Captain Curbstone", 4, 7), ("Cinderblock Sid", 2, 8), ("Crosswalk Crow", 3, 3), ("Dame Dynamo", 8, 4),
    ("Detour Dex", 4, 2), ("Doctor Downspout", 3, 5), ("Dumpster Duchess", 5, 6), ("Escalator Ed", 4, 4),
    ("Fire Escape Fay", 6, 2), ("Fusebox Fritz", 7, 1), ("Gargoyle Gus", 3, 8), ("Girder Gert", 4, 8),
    ("Gravel Gob", 2, 2), ("Gridlock Greta", 1, 7), ("Gutter Pup", 1, 2), ("Hubcap Hank", 5, 3),
    ("Hydrant Hilda", 3, 6), ("Jackhammer Jo", 9, 2), ("Kiosk Kid", 2, 3), ("Lamppost Lou", 2, 5),
    ("Laundromat Lynx", 5, 2), ("Madam Manhole", 1, 9), ("Mayor Mildew", 6, 6), ("Meter Mite", 1, 1),
    ("Neon Newt", 4, 1), ("Night Bus Ned", 5, 4), ("Overpass Ox", 7, 5), ("Payphone Phantom", 6, 1),
    ("Pigeon Prince", 3, 2), ("Pothole Pete", 2, 4), ("Queen Quarry", 8, 7), ("Rebar Rita", 6, 5),
    ("Rooftop Roach", 3, 1), ("Scaffold Sam", 3, 4), ("Smokestack Stu", 7, 3), ("Sprocket Sprite", 1, 3),
    ("Subway Squid", 4, 5), ("Tarpit Tess", 1, 5), ("Third Rail Thea", 9, 1), ("Tollbooth Troll", 2, 7),
    ("Turnstile Tom", 4, 3), ("Viaduct Vic", 5, 7), ("Water Tower Wanda", 4, 6), ("Wrecking Belle", 8, 2),
]  # fmt: skip

_ACTIONS: list[tuple[str, int, int, str | None, Effect]] = [
    ("Back Alley Shortcut", 3, 1, None, Effect()),
    ("Barricade", 0, 5, None, Effect()),
    ("Flying Trash Lid", 4, 2, None, Effect()),
    ("Rush Hour", 3, 3, None, Effect()),
    ("Steam Vent", 2, 4, None, Effect()),
    ("Blackout", 1, 3, "The other side loses 3 points.", Effect(other=-3)),
    ("Block Party", 2, 4, "Your side gains 4 points.", Effect(own=4)),
    ("Burst Main", 5, 1, "The other side loses 4 points.", Effect(other=-4)),
    ("Green Wave", 1, 3, "Your side gains 3 points.", Effect(own=3)),
    ("Key to the City", 0, 0, "Your side wins this confrontation.", Effect(wins=True)),
    ("Pickpocket", 4, 2, "Take 2 points from the other side and add them to yours.", Effect(own=2, other=-2)),
    ("Wet Cement", 1, 5, "Your side loses 1 point, and the other side 5.", Effect(own=-1, other=-5)),
]


def _slug(name: str) -> str:
    return name.lower().replace(" ", "-")


INVENTED_KAPS: tuple[Kap, ...] = (
    *(Kap(_slug(name), name, attack, defense) for name, attack, defense in _CHARACTERS),
    *(Kap(_slug(name), name, attack, defense, "action", text or UNSET) for name, attack, defense, text, _ in _ACTIONS),
)

# Keyed by text, since a Kap in a game has an id of its own. Bots leave any other statement unused.
EFFECTS: dict[str, Effect] = {text: effect for *_, text, effect in _ACTIONS if text}


def draw(table: Table, count: int, rng: Random) -> list[Kap]:
    """Invented Kaps, with ids that no Kap at this table has."""
    numbers = counting(len(table.kaps) + 1)
    free = (kap_id for number in numbers if (kap_id := f"k{number}") not in table.kaps)
    drawn = rng.choices(INVENTED_KAPS, k=count)
    return [Kap(next(free), kap.name, kap.attack, kap.defense, kap.kind, kap.statement) for kap in drawn]
