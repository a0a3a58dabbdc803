"""What has been done with a player's pass, and undoing each thing. It is read from the things themselves."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from msgspec import Struct

from games.access.pages import LeagueRequest, league_page
from games.access.refusals import refusal_as_message
from games.api.endpoints import Endpoint, operation
from games.catalogue import tubes
from games.engine.log.entries import Actor
from games.leagues.models import Player
from games.leagues.roles import Role
from games.nights import attendance, hall
from games.nights.reports import reporting
from games.people import passes
from games.people.merging import seats_of
from games.people.players import person_in, rows_of
from games.store.log import repository
from games.store.log.models import Game, Status
from games.store.projector import reading
from games.store.service.append import Request
from games.store.service.callers import Caller
from replays.agreements import agreeing
from replays.agreements.models import ProposedCorrection
from replays.disputes import disputing
from replays.disputes.models import BY_PASS, Comment
from replays.receipts import signing_off
from replays.rulings.edits import Edit, Overturn, VoidGame
from replays.rulings.history import rulings_of
from replays.rulings.proposal import make_ruling

LATEST_GAMES = 30
REASON = "The organiser undid what was done with a player’s pass."


@dataclass
class Use:
    """`undo` is None once it has been undone, or has lapsed."""

    id: str
    at: datetime
    words: str
    game: Game | None
    action: str
    undo: Callable[[Caller], object] | None

    @property
    def stands(self) -> bool:
        return self.undo is not None


def uses(player: Player) -> list[Use]:
    """The latest first, back to the start of their last 30 games."""
    own = {Actor("pass", pk) for pk in rows_of(player).values_list("pk", flat=True)}
    games = player.league.games.filter(pk__in=seats_of(player).values("game")).order_by("-played_at", "-id")
    found = list(_at_tables(player))
    for game in games[:LATEST_GAMES]:
        found += [*_in_log(game, player, own), *_about(game, player, own)]
    return sorted(found, key=lambda each: each.at, reverse=True)


def _at_tables(player: Player) -> Iterator[Use]:
    if (night := hall.current(player.league)) and (row := attendance.of(night, player)) and row.by_pass:
        words, act = ("Checked in", attendance.leave) if row.here else ("Went home", attendance.check_in)
        yield Use(f"here-{row.pk}", row.at, words, None, "Undo", partial(act, night, player=player))
    for tube in tubes.of_player(player).exclude(used_before_pass=None):
        undo = partial(tubes.undo_choice, tube)
        yield Use(f"tube-{tube.pk}", tube.used_at, f"Chose the tube {tube}", None, "Undo", undo)
    for table in reporting.waiting(player.league):
        fixture = table.match.fixture
        if (said := table.said_by(player.pk)) and said.report.by_pass:
            words = "Reported " + ", ".join(f"{each} {kaps}" for each, kaps in said.lines)
            undo = partial(reporting.withdraw, fixture, player=player.pk)
            yield Use(f"report-{said.report.pk}", said.report.at, words, None, "Throw it away", undo)
        if (call := table.call) and call.by_pass and call.entrant.person == player:
            undo = partial(reporting.answer_call, fixture)
            yield Use(f"call-{fixture.pk}", call.at, "Called the referee", None, "End the call", undo)


def _rule(game: Game, edit: Edit, caller: Caller) -> None:
    make_ruling(game, Request(caller, game.version), [edit], REASON)


def _in_log(game: Game, player: Player, own: set[Actor]) -> Iterator[Use]:
    """The log only grows, so these are undone by a ruling."""
    entries, rulings = repository.entries(game), rulings_of(game)
    void = None if game.status == Status.VOID else partial(_rule, game, VoidGame())
    written = [each for each in entries if each.actor in own and each.number not in rulings]
    if reported := game.reports.filter(by_pass=True, entrant__player__in=rows_of(player)).first():
        yield Use(f"game-{game.uuid}", reported.at, "Reported the result", game, "Void the game", void)
    elif written:
        words = "Kept the score" if written[-1].number > 1 else "Started the game"
        yield Use(f"game-{game.uuid}", written[-1].at, words, game, "Void the game", void)
    for entry in entries:
        if entry.correction and any(each.by in own for each in entry.correction.agreed or ()):
            overturn = None if rulings[entry.number].overturned_by else partial(_rule, game, Overturn(entry.number))
            yield Use(
                f"agreed-{game.uuid}-{entry.number}", entry.at, "Agreed a correction", game, "Overturn it", overturn
            )


def _about(game: Game, player: Player, own: set[Actor]) -> Iterator[Use]:
    for sign_off in game.sign_offs.all():
        if sign_off.actor in own:
            cancel = partial(signing_off.cancel, sign_off) if sign_off.stands else None
            yield Use(f"sign-off-{sign_off.pk}", sign_off.signed_at, "Signed off", game, "Cancel it", cancel)
    for row in ProposedCorrection.objects.filter(game=game, version=game.version):
        declined = row.declined_by_pass and row.declined_by is not None and row.declined_by.person == player
        if declined or any(each.by in own for each in row.agreements):
            words = "Said no to a correction" if declined else "Asked for a correction"
            yield Use(f"proposal-{row.pk}", row.at, words, game, "Throw it away", partial(agreeing.discard, game))
    theirs = {"name": BY_PASS, "player__in": rows_of(player)}
    for dispute in game.disputes.filter(**theirs):
        withdraw = partial(disputing.withdraw, dispute) if dispute.is_open else None
        yield Use(f"dispute-{dispute.pk}", dispute.at, "Opened a dispute", game, "Withdraw it", withdraw)
    for said in Comment.objects.filter(dispute__game=game, **theirs):
        remove = None if said.text == disputing.STRUCK_OUT else partial(disputing.strike_out, said)
        yield Use(f"comment-{said.pk}", said.at, "Commented on a dispute", game, "Remove it", remove)


def _to_undo(player: Player, use: str) -> tuple[Use, Callable[[Caller], object]]:
    for each in uses(player):
        if each.id == use and each.undo:
            return each, each.undo
    raise Http404


@league_page(Role.ORGANISER)
def pass_uses(request: LeagueRequest, player: UUID) -> HttpResponse:
    holder = person_in(request.league, player)
    listed = [(each, " and ".join(reading.names(each.game)) if each.game else "") for each in uses(holder)]
    context = {"holder": holder, "uses": listed, "works": holder.pk in passes.holders(request.league)}
    return render(request, "mynight/pass_uses.html", context)


@league_page(Role.ORGANISER)
def undo_use(request: LeagueRequest, player: UUID, use: str) -> HttpResponse:
    holder, back = person_in(request.league, player), reverse("pass-uses", args=[request.league.slug, player])
    found, undo = _to_undo(holder, use)
    if request.method != "POST":
        outcome = f"This undoes what was done with {holder}’s pass: “{found.words}”."
        context = {"question": f"{found.action}?", "outcome": outcome, "action": found.action, "back": back}
        return render(request, "ask_first.html", context)
    with refusal_as_message(request, "It is undone."):
        undo(request.caller)
    return redirect(back)


class PassUse(Struct):
    """`undo` says what undoing it does, and is null once that is not needed."""

    id: str
    at: datetime
    words: str
    game: UUID | None
    undo: str | None


class PassUses(Endpoint):
    @operation(Role.ORGANISER, answer=list[PassUse], name="pass_uses")
    def get(self, player: UUID) -> list[PassUse]:
        """What has been done with a player's pass, the latest first, back to the start of their last 30 games."""
        return [
            PassUse(
                each.id, each.at, each.words, each.game.uuid if each.game else None, each.action if each.undo else None
            )
            for each in uses(person_in(self.league, player))
        ]


class OnePassUse(Endpoint):
    @operation(Role.ORGANISER, status=204, name="pass_use_undo")
    def delete(self, player: UUID, use: str) -> None:
        """Undo it. What is in a game's log is undone by a ruling, which a player of that game cannot make."""
        _to_undo(person_in(self.league, player), use)[1](self.caller)
