"""One game's review, as its page and the API give it."""

from collections.abc import Sequence
from typing import Any

from django.urls import reverse
from msgspec import Struct
from msgspec.structs import asdict, replace

from analytics.reading.league import LeagueStats
from analytics.review import work
from analytics.review.drawing import Pointer, pointers
from analytics.review.reviewer import Findings, unpack
from analytics.review.skill import Skill, skill_of
from games.access.lookup import sees_league
from games.catalogue.naming import later_names
from games.engine.analyst.findings import Mistake, PlayerReview, worded
from games.engine.display.narrator import narrate
from games.engine.rejections import Rejected
from games.engine.rules.moves import Move
from games.engine.rules.table import SEAT_IDS
from games.store.log.models import Game, Status
from games.store.projector import reading, tables
from games.store.service.callers import Caller


class ReviewedMistake(Mistake, frozen=True):
    """`better` is legal in place of move number `move`, and `then` complete it. `step` is that move's lasting id."""

    step: str
    played: str
    pointers: list[Pointer]
    try_again: str


class ReviewedPlayer(PlayerReview, kw_only=True):
    """`skill` is null until they have slammed often enough to tell, and for someone who sees only this game."""

    name: str
    skill: Skill | None


class GameReview(Struct):
    """Losses and luck are in chance of winning, where 1 is the whole game. `skipped` decisions were not weighed."""

    version: int
    mistakes: list[ReviewedMistake]
    players: list[ReviewedPlayer]
    skipped: int


def findings_for(game: Game) -> Findings | None:
    """None while it is being made, which this hurries. Every way to a review or to its positions comes through here."""
    if game.status == Status.PLAYING:
        raise Rejected("game_in_play", "This game is still in play. Its review comes when it is over.")
    if game.status == Status.VOID:
        raise Rejected("game_void", "This game is void, so it has no review.")
    if not game.moves:
        raise Rejected("result_only", "Only this game’s result was entered, so it has no moves to review.")
    if stored := work.review_of(game).values_list("findings", flat=True).first():
        return unpack(stored)
    if not work.put_first(game):
        raise Rejected("review_failed", "This game could not be reviewed. It will be tried again later.")
    return None


def game_review(game: Game, caller: Caller) -> GameReview | None:
    if not (findings := findings_for(game)):
        return None
    people, found = [player.person for player in reading.players(game)], findings.review
    names, scope = [person.name for person in people], LeagueStats(game.league).scope()
    players = []
    for each, id, person in zip(found.players, game.player_ids, people, strict=True):
        skill = skill_of(scope, person.pk.hex, each.slams) if sees_league(caller, game.league) else None
        players.append(ReviewedPlayer(**asdict(replace(each, id=id)), name=person.name, skill=skill))
    return GameReview(game.version, _mistakes(game, findings, names), players, found.skipped)


def _mistakes(game: Game, findings: Findings, names: Sequence[str]) -> list[ReviewedMistake]:
    waiting, shown = sorted(findings.review.mistakes, key=lambda each: (each.move, each.seat), reverse=True), []
    if not waiting:
        return []
    start, ids = waiting[-1].move - 1, dict(zip(SEAT_IDS, game.player_ids, strict=False))
    for move in narrate(*tables.stretch(game, start, waiting[0].move), names, later_names(game), start):
        while waiting and waiting[-1].move == move.number:
            each = waiting.pop()
            worded_for_readers: dict[str, Any] = {
                "player": ids[each.player],
                "better": _with_ids(each.better, ids),
                "then": [_with_ids(later, ids) for later in each.then],
                "advice": worded(each.advice, names),
                "why": worded(each.why, names),
            }
            shown.append(
                ReviewedMistake(
                    **asdict(each) | worded_for_readers,
                    step=move.id,
                    played=move.sentence,
                    pointers=pointers(each, move.before),
                    try_again=try_again_url(game, move.id, each.seat),
                )
            )
    return shown


def _with_ids(move: Move, ids: dict[str, str]) -> Move:
    named = {field: getattr(move, field, None) for field in ("player", "attacker", "defender")}
    return replace(move, **{field: ids[id] for field, id in named.items() if isinstance(id, str)})


def try_again_url(game: Game, step: str, seat: int) -> str:
    return reverse("try-again", args=[game.uuid, step, seat])


def replay_url(game: Game, step: str, seat: int) -> str:
    return f"{game.get_absolute_url()}?step={step}&better={seat}"
