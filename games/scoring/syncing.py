"""The server's side of a phone that scores by itself: it takes its queue, and answers with what it lacks."""

from datetime import UTC, datetime
from hashlib import sha256

from msgspec import json

from games.catalogue.picker import GameCatalogue
from games.engine.log.entries import Entry
from games.engine.rejections import Rejected
from games.engine.storage import Holds
from games.engine.sync.exchange import Facts, HandOver, Pull, Push, Refused, for_phone
from games.engine.sync.replica import Replica
from games.store.log import repository
from games.store.log.models import Game
from games.store.projector import reading, table_cache
from games.store.service.callers import Caller
from games.store.service.queued import Saved, record_queued
from games.store.service.scoring import DatabaseStorage


def exchange(game: Game, caller: Caller, push: Push, has_clock: bool = False) -> Pull:
    if game.result_only:
        raise Rejected("result_only", "Only this game’s result was entered, so it has no moves to score.")
    last = repository.entries(game, push.version, push.version) if 0 < push.version <= game.version else []
    follows = bool(last) and last[0].at == push.last_at
    saved = record_queued(game, caller, push.writes, push.sent_at, has_clock) if follows else Saved(0)
    entries = repository.entries(game, push.version + 1 if follows else 1)
    pull = Pull(datetime.now(UTC), _for_phone(entries, caller))
    if saved.refusal:
        pull.refused = Refused(push.writes[saved.writes].key, saved.refusal.code, saved.refusal.message)
    if push.facts_tag is not None or saved.refusal or not follows or any(entry.setup for entry in entries):
        facts = _facts(game, caller)
        if (tag := sha256(json.encode(facts)).hexdigest()[:16]) != push.facts_tag or not follows:
            pull.facts, pull.facts_tag = facts, tag
    return pull


def take_over(game: Game, caller: Caller, handed: HandOver, has_clock: bool = False) -> None:
    """Does as the phone would. Nobody is there to choose between two lines, so a referee is asked to."""
    caller.writing_to(game.league)
    if not 0 < handed.writes[0].version <= game.version:
        raise Rejected("unknown_version", "These moves go on from others that the server does not have.")
    log = _for_phone(repository.entries(game), caller)
    replica = Replica(log, _facts(game, caller), handed.writes, datetime.now(UTC) - handed.sent_at)
    while replica.queue.writes:
        replica.pull(exchange(game, caller, replica.push(handed.sent_at), has_clock), handed.sent_at)
        if replica.blocked:
            raise Rejected("not_taken", replica.blocked)
        if replica.conflict:
            replica.choose("referee")


def _for_phone(entries: list[Entry], caller: Caller) -> list[Entry]:
    return [for_phone(entry, caller.actor) for entry in entries]


def _facts(game: Game, caller: Caller) -> Facts:
    assert caller.actor
    kaps = GameCatalogue(game).for_a_phone(table_cache.peek(game))
    time_is_up = caller.own_game and DatabaseStorage(game, caller).time_is_up()
    holds = Holds(game.protected, caller.may_rule_on(game), caller.own_game, time_is_up)
    return Facts(caller.actor, reading.names(game), game.player_ids, kaps, holds)
