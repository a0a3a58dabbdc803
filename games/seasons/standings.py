"""A season's table as people read it: the stored count with today's names and disputes, and each place's reason."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from uuid import UUID

from games.seasons.counting import Count, count_of, games_of, results_of
from games.seasons.models import Season
from games.seasons.pairing.knockout import stage_name
from games.seasons.ranking import MEASURES, Gap, Place, Tally
from games.seasons.schedule import PERSON
from games.store.log.models import Game, Status
from games.store.projector.models import Seat

MOST_NAMED = 3
_OUTCOMES = {
    "win": ("win", "wins"),
    "draw": ("draw", "draws"),
    "second": ("second place", "second places"),
    "third": ("third place", "third places"),
    "loss": ("loss", "losses"),
    "bye": ("bye", "byes"),
    "walkover": ("walkover", "walkovers"),
    "forfeit": ("missed game", "missed games"),
}


@dataclass
class Row:
    place: Place
    name: str
    reason: str
    provisional: bool
    withdrawn: bool
    in_playoff: str = ""  # how far they got there

    def _times(self, *kinds: str) -> int:
        return sum(self.place.outcomes.get(kind, 0) for kind in kinds)

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def wins(self) -> int:
        return self._times("win")

    @property
    def draws(self) -> int:
        return self._times("draw")

    @property
    def losses(self) -> int:
        return self._times("second", "third", "loss")

    @property
    def byes(self) -> int:
        return self._times("bye", "walkover")


@dataclass
class Standings:
    season: Season
    count: Count
    rows: list[Row]
    disputed: list[Game]
    playoff: "Standings | None" = None

    @property
    def has_results(self) -> bool:
        return bool(self.count.games) or (not self.season.old_ranking and any(row.byes for row in self.rows))

    @property
    def kings(self) -> list[Row]:
        """More than one where nothing parts them. Like the rest of the table, it follows later corrections."""
        if self.playoff:
            return self.playoff.kings
        if not self.season.over or not self.has_results:
            return []
        final = len(self.count.rounds) if self.season.is_knockout else -1
        return [row for row in self.rows if row.place.rank == 1 and row.place.reached > final]


def standings(season: Season) -> Standings:
    count = count_of(season)
    players = season.league.players.filter(pk__in=[place.player for place in count.places])
    names = dict(players.values_list("pk", "name"))
    reasons = explain(count.places, names, len(count.rounds) if season.is_knockout else 0)
    disputed = _disputed(season)
    doubtful = _doubtful(season, count, disputed) if disputed else set()
    entered = set(season.entrants.values_list(PERSON, "withdrawn"))
    gone = {person for person, _ in entered if (person, False) not in entered}
    playoff = standings(found) if (found := season.playoff) else None
    far = _in_playoff(playoff) if playoff else {}
    rows = [
        Row(
            place,
            names[place.player],
            reason,
            place.player in doubtful,
            place.player in gone,
            far.get(place.player, ""),
        )
        for place, reason in zip(count.places, reasons, strict=True)
    ]
    return Standings(season, count, rows, disputed, playoff)


def _in_playoff(playoff: Standings) -> dict[UUID, str]:
    rounds = len(playoff.count.rounds)
    places = playoff.count.places
    return {place.player: how_far(place.reached, rounds) if place.reached else "In the playoff" for place in places}


def _disputed(season: Season) -> list[Game]:
    """A void game is among them, since the ruling may be overturned."""
    # Asked in two steps, so that the database starts from the league's few disputed games.
    games = list(season.league.games.filter(disputed=True).values_list("pk", flat=True))
    return list(games_of(season).filter(pk__in=games).exclude(status=Status.PLAYING).order_by("pk")) if games else []


def _doubtful(season: Season, count: Count, disputed: list[Game]) -> set[UUID]:
    games = Game.objects.filter(pk__in=[game.pk for game in disputed])
    stakes = Counter(Seat.objects.filter(game__in=games).values_list(PERSON, flat=True))
    if season.is_knockout:
        earliest = min((place.reached for place in count.places if place.player in stakes), default=0)
        return {place.player for place in count.places if place.reached >= earliest}
    tally = Tally(season.points)
    for _, finishes in results_of(games):
        tally.add_game(finishes)
    return in_doubt(count.places, tally, stakes, season.parted_by)


def as_figure(value: float, signed: bool = False) -> str:
    text = f"{abs(value):.2f}".rstrip("0").rstrip(".")
    return text if not value else f"−{text}" if value < 0 else f"+{text}" if signed else text


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def explain(places: Sequence[Place], names: Mapping[UUID, str], knockout_rounds: int = 0) -> list[str]:
    sentences: list[str] = []
    for _, level in groupby(places, lambda place: place.rank):
        group = list(level)
        first, after = len(sentences), len(sentences) + len(group)
        above, below = places[first - 1].gap if first else None, group[-1].gap
        behind = _against(above, names[places[first - 1].player], ahead=False) if above else ""
        # A plain lead in points is told once, from below; only the leader's is told from above.
        told_below = first and below and below.measure == "points"
        ahead = _against(below, names[places[after].player], ahead=True) if below and not told_below else ""
        for place in group:
            own = _progress(place.reached, knockout_rounds) + _points_and_results(place)
            sentence = "; ".join(filter(None, [own, behind, _level(place, group, names), ahead]))
            sentences.append(sentence.removesuffix(".") + ".")  # a short name ends in one
    return sentences


def _level(place: Place, group: list[Place], names: Mapping[UUID, str]) -> str:
    if len(group) == 1:
        return ""
    few = len(group) <= MOST_NAMED + 1
    others = listed([names[each.player] for each in group if each is not place]) if few else f"{len(group) - 1} others"
    return f"level with {others} on points and every tie-break"


def _points(value: float) -> str:
    return f"{as_figure(value)} point{'' if value == 1 else 's'}"


def _progress(reached: float, rounds: int) -> str:
    return f"{how_far(reached, rounds)}, with " if rounds and reached else ""


def how_far(reached: float, rounds: int) -> str:
    if reached % 1:
        return "Won third place"
    return "Won the final" if reached > rounds else f"Reached the {stage_name(2 ** (rounds - int(reached))).lower()}"


def _points_and_results(place: Place) -> str:
    parts = [f"{count} {words[count > 1]}" for kind, words in _OUTCOMES.items() if (count := place.outcomes.get(kind))]
    return f"{_points(place.points)} from {listed(parts) or 'no games'}"


def _against(gap: Gap, other: str, ahead: bool) -> str:
    side = "ahead of" if ahead else "behind"
    if gap.measure == "reached":
        return ""
    if gap.measure == "points":
        return f"{_points(round(gap.upper - gap.lower, 1))} {side} {other}"
    measure = MEASURES[gap.measure]
    own, theirs = (gap.upper, gap.lower) if ahead else (gap.lower, gap.upper)
    if gap.measure == "missed":
        own, theirs = -own, -theirs
    return f"{side} {other} on {measure.name} ({as_figure(own, measure.signed)} to {as_figure(theirs, measure.signed)})"


def in_doubt(places: Sequence[Place], disputed: Tally, stakes: Counter[UUID], tie_breaks: Sequence[str]) -> set[UUID]:
    """Those in a disputed game, those whom they could pass or fall behind, and ties that rest on their points.

    `disputed` is the tally of the disputed games as they stand, and `stakes` says how many of them each player is in.
    """
    most = max(disputed.points.values())
    spans = []
    for place in places:
        if count := stakes[place.player]:
            least = round(10 * place.points) - disputed.records[place.player].points
            spans.append((least, least + count * most))
    doubtful = {place.player for place in places if any(low <= round(10 * place.points) <= high for low, high in spans)}
    if spans and "schedule" in tie_breaks:
        earlier = {"reached", "points", *tie_breaks[: tie_breaks.index("schedule")]}
        shaky = {place.points for place in places[:-1] if not place.gap or place.gap.measure not in earlier}
        doubtful |= {place.player for place in places if place.points in shaky and place.outcomes}
    return doubtful
