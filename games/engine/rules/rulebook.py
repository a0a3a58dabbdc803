"""The rules as data, for the rules page and for docs/rules.md (`python -m games.engine.rules.rulebook` prints that).

Rules are numbered as refusals cite them. A rule is a run of points, each either the 1995 leaflet's or our reading.
"""

from msgspec import Struct

from games.engine.rules.options import Options
from games.engine.rules.rulebook_text import TEXT


class Point(Struct, frozen=True):
    text: str
    reading: bool = False  # decided by us, where the leaflet is silent or unclear


class Rule(Struct, frozen=True):
    number: str
    title: str
    points: tuple[Point, ...]


class Section(Struct, frozen=True):
    number: str
    title: str
    intro: tuple[Point, ...]
    rules: tuple[Rule, ...]


class Value(Struct, frozen=True):
    value: bool | int | str
    label: str


class LeagueOption(Struct, frozen=True):
    name: str
    label: str
    help: str
    rule: str
    values: tuple[Value, ...]  # the default first

    @property
    def default(self) -> bool | int | str:
        return self.values[0].value

    def chosen(self, options: Options) -> Value:
        return next(each for each in self.values if each.value == getattr(options, self.name))


def _points(text: str) -> tuple[Point, ...]:
    """A point to a line. A dagger starts each that is our reading."""
    lines = filter(None, (line.strip() for line in text.splitlines()))
    return tuple(Point(line.removeprefix("† "), line.startswith("†")) for line in lines)


def _sections(text: str) -> tuple[Section, ...]:
    return tuple(_section(str(number), part) for number, part in enumerate(text.split("\n# ")[1:], 1))


def _section(number: str, text: str) -> Section:
    (title, _, intro), *rules = (part.partition("\n") for part in text.split("\n## "))
    numbered = (Rule(f"{number}.{index}", name, _points(body)) for index, (name, _, body) in enumerate(rules, 1))
    return Section(number, title, _points(intro), tuple(numbered))


PREFACE = (
    "These are the rules that Slamopolis enforces: a move that they do not allow is refused, with the rule's number. "
    "They restate the game's 1995 leaflet, and settle what it leaves open, since a referee needs an answer."
)
OPTIONS_INTRO = (
    "Each league chooses these, and a change reaches only the games that start after it. "
    "The defaults, listed first, are the nearest that we can get to the leaflet."
)

SECTIONS: tuple[Section, ...] = _sections(TEXT)
RULES: dict[str, Rule] = {rule.number: rule for section in SECTIONS for rule in section.rules}

OPTIONS: tuple[LeagueOption, ...] = (
    LeagueOption(
        "chill_chain",
        "Chains of Chills",
        "A Chill earns an extra slam. Choose whether Chilling that one earns another, and so on.",
        "2.2",
        (Value(False, "One extra slam at most"), Value(True, "Every Chill earns a slam")),
    ),
    LeagueOption(
        "counter_attacks",
        "Counter-attacks",
        "Choose whether a player under attack can strike back before the series closes.",
        "4.2",
        (Value(True, "Allowed"), Value(False, "Not allowed")),
    ),
    LeagueOption(
        "battle_slams",
        "Slamming a Battlestack",
        "Choose whether the Slammer changes hands after every slam, or only after a miss.",
        "5.1",
        (Value("alternate", "Take turns"), Value("until_miss", "Keep slamming until a miss")),
    ),
    LeagueOption(
        "confrontations",
        "Kaps in a confrontation",
        "Choose whether Kaps can gang up, or fight one against one.",
        "6.1",
        (Value("groups", "Any number a side"), Value("single", "One a side")),
    ),
    LeagueOption(
        "ties",
        "Equal totals",
        "Choose what happens when a confrontation comes out level.",
        "6.5",
        (Value("standoff", "Nobody wins"), Value("defender", "The defender wins")),
    ),
    LeagueOption(
        "spoils",
        "Spoils",
        "Choose whether your own Kaps score when you win with them or take them as leftovers, or go to the trash.",
        "6.4",
        (Value("all", "Both sides' Kaps"), Value("enemy", "Only the enemy's Kaps")),
    ),
    LeagueOption(
        "grand_slammer",
        "Grand Slammers",
        "Choose how often each side can pay for a Grand Slammer's bonus.",
        "6.2",
        (Value("battle", "Once a Battlestack"), Value("confrontation", "Once a confrontation")),
    ),
    LeagueOption(
        "mercenary_stacks",
        "Stacks for the Mercenary Rule",
        "How many filled Armorystacks it takes to force a fight. Small tubes seldom reach eight, so lower it if "
        "leaders dodge attacks by never filling a stack.",
        "8.1",
        tuple(Value(count, f"{count} filled") for count in range(8, 0, -1)),
    ),
)


def markdown() -> str:
    blocks = [
        "# Rules",
        "<!-- Generated: edit rulebook*.py, then `python -m games.engine.rules.rulebook > docs/rules.md` -->",
        f"{PREFACE} A dagger (†) marks each point that is our reading and not the leaflet's.",
    ]
    for section in SECTIONS:
        blocks += [f"## {section.number}. {section.title}", _paragraph(section.intro)]
        blocks += [f"**{rule.number} {rule.title}.** {_paragraph(rule.points)}" for rule in section.rules]
    blocks += ["## League options", OPTIONS_INTRO, "\n".join(_option_rows())]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _paragraph(points: tuple[Point, ...]) -> str:
    return "\n".join(point.text + "†" * point.reading for point in points)


def _option_rows() -> list[str]:
    rows = ["| option | rule | what it decides | values |", "| --- | --- | --- | --- |"]
    for option in OPTIONS:
        values = "<br>".join(f"`{str(each.value).lower()}`: {each.label}" for each in option.values)
        rows.append(f"| {option.label}, `{option.name}` | {option.rule} | {option.help} | {values} |")
    return rows


if __name__ == "__main__":
    print(markdown(), end="")
