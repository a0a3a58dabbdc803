"""Players' registered tubes, the copy that a game keeps of each, and the Kaps that were played from outside it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from msgspec import json

from games.catalogue.kaps import checked_name
from games.catalogue.models import MAX_TUBE, BroughtTube, CatalogueKap, Tube, TubeKap
from games.catalogue.naming import later_names
from games.catalogue.picker import GameCatalogue, offer_of
from games.engine.display.picker import design
from games.engine.log.line import Line
from games.engine.rejections import NotAllowed, Rejected
from games.engine.rules.events import BasestackSlammed, TableSet
from games.engine.rules.kaps import Kap
from games.leagues.models import League, Player
from games.leagues.names import containing, name_key, searchable
from games.people.players import rows_of
from games.store.log.models import Game
from games.store.service.callers import Caller, require_open

MAX_TUBES = 50
NOT_YOURS = "Only a scorekeeper can change another player’s tubes."


def of_league(league: League) -> QuerySet[Tube]:
    return Tube.objects.filter(player__league=league).select_related("player__merged_into")


def search(league: League, text: str) -> QuerySet[Tube]:
    owners = league.players.filter(search_name__contains=searchable(text))
    named = Q(name__iregex=containing(text)) | Q(player__in=owners) | Q(player__merged_into__in=owners)
    return of_league(league).filter(named) if text else of_league(league)


def of_player(player: Player) -> QuerySet[Tube]:
    """The latest used first, with those of the names that were merged into theirs."""
    return Tube.objects.filter(player__in=rows_of(player.person)).order_by("-used_at")


def find(player: Player, name: str) -> Tube | None:
    return of_player(player).filter(key=name_key(name)).first()


def may_change(caller: Caller, player: Player) -> bool:
    """Players keep their own tubes, and a scorekeeper anyone's."""
    own = caller.account is not None and caller.account in (player.account_id, player.person.account_id)
    return caller.is_member and (caller.may_score or own)


def require_may_change(caller: Caller, player: Player) -> None:
    if not may_change(caller, player):
        raise NotAllowed("not_your_tube", NOT_YOURS)


def counts_of(tube: Tube) -> dict[CatalogueKap, int]:
    return {line.kap: line.count for line in tube.contents.select_related("kap").order_by("kap__folded")}


def save(tube: Tube, name: str, counts: Mapping[CatalogueKap, int]) -> Tube:
    """Gives `tube`, which may be a new `Tube(player=…)`, this name and exactly these Kaps."""
    require_open(tube.player.league)
    _check(tube, counts)
    tube.name, tube.key, tube.size = checked_name(name, "tube"), name_key(name), sum(counts.values())
    try:
        with transaction.atomic():
            old_name = Tube.objects.select_for_update().filter(pk=tube.pk).values_list("name", flat=True).first()
            tube.save()  # first, so that its lock keeps two edits apart
            # A rematch finds a game's tubes by name.
            BroughtTube.objects.filter(player__in=rows_of(tube.player.person), name=old_name).update(name=tube.name)
            tube.contents.all().delete()
            TubeKap.objects.bulk_create(TubeKap(tube=tube, kap=kap, count=n) for kap, n in counts.items() if n)
    except IntegrityError:
        raise Rejected("name_taken", f"{tube.player.person.name} already has a tube of that name.") from None
    return tube


def _check(tube: Tube, counts: Mapping[CatalogueKap, int]) -> None:
    if any(count < 0 for count in counts.values()) or sum(counts.values()) > MAX_TUBE:
        raise Rejected("bad_counts", f"A tube holds from 0 to {MAX_TUBE} Kaps.")
    if any(kap.league_id != tube.player.league_id for kap in counts):
        raise Rejected("unknown_kap", "A tube's Kaps come from its own league's catalogue.")
    if tube._state.adding and tube.player.tubes.count() >= MAX_TUBES:
        raise Rejected("too_many_tubes", f"A player may register {MAX_TUBES} tubes at most.")


def remove(tube: Tube) -> None:
    require_open(tube.player.league)
    tube.delete()


def usual(player: Player, tube_size: int) -> Tube | None:
    """The tube that a player is taken to bring: the one of the game's size that they used last."""
    return of_player(player).filter(size=tube_size).first()


def choose(tube: Tube, caller: Caller) -> None:
    """Makes it the player's usual tube, so that their next game of its size has it."""
    require_open(tube.player.league)
    if caller.player != tube.player.person.pk:
        require_may_change(caller, tube.player)
    before = (tube.used_before_pass or tube.used_at) if caller.by_pass else None
    Tube.objects.filter(pk=tube.pk).update(used_at=timezone.now(), used_before_pass=before)


def undo_choice(tube: Tube, caller: Caller) -> None:
    require_open(tube.player.league)
    require_may_change(caller, tube.player)
    Tube.objects.filter(pk=tube.pk).update(used_at=tube.used_before_pass or tube.used_at, used_before_pass=None)


def bring(game: Game, player: Player, tube: Tube) -> None:
    """Copies the tube for this game, so that adding Kaps to it or taking them out changes no game."""
    offers = [offer_of(game, kap, count) for kap, count in counts_of(tube).items()]
    BroughtTube.objects.create(game=game, player=player, name=tube.name, contents=json.encode(offers))
    Tube.objects.filter(pk=tube.pk).update(used_at=timezone.now(), used_before_pass=None)


class Flipped(NamedTuple):
    move: int  # counted from 1
    step: str  # the move's lasting id
    seat: int
    kap: Kap


def outside_tube(game: Game, line: Line) -> list[Flipped]:
    """Includes each copy beyond the tube's count. A player who registered no tube is never flagged."""
    tubes = {seat: GameCatalogue(game).tube(seat) for seat in range(len(line.setup.players))}
    if all(tube is None for tube in tubes.values()):
        return []
    left = Counter({(seat, design(offer)): offer.left or 0 for seat, tube in tubes.items() for offer in tube or ()})
    names, flagged = later_names(game), []
    for each in _flipped(line):
        held = each.seat, design(each.kap, names.get(each.kap.id, ""))
        left[held] -= 1
        if tubes[each.seat] is not None and left[held] < 0:
            flagged.append(each)
    return flagged


def _flipped(line: Line) -> Iterator[Flipped]:
    for move, step in enumerate(line.steps, 1):
        match step.events[0]:
            case BasestackSlammed(seat=seat, flipped=kaps):
                yield from (Flipped(move, step.id, seat, kap) for kap in kaps)
            case TableSet(seats=repairs):
                yield from (Flipped(move, step.id, each.seat, kap) for each in repairs for kap in each.found)
