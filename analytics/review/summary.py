"""What the review's page says of each player."""

from typing import NamedTuple

from analytics.review.reading import GameReview, ReviewedMistake, ReviewedPlayer, replay_url
from analytics.review.skill import FEWEST_SLAMS
from games.engine.analyst.findings import GRADES
from games.engine.analyst.split import split
from games.store.log.models import Game

NOTABLE = 0.1  # of a win: less luck or loss than this goes unmentioned
FIRST_SHOWN = 3


class Bar(NamedTuple):
    """`start` and `width` are in hundredths of a track whose middle is 0."""

    label: str
    points: str
    start: int
    width: int


class Shown(NamedTuple):
    mistake: ReviewedMistake
    replay: str


class Summary(NamedTuple):
    seat: int
    name: str
    headline: str
    start: int
    bars: list[Bar]
    result: int
    skill: str
    grades: list[tuple[str, int]]
    first: str  # the replay at their first mistake
    costliest: list[Shown]
    others: list[Shown]


def summaries(game: Game, review: GameReview) -> list[Summary]:
    splits = [split(each, len(review.players), each.skill.gain if each.skill else 0) for each in review.players]
    scale = max(25, *(abs(points) for each in splits for points in each.parts.values()))
    winners = list(game.seats.filter(rank=1).values_list("position", flat=True))
    found = []
    for seat, player in enumerate(review.players):
        own = [Shown(each, replay_url(game, each.step, seat)) for each in review.mistakes if each.seat == seat]
        by_cost = sorted(own, key=lambda each: -each.mistake.loss)
        grades = [(grade, sum(each.mistake.grade == grade for each in own)) for grade in GRADES]
        found.append(
            Summary(
                seat,
                player.name,
                _headline(player, won=winners == [seat]),
                splits[seat].start,
                [_bar(label, points, scale) for label, points in splits[seat].parts.items()],
                splits[seat].result,
                _skill(player),
                [each for each in grades if each[1]],
                own[0].replay if own else "",
                by_cost[:FIRST_SHOWN],
                by_cost[FIRST_SHOWN:],
            )
        )
    return found


def _bar(label: str, points: int, scale: int) -> Bar:
    width = round(50 * abs(points) / scale)
    return Bar(label, f"{points:+}".replace("-", "−") if points else "0", 50 - width if points < 0 else 50, width)


def _headline(player: ReviewedPlayer, won: bool) -> str:
    if not any(player.decisions.values()):
        return "There were no choices to weigh."
    slams = player.luck + player.others_luck
    if not player.loss:
        choices = "no mistake was found"
    elif player.loss < NOTABLE:
        choices = "the choices cost little"
    elif slams <= -NOTABLE and not won:
        choices = "the choices cost " + ("even more" if player.loss > -slams else "something too")
    else:
        choices = "there were better choices"
    luck = "helped" if slams >= NOTABLE else "went badly" if slams <= -NOTABLE else "were about even"
    agree = (slams <= -NOTABLE) == (player.loss >= NOTABLE)
    words = f"The slams {luck}, {'and' if agree else 'but'} {choices}."
    if won and player.others_loss > max(NOTABLE, slams, player.unexplained):
        words += " The other side’s mistakes helped most."
    return "A win! " * won + words


def _skill(player: ReviewedPlayer) -> str:
    if not (skill := player.skill):
        return f"It takes {FEWEST_SLAMS} slams in the league to tell slamming skill from luck."
    flips = f"Over {skill.slams:,} slams, {player.name} flips {100 * skill.flip_rate:.0f} Kaps in 100"
    if not skill.gain:
        return f"{flips}, which is about usual."
    return f"{flips}. The usual is {100 * skill.usual:.0f}."
