"""The few things that a dashboard opens with, each in a plain sentence."""

from collections.abc import Sequence
from itertools import islice
from uuid import UUID

from django.contrib.humanize.templatetags.humanize import ordinal
from django.urls import reverse

from analytics.facts.chances import CERTAIN
from analytics.facts.tally import Tally
from analytics.pages.panels import Answer, Links, plain, rating_entry
from analytics.pages.wording import counted, listed, signed, value_of
from analytics.reading.answers import BestGame, Skill, best_game, climbers, rival, skills
from analytics.reading.games import FormGame
from analytics.reading.measures import FEWEST_TO_IMPROVE
from analytics.reading.players import Meetings, place_of
from analytics.review.habits import LOOK_BACK, habits_of
from games.store.log.sql import fetch

WEAK = -0.5  # an edge of one standard error below the league

# A skill's name, its figure in words, and how to get better at it.
SKILL_WORDS = {
    "flip_rate": ("Basestack slams", "Flips {} of the Kaps", "Slam at different spots, and see which flips most."),
    "battle_flip_rate": ("Battlestack slams", "Flips {} of the Kaps", "Practise on tall stacks and small ones."),
    "attack_success": ("Attacking", "Wins {} of attacks", "Attack with the stack that has the most Attack points."),
    "defense_success": ("Defending", "Wins {} of defenses", "Keep one filled stack with high Defense points."),
    "confrontations_won": ("Confrontations", "Wins {} of confrontations", "Add up both sides before you send Kaps."),
    "circle": ("Collecting Kaps", "Ends with {} Kaps a game", "Play at the practice table, and ask for hints."),
}

# An alias's address shows the person.
_PERSON = "SELECT CAST(coalesce(merged_into_id, id) AS text) FROM leagues_player WHERE id = %s"
_REVIEWS = """
SELECT method, count(*), sum(version) FROM review_storedreview WHERE game_id IN (
    SELECT game_id FROM analytics_appearance WHERE player = %s ORDER BY played_at DESC, game_id DESC LIMIT %s
) GROUP BY method ORDER BY method
"""


def reviews_of(player: UUID) -> object:
    """It changes when one of their latest games is reviewed, and with it perhaps their thing to work on."""
    return [fetch(_REVIEWS, [UUID(person).bytes, LOOK_BACK]) for (person,) in fetch(_PERSON, [player.hex])]


def of_player(
    links: Links, who: str, own: Tally, league: Tally, met: dict[str, Meetings], form: Sequence[FormGame]
) -> list[Answer]:
    ranked = skills(own, league)
    return [
        _rating(links, who, form),
        _form(form),
        _best_skill(links, who, ranked),
        _work_on(links, who, ranked),
        _rival(links, who, met),
    ]


def _latest(games: int) -> str:
    return "the last game" if games == 1 else f"the last {games} games"


def _rating(links: Links, who: str, form: Sequence[FormGame]) -> Answer:
    rating, place = links.scope.ratings[who], place_of(links.scope, who)
    words = f"{ordinal(place[0])} of {place[1]:,}." if place else "The ? goes away with more games."
    answer = Answer("rating", "Rating", "rating", rating_entry(rating).text, words)
    if changes := [game.change for game in form if game.change is not None]:
        change = round(sum(changes))
        way = f"▲ Up {change}" if change > 0 else f"▼ Down {-change}" if change else "No change"
        answer.badge, answer.tone = f"{way} in {_latest(len(changes))}", "good" if change > 0 else ""
    return answer


def _form(form: Sequence[FormGame]) -> Answer:
    if len(form) == 1:
        verb = {"Win": "Won", "Draw": "Drew", "Loss": "Lost"}[form[0].outcome]
        return Answer("form", "Form", "form", f"{verb} the last game")
    wins = sum(game.outcome == "Win" for game in form)
    return Answer("form", "Form", "form", f"Won {wins} of the last {len(form)}", "The newest game is on the right.")


def _against_league(skill: Skill) -> str:
    own, usual = (value_of(skill.measure, figure) for figure in (skill.own, skill.league))
    return f"{SKILL_WORDS[skill.measure.key][1].format(own)}. The league's average is {usual}."


def _best_skill(links: Links, who: str, ranked: Sequence[Skill]) -> Answer:
    about = "skill", "Best skill", "skill"
    if not ranked or (len(ranked) == 1 and ranked[0].edge <= WEAK):
        return Answer(*about, "Too early to tell", "It takes a few games scored move by move.", known=False)
    key = ranked[0].measure.key
    words = "This one comes closest to the others'. " * (ranked[0].edge < 0) + _against_league(ranked[0])
    return Answer(*about, SKILL_WORDS[key][0], words, ("See the games", links.games(key, who)))


def _work_on(links: Links, who: str, ranked: Sequence[Skill]) -> Answer:
    habits, about = habits_of(links.scope.stats.league, UUID(who)), ("work-on", "One thing to work on", "work_on")
    if habit := habits.worst:
        answer = Answer(*about, habit.title, habit.tip, ("See the moves", habits.url))
        if habit.trend == "better":
            answer.badge, answer.tone = "▼ Less often lately", "good"
        elif habit.trend == "worse":
            answer.badge = "▲ More often lately"
        return answer
    if ranked and (weakest := ranked[-1]).edge <= WEAK:
        name, _, tip = SKILL_WORDS[weakest.measure.key]
        link = ("See the games", links.games(weakest.measure.key, who))
        return Answer(*about, name, f"{_against_league(weakest)} {tip}", link)
    link = ("Review them now", habits.url) if habits.waiting else ("Go to the practice table", reverse("practice"))
    return Answer(*about, "Nothing stands out yet", habits.why_none, link, known=False)


def _rival(links: Links, who: str, met: dict[str, Meetings]) -> Answer:
    if not (other := rival(met)):
        return Answer("rival", "Rival", "rival", "No rival yet", "Play somebody twice to get one.", known=False)
    pairs, ahead, level, behind = met[other]
    if ahead == behind:
        score = f"it is level, {ahead}–{behind}"
    else:
        score = f"{links.whose(who if ahead > behind else other)} leads {max(ahead, behind)}–{min(ahead, behind)}"
    words = f"After {pairs} games together, {score}{f', with {level} tied' if level else ''}."
    link = ("Compare them", links.page("compare-players", player=UUID(who), other=UUID(other), opponent=None))
    return Answer("rival", "Rival", "rival", links.whose(other), words, link)


def of_league(links: Links, ranked: Sequence[str], points: dict[str, float]) -> list[Answer]:
    """`ranked` is by rating, and `points` has the leader first."""
    return [_leader(links, ranked[0], points), _improving(links, ranked), _best_game(links, best_game(links.scope))]


def _leader(links: Links, top_rated: str, points: dict[str, float]) -> Answer:
    about = "leader", "Who leads", "standings"
    if not points:
        return Answer(*about, "Nobody yet", "No round of this season has a result.", known=False)
    first, *rest = islice(points, 3)
    level = [links.whose(who) for who in rest if points[who] == points[first]]
    behind = [f"{links.whose(who)} on {points[who]:g}" for who in rest]  # a short name may end in a bracketed number
    words = f"Level with {listed(level).removesuffix('.')}. " if level else ""
    words = words or (f"Ahead of {listed(behind)}. " if behind else "")
    words += "Has the top rating too." if top_rated == first else f"{links.whose(top_rated)} has the top rating."
    score = f"{points[first]:g} point{'' if points[first] == 1 else 's'}"
    return Answer(*about, links.whose(first), words, ("See their page", links.player(first).link), score, "info")


def _improving(links: Links, ranked: Sequence[str]) -> Answer:
    about = "improving", "Who is improving", "improving"
    if not (found := climbers(links.scope, set(ranked))):
        words = f"It shows who has climbed most, in {FEWEST_TO_IMPROVE} games or more since an earlier night."
        return Answer(*about, "Too early to tell", words, known=False)
    first, *rest = found[:3]
    words = f"That is how far their rating has climbed since {plain(first.since).text}."
    if rest:
        words += f" Then {listed(f'{links.whose(each.player)} ({signed(each.gain)})' for each in rest)}."
    link = ("See their page", links.player(first.player).link)
    badge = f"▲ Up {first.gain:.0f} in {_latest(first.games)}"
    return Answer(*about, links.whose(first.player), words, link, badge, "good")


def _best_game(links: Links, best: BestGame | None) -> Answer:
    about = "best-game", "Best game of the night", "best_game"
    if not best:
        return Answer(*about, "None yet", known=False)
    names = [links.whose(player) for player, _ in sorted(best.places, key=lambda place: place[1])]
    lowest = round(100 * best.value / CERTAIN) or "under 1"
    why = {
        "comeback": f"{names[0]} won after their chance fell to {lowest}%.",
        "close": f"{names[0]} won by {counted(best.value, 'Kap')}, the closest win of the night.",
        "upset": f"{names[0]} beat a player rated {counted(best.value, 'point')} higher.",
        "latest": "The last game of the night.",
    }[best.why]
    link = ("See the game" if best.game.result_only else "Watch the replay", best.game.get_absolute_url())
    return Answer(*about, " v ".join(names), why, link, plain(best.day).text)
