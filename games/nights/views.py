"""Tonight's page and its buttons, and the big screen's news."""

from typing import Any, cast
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.access.lookup import find_league
from games.access.network import reaches_other_devices
from games.access.pages import LeagueRequest
from games.access.refusals import refusal_as_message, refusal_on
from games.engine.rejections import Rejected
from games.leagues.models import League
from games.leagues.names import MAX_NAME
from games.leagues.readers import as_visitor
from games.leagues.roles import Role
from games.nights import attendance, board, hall, running, screen, timing
from games.nights.board import NightTable, TableState, Tonight
from games.nights.models import MAX_TABLES, Night
from games.nights.pages import tonight_page
from games.nights.reports import reporting
from games.nights.reports.forms import ScoreForm
from games.people.pages.support import ask_first
from games.people.players import person_in
from games.seasons import playing, playoffs
from games.seasons.forms import posted_id
from games.seasons.models import Format, Season
from games.seasons.playoffs import Plan
from games.seasons.schedule import find_fixture, match_of
from games.venue.clocks import MAX_MINUTES, ClockFace
from games.venue.live import tagged

EXTRA_MINUTES = 5
_OVER = (TableState.FINISHED, TableState.NO_GAME)


class SettingsForm(forms.Form):
    tables = forms.IntegerField(
        label="How many tables?",
        min_value=1,
        max_value=MAX_TABLES,
        required=False,
        widget=forms.NumberInput({"placeholder": "Enough for all"}),
    )
    minutes = forms.IntegerField(
        label="Minutes for a game",
        min_value=1,
        max_value=MAX_MINUTES,
        required=False,
        widget=forms.NumberInput({"placeholder": "No clock"}),
    )


class OpeningForm(SettingsForm):
    season = forms.ModelChoiceField(
        Season.objects.none(),
        label="What are you playing?",
        required=False,
        blank=True,
        empty_label="A casual night: pair whoever is free",
        widget=forms.RadioSelect,
    )

    def __init__(self, league: League, data: Any) -> None:
        seasons, last = running.seasons_to_play(league), hall.latest(league)
        same = last and (last.chosen.is_casual or last.chosen in seasons)
        first = (None if last.chosen.is_casual else last.chosen) if last and same else seasons.first()
        settings = {"tables": last.tables, "minutes": last.minutes} if last else {}
        super().__init__(data, initial={"season": first.pk if first else ""} | settings, label_suffix="")
        cast("forms.ModelChoiceField[Season]", self.fields["season"]).queryset = seasons


@never_cache
@tonight_page(Role.REFEREE)
def tonight(request: LeagueRequest) -> HttpResponse:
    if request.method != "POST" and (night := hall.current(request.league)):
        return render(request, "nights/tonight.html", _context(request, night, board.tonight(night)))
    if request.caller.by_link:
        return redirect("tonight", request.league.slug)
    form = OpeningForm(request.league, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_on(form):
            running.open_night(request.league, request.caller, **form.cleaned_data)
            return redirect("tonight", request.league.slug)
    counted_for = [each for each in request.league.seasons.filter(format=Format.OPEN, ended=False) if not each.over]
    return render(request, "nights/opening.html", {"form": form, "counted_for": counted_for})


def _context(request: LeagueRequest, night: Night, state: Tonight) -> dict[str, object]:
    entered = [each for each in state.players if each.entered]
    live = [each for each in state.tables if each.state not in (*_OVER, TableState.QUEUED)]
    queue = [each for each in state.tables if each.state == TableState.QUEUED]
    over = [each for each in state.tables if each.state in _OVER and not _all_absent(each)]
    return {
        "night": night,
        "state": state,
        "live": sorted(live, key=_table_number),
        "queue": queue,
        "over": over[::-1] if night.season.is_casual else over,
        "own_clocks": {each.fixture for each in live if _differs(each.clock, state.clock)},
        "table_change": playoffs.status(night.season).table_change if night.season.playoff_of_id else "",
        "entered": entered,
        "others": [each for each in state.players if not each.entered and not each.here],
        "here": sum(each.here for each in entered),
        "left_out": [each for each in state.players if not each.entered and each.here],
        "playoff_sizes": [size for size in (2, 4, 8, 16, 32) if size <= sum(each.here for each in entered)],
        "settings": SettingsForm(initial={"tables": night.tables, "minutes": night.minutes}, label_suffix=""),
        "begun": not night.season.is_casual and any(each.game for each in state.tables),
        "extra": EXTRA_MINUTES,
        "longest_name": MAX_NAME,
        "reaches": reaches_other_devices(request),
    }


def _all_absent(table: NightTable) -> bool:
    return all(seat.absent for seat in table.players)


def _differs(own: ClockFace | None, rounds: ClockFace | None) -> bool:
    if not own or not rounds:
        return bool(own)
    return own.running != rounds.running or abs(own.seconds_left - rounds.seconds_left) > 2


def _table_number(table: NightTable) -> int:
    return table.number or MAX_TABLES + 1


@require_safe
@tonight_page(Role.REFEREE)
def version(request: LeagueRequest) -> HttpResponse:
    tag = board.tonight(night).version if (night := hall.current(request.league)) else "none"
    return tagged(request, tag, lambda: {"version": tag})


@require_POST
@tonight_page(Role.REFEREE)
def act(request: LeagueRequest) -> HttpResponse:
    """Each button names what to do. All but the clock's are refused to anyone below an organiser."""
    with refusal_as_message(request):
        if not (night := hall.current(request.league)):
            raise Rejected("no_night", "The night has ended, so nothing has changed.")
        _act(request, night)
    return redirect("tonight", request.league.slug)


def _act(request: LeagueRequest, night: Night) -> None:
    caller, sent = request.caller, request.POST
    if "here" in sent or "gone" in sent:
        name, record = ("here", attendance.check_in) if "here" in sent else ("gone", attendance.leave)
        record(night, caller, person_in(night.league, posted_id(request, name)))
    elif "name" in sent:
        messages.success(request, f"{attendance.add(night, caller, _field(forms.CharField(), sent['name']))} is here.")
    elif "call_round" in sent:
        running.call_round(night, caller, _number(sent["call_round"]))
    elif "take_back" in sent:
        running.take_back(night, caller, _number(sent["take_back"]))
    elif "pair" in sent or "pair_again" in sent:
        running.pair(night, caller, "pair_again" in sent)
    elif "start_clock" in sent or "pause_clock" in sent:
        timing.run(night, caller, "start_clock" in sent)
    elif "extend" in sent:
        if late := timing.extend(night, caller, EXTRA_MINUTES):
            messages.warning(request, f"Time was called already in {late} game{'s' * (late > 1)}, which got no more.")
    elif "playoff" in sent:
        running.start_playoff(
            night, caller, Plan(_number(sent.get("size")), "third_place" in sent, lots="lots" in sent)
        )
    elif "crown" in sent:
        running.crown(night, caller)
    elif "settings" in sent:
        if not (form := SettingsForm(sent)).is_valid():
            raise Rejected("bad_settings", f"Give 1 to {MAX_TABLES} tables and 1 to {MAX_MINUTES} minutes, or neither.")
        running.change(night, caller, **form.cleaned_data)


def _number(text: object) -> int:
    return int(_field(forms.IntegerField(min_value=1, max_value=10_000), text))


def _field(field: forms.Field, text: object) -> Any:
    try:
        return field.clean(text)
    except forms.ValidationError as error:
        raise Rejected("bad_request", f"Nothing has changed. {error.messages[0]}") from None


@tonight_page(Role.ORGANISER)
def close(request: LeagueRequest) -> HttpResponse:
    if request.method == "POST":
        with refusal_as_message(request, "The night has ended."):
            if night := hall.current(request.league):
                running.close(night, request.caller)
        return redirect("/" if request.caller.by_link else request.league)
    outcome = "Results are kept. Games in play go on, and games not begun wait for another night."
    return ask_first(
        request, "End the night?", outcome, "End the night", reverse("tonight", args=[request.league.slug])
    )


@tonight_page(Role.REFEREE)
def slip(request: LeagueRequest, fixture: UUID) -> HttpResponse:
    """The result of a table that has no phone."""
    match = match_of(find_fixture(request.league, fixture))
    people = [each.person for each in match.present]
    form = ScoreForm(people, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_on(form):
            if reporting.state_of(match.fixture).reports:
                return redirect("table-reports", request.league.slug, fixture)
            playing.record(match.fixture, request.caller, reporting.result_of_score(people, form.score))
            return redirect("tonight", request.league.slug)
    return render(request, "nights/slip.html", {"match": match, "form": form})


@require_safe
def screen_state(request: HttpRequest, league: str) -> HttpResponse:
    found, _ = find_league(request, league, watch=True)
    with as_visitor(found):  # the whole room sees it, whoever's laptop drives it
        night = hall.current(found)
        return tagged(request, screen.tag(night), lambda: screen.state(night))
