"""What the review's page says of each player."""

from typing import NamedTuple

from analytics.review.reading import GameReview, ReviewedMistake, ReviewedPlayer, replay_url
from analytics.review.skill import FEWEST_SLAMS
from analytics.review.wording import effect
from games.engine.analyst.findings import GRADES
from games.store.log.models import Game

NOTABLE = 0.1  # of a win: less luck or loss than this goes unmentioned
FIRST_SHOWN = 3


class Bar(NamedTuple):
    """`start` and `width` are in hundredths of a track whose middle is 0."""

    label: str
    effect: str
    start: int
    width: int


class Shown(NamedTuple):
    mistake: ReviewedMistake
    replay: str


class Summary(NamedTuple):
    seat: int
    name: str
    headline: str
    bars: list[Bar]
    skill: str
    grades: list[tuple[str, int]]
    first: str  # the replay at their first mistake
    costliest: list[Shown]
    others: list[Shown]


def summaries(game: Game, review: GameReview) -> list[Summary]:
    parts = [_parts(player, review.players) for player in review.players]
    scale = max(0.25, *(abs(chance) for each in parts for chance in each.values()))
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
                [_bar(label, chance, scale) for label, chance in parts[seat].items()],
                _skill(player),
                [each for each in grades if each[1]],
                own[0].replay if own else "",
                by_cost[:FIRST_SHOWN],
                by_cost[FIRST_SHOWN:],
            )
        )
    return found


def _gain(player: ReviewedPlayer) -> float:
    return player.skill.gain if player.skill else 0.0


def _parts(player: ReviewedPlayer, players: list[ReviewedPlayer]) -> dict[str, float]:
    own = {"Own slams": player.luck}
    if player.skill:
        own = {"Slamming skill": _gain(player), "Luck in own slams": player.luck - _gain(player)}
    own["Own choices"] = -player.loss
    if len(others := [each for each in players if each is not player]) > 1:  # who gained by a mistake is not known
        return own | {"Others’ slams": player.others_luck}
    return own | {"Opponent’s slams": player.others_luck, "Opponent’s choices": others[0].loss}


def _bar(label: str, chance: float, scale: float) -> Bar:
    width = round(50 * abs(chance) / scale)
    return Bar(label, effect(chance), 50 - width if chance < 0 else 50, width)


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
    return f"{'A win! ' * won}The slams {luck}, {'and' if agree else 'but'} {choices}."


def _skill(player: ReviewedPlayer) -> str:
    if not (skill := player.skill):
        return f"It takes {FEWEST_SLAMS} slams in the league to tell slamming skill from luck."
    flips = f"Over {skill.slams:,} slams, {player.name} flips {100 * skill.flip_rate:.0f} Kaps in 100"
    if not skill.gain:
        return f"{flips}, which is about usual."
    return f"{flips}. The usual is {100 * skill.usual:.0f}."
