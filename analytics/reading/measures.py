"""Every figure that the dashboards show: its definition and its 95% interval. Pages, the API and the docs read this."""

from dataclasses import dataclass, replace
from math import sqrt
from typing import Literal

from msgspec import Struct

from analytics.facts.chances import SMALLEST_SWING, TURNING_POINTS
from analytics.facts.tally import ATTACKER, DEFENDER, KINDS, Part, Tally
from analytics.ratings.ladder import AVERAGE, SETTLED_DEVIATION, SETTLED_GAMES

Z = 1.96
FEWEST_FOR_A_MEAN = 5


class Figure(Struct, frozen=True):
    """`value` is `total` over `sample`, and null with no sample. `low` and `high` bound its 95% interval."""

    value: float | None
    low: float | None
    high: float | None
    total: int
    sample: int


NO_FIGURE = Figure(None, None, None, 0, 0)


def rate(hits: int, sample: int, independent: float | None = None) -> Figure:
    """With Wilson's interval. `independent` is what the sample is worth, if its trials are not independent."""
    if sample <= 0:
        return NO_FIGURE
    share, count = hits / sample, independent or sample
    middle, width = share + Z**2 / (2 * count), Z * sqrt(max(share * (1 - share), 0) / count + (Z / (2 * count)) ** 2)
    scale = 1 + Z**2 / count
    low, high = (middle - width) / scale, (middle + width) / scale
    return Figure(share, min(max(low, 0.0), share), max(min(high, 1.0), share), hits, sample)


def flip_rate(counts: dict[str, int]) -> Figure:
    """The Kaps of one slam tend to flip together, so the interval comes from how much whole slams differ."""
    slams, faced, flipped = counts["slams"], counts["faced"], counts["flipped"]
    if not faced:
        return NO_FIGURE
    share = flipped / faced
    squares = counts["flipped2"] - 2 * share * counts["cross"] + share**2 * counts["faced2"]
    if slams < FEWEST_FOR_A_MEAN or squares < 1e-9:
        return rate(flipped, faced, slams)
    variance = squares / faced**2 * slams / (slams - 1)
    return rate(flipped, faced, min(share * (1 - share) / variance, faced))


def mean(total: int, sample: int, squares: int | None = None) -> Figure:
    if sample <= 0:
        return NO_FIGURE
    value = total / sample
    if squares is None or sample < FEWEST_FOR_A_MEAN:
        return Figure(value, None, None, total, sample)
    freedom = sample - 1
    student = Z + 2.37 / freedom + 3.6 / freedom**2  # within 0.01 of Student's t from four degrees of freedom on
    width = student * sqrt(max(squares - total * value, 0) / freedom / sample)
    return Figure(value, value - width, value + width, total, sample)


@dataclass(frozen=True)
class Term:
    key: str
    name: str
    definition: str


@dataclass(frozen=True)
class Measure(Term):
    """The sum of the counter `hits` over the sum of `sample`, both of one kind. `unit` is what the sample counts."""

    kind: str
    hits: str
    sample: str
    unit: str
    style: Literal["rate", "flips", "mean"] = "rate"
    minimum: int = 20  # the sample that a leaderboard asks for
    part: Part | None = None
    digits: int = 0  # after the point, in a percentage

    @property
    def splits(self) -> list[str]:
        return [] if self.part or self.kind == "kap" else list(KINDS[self.kind].splits)

    def for_player(self, player: str) -> "Measure":
        """Summed over everyone, each game counts once for each of its players."""
        return replace(self, unit="appearances") if not player and self.unit == "games" else self

    def of(self, tally: Tally, part: Part | None = None) -> Figure:
        return self.figure(tally.of(self.kind, self.part or part))

    def figure(self, counts: dict[str, int]) -> Figure:
        if self.style == "flips":
            return flip_rate(counts)
        if self.style == "mean":
            return mean(counts[self.hits], counts[self.sample], counts.get(f"{self.hits}2"))
        return rate(counts[self.hits], counts[self.sample])


FORM_GAMES = 10
RECENT_NIGHTS = 4
FEWEST_TO_IMPROVE = 3  # games
FEWEST_MEETINGS = 3
FEWEST_FOR_A_KAP = 10

# fmt: off
_MEASURES = [
    Measure("win_rate", "Win rate", "Games won alone, of all finished games. A shared first place is a draw.",
            "result", "wins", "games", "games", minimum=10),
    Measure("ahead", "Finished ahead", "Meetings with an opponent in which they ranked higher, of all such meetings. "
            "A game of four is three meetings, and a tie is a meeting that neither finished ahead in.",
            "pair", "ahead", "pairs", "meetings"),
    Measure("circle", "Kaps a game", "Kaps in the Winner's Circle at the end, over the games whose score is known.",
            "result", "circle", "scored", "games", "mean", minimum=10),
    Measure("scored_win_rate", "Win rate in recorded games", "Games won alone, of those recorded move by move. Only "
            "they say who went first and who attacked most.", "played", "wins", "games", "games", minimum=10),
    Measure("flip_rate", "Flip rate", "Kaps flipped, of the Kaps in the Basestack at each slam.",
            "base", "flipped", "faced", "Kaps", "flips", minimum=200, digits=1),
    Measure("chill_rate", "Chill rate", "Chills, of the slams at a full Basestack of ten. No shorter one can Chill.",
            "base", "chills", "full", "slams", minimum=30, digits=1),
    Measure("battle_flip_rate", "Battle flip rate", "Kaps flipped, of the Kaps in the Battlestack at each slam, "
            "whoever owns them.", "slam", "flipped", "faced", "Kaps", "flips", minimum=200, digits=1),
    Measure("attack_success", "Attack success", "Battlestacks in which the attacker conquered more Kaps than the "
            "defender, of those fought as attacker.", "attack", "won", "fought", "attacks"),
    Measure("defense_success", "Defense success", "Battlestacks in which the defender conquered more Kaps than the "
            "attacker, of those fought as defender.", "defense", "won", "fought", "defenses"),
    Measure("battles_won", "Battlestacks won", "Battlestacks in which they conquered more Kaps than the other side, "
            "in either role.", "battle", "won", "fought", "Battlestacks"),
    Measure("attack_gain", "Kaps gained an attack", "Kaps that the attacker conquered less those that the defender "
            "did, for each Battlestack. Leftovers are not counted.", "attack", "net", "fought", "attacks", "mean"),
    Measure("confrontations_won", "Confrontations won", "Confrontations won, of all that they were in, ties included.",
            "confront", "won", "fought", "confrontations", minimum=50),
    Measure("won_attacking", "Confrontations won attacking", "Confrontations won, of those fought as attacker.",
            "confront", "won", "fought", "confrontations", part=("role", ATTACKER)),
    Measure("won_defending", "Confrontations won defending", "Confrontations won, of those fought as defender.",
            "confront", "won", "fought", "confrontations", part=("role", DEFENDER)),
    Measure("board_cost", "Kaps paid a board", "Kaps paid from the Enforcement Line for each Bonus Battleboard bought.",
            "purchase", "paid", "bought", "boards", "mean"),
    Measure("board_success", "Attack success on a board", "Battlestacks won, of those fought on the attacker's own "
            "Bonus Battleboard.", "on_board", "won", "fought", "attacks"),
    Measure("board_lost", "Boards lost", "Battlestacks that cost the attacker their Bonus Battleboard, of those "
            "fought on one.", "on_board", "boards_lost", "fought", "attacks"),
    Measure("board_decisive", "Board decided it", "Confrontations that were won with a board's points and would not "
            "have been without them, of those in which they were used.", "board", "decisive", "used", "uses"),
    Measure("board_gain", "Kaps won a board use", "Kaps conquered in the confrontations that a board decided, for "
            "each use of a board's points.", "board", "taken", "used", "uses", "mean"),
    Measure("slammer_cost", "Kaps paid a Grand Slammer", "Kaps paid from the Enforcement Line for each use of a Grand "
            "Slammer.", "slammer", "paid", "used", "uses", "mean"),
    Measure("slammer_decisive", "Grand Slammer decided it", "Confrontations that were won with a Grand Slammer and "
            "would not have been without it, of those in which one was used.", "slammer", "decisive", "used", "uses"),
    Measure("slammer_gain", "Kaps won a Grand Slammer", "Kaps conquered in the confrontations that a Grand Slammer "
            "decided, for each use of one.", "slammer", "taken", "used", "uses", "mean"),
    Measure("kap_played", "Played", "Games in which a player flipped this Kap from their tube, of their recorded "
            "games. A game counts once for each of its players.", "kap", "games", "played", "games"),
    Measure("kap_attacking", "Won attacking", "Confrontations won, of those in which the attacker sent this Kap or "
            "played it as an action.", "kap", "attacks_won", "attacks", "confrontations"),
    Measure("kap_defending", "Won defending", "Confrontations won, of those in which the defender sent this Kap or "
            "played it as an action.", "kap", "defenses_won", "defenses", "confrontations"),
    Measure("kap_won", "Won in either role", "Confrontations won, of those in which this Kap was sent or played as an "
            f"action. A player's best Kaps have at least {FEWEST_FOR_A_KAP}, and are ranked by the low end of the "
            "interval.", "kap", "won", "sent", "confrontations", minimum=FEWEST_FOR_A_KAP),
]

_TERMS = [
    Term("interval", "Interval", "The range in which the true figure lies, with 95% confidence. The smaller the "
         "sample, the wider it is. Where two intervals overlap widely, the difference may well be luck."),
    Term("rating", "Rating", f"Strength as estimated from results in playing order. A newcomer has {AVERAGE}, and a "
         "lead of 100 is about a 64% chance of finishing ahead. ± is the 95% interval. It is provisional (?) with "
         f"under {SETTLED_GAMES} games or an interval over ±{round(1.96 * SETTLED_DEVIATION)}. It counts every game "
         "up to the last date chosen, whatever the other filters."),
    Term("luck", "Skill spread", "How far a typical player is from average, in rating points, as fitted to this "
         "league's past games. Near zero, results are nearly all luck. As the fit changes, all ratings move a little."),
    Term("forecast", "Chance to finish ahead", "From both players' ratings and their uncertainty, if they do not "
         "tie. Like them, it is as of the last date chosen."),
    Term("games", "Games", "Finished games. Void games, undone moves and practice never count."),
    Term("standings", "Standings over time", "Points so far at the end of each period, from every game within the "
         "filters: the season's own points, or 3 for a win and 1 for a draw. A season with fixtures, chosen with no "
         "other filter, shows its own table after each round."),
    Term("form", "Form", f"The last {FORM_GAMES} games within the filters, with the rating that each gained or lost."),
    Term("streak", "Streak", "Wins, or losses, in a row. A draw ends either. It ignores the filters."),
    Term("skill", "Best skill", "Of slamming, attacking, defending and confrontations, the one in which they stand "
         "best against the league's average, allowing for how much they have played. With no moves recorded, it is "
         "the Kaps that they end with."),
    Term("work_on", "One thing to work on", "The mistake that costs most in the reviews of their latest games, "
         "whatever the filters. If none keeps coming back, it is the skill in which they are furthest behind the "
         "league."),
    Term("rival", "Rival", "The opponent whom they have traded the most wins with. Of equals, the one met most often."),
    Term("improving", "Who is improving", f"Whose rating has risen most over the last {RECENT_NIGHTS} days of play, in "
         f"at least {FEWEST_TO_IMPROVE} games. Luck moves ratings too."),
    Term("best_game", "Best game of the night", "Of the latest day of play: the biggest comeback, or else the closest "
         "win, or else the biggest upset by rating."),
    Term("nemesis", "Nemesis", "The opponent who has finished ahead of them most surely: by the low end of the "
         f"interval, over at least {FEWEST_MEETINGS} meetings, and more often than behind. The favourite foe is "
         "the reverse."),
    Term("expected", "Expected by points", "The win rate that a Kap's points predict in that role, from a logistic "
         "curve fitted to all of the league's Kaps within the filters. The edge is the actual rate less this, in "
         "percentage points (pp)."),
    Term("chance", "Chance of winning", "From the table alone, by a model learnt from simulated games between bots, "
         "not from this league's games. It does not know who is playing. It is 0% or 100% only when no slam or choice "
         "could change the result, and the last few Kaps of the last Battlestack are worked out in full."),
    Term("turning_point", "Turning point", f"One of the {TURNING_POINTS} moves that raised a player's chance of "
         f"winning most, by at least {SMALLEST_SWING // 10} percentage points."),
    Term("comeback", "Comeback", "A win from the lowest chance of winning that a confrontation left, by the model "
         "learnt from simulated games. Play must have put the winner ahead: a win that a concession or a ruling "
         "turned round is no comeback."),
    Term("records", "Records", "The best single games within the filters. Of equals, the earliest holds the record. A "
         "haul is the Kaps conquered in one Battlestack, less those conquered by the other side."),
    Term("leaders", "Leaderboard", "The best players by one measure, of those whose sample is large enough."),
    Term("par", "Fair share", "The win rate if every seat were as likely to win: a half, a third or a quarter of the "
         "games that were not drawn."),
    Term("phase", "Phase", "The opening, middle and endgame are the three thirds of a game's moves. A game that was "
         "finished with the score alone has no phases."),
    Term("box", "Box score", "Counts for one game, as slamopolis check gives them. League figures are their sums."),
]
# fmt: on

MEASURES = {measure.key: measure for measure in _MEASURES}
PLAYER_MEASURES = {key: measure for key, measure in MEASURES.items() if measure.kind != "kap"}
GLOSSARY: dict[str, Term] = {term.key: term for term in (*_TERMS, *_MEASURES)}
