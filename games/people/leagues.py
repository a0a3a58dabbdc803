"""Starting a league, and changing its settings."""

import re
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import msgspec
from django.db import IntegrityError, transaction
from django.utils.text import slugify

from games.engine.rejections import NotAllowed, Rejected
from games.engine.rules.options import Options
from games.leagues.models import Account, League, Membership
from games.leagues.names import MAX_NAME, tidy
from games.leagues.roles import Role
from games.store.projector.rebuild import follow_zone
from games.store.projector.signals import league_changed
from games.store.service.callers import require_open

MAX_SLUG = 50
SLUG = rf"^[a-z0-9][a-z0-9_-]{{0,{MAX_SLUG - 1}}}$"


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def require_may_start_leagues(account: Account | None) -> Account:
    if not account or not account.may_start_leagues:
        raise NotAllowed("role_needed", "Only the installation's owner, or an organiser, can start a league.")
    return account


def create_league(
    organiser: Account,
    name: str,
    slug: str = "",
    time_zone: str = "UTC",
    public: bool = False,
    options: dict[str, Any] | None = None,
) -> League:
    league = League(name=clean_name(name), time_zone=_zone(time_zone), public=public)
    if options:
        league.rule_options = msgspec.to_builtins(msgspec.convert(options, Options))
    league.slug = slug.lower() or slugify(league.name)[:MAX_SLUG].strip("-_")
    if not re.fullmatch(SLUG, league.slug):
        message = f"The address needs 1 to {MAX_SLUG} letters, digits and hyphens, such as thursday-club."
        raise Rejected("bad_address", message, field="slug")
    try:
        with transaction.atomic():
            league.save()
            Membership.objects.create(league=league, account=require_may_start_leagues(organiser), role=Role.ORGANISER)
    except IntegrityError:
        # The same words whoever has it: a private league gives away nothing but that its address is not free.
        message = f"The address “{league.slug}” is not available. Choose another."
        raise Rejected("address_unavailable", message, field="slug") from None
    return league


@transaction.atomic
def change_league(league: League, options: dict[str, Any] | None = None, **settings: Any) -> League:
    """Changes only what is given, on the row as it now stands, so that two organisers do not undo each other."""
    league = locked(league)
    zone = league.time_zone
    if options or settings.keys() - {"archived"}:
        league.archived = league.archived and settings.get("archived", True)
        require_open(league)
    for name, value in settings.items():
        setattr(league, name, value)
    league.name, league.time_zone = clean_name(league.name), _zone(league.time_zone)
    if options:
        league.rule_options = msgspec.to_builtins(msgspec.convert(league.rule_options | options, Options))
    league.save()
    if league.time_zone != zone:
        follow_zone(league)
        league_changed.send(League, league=league)
    return league


def locked(league: League) -> League:
    """Changes to a league's people take turns on its row. Games being recorded do not wait for it."""
    return League.objects.select_for_update(no_key=True).get(pk=league.pk)


def locked_open(league: League) -> League:
    require_open(league := locked(league))
    return league


def clean_name(name: str) -> str:
    if not 0 < len(name := tidy(name)) <= MAX_NAME:
        raise Rejected("bad_name", f"A name needs 1 to {MAX_NAME} characters.", field="name")
    return name


def _zone(name: str) -> str:
    if name not in time_zones():
        raise Rejected("bad_time_zone", "That is not a time zone. Give one such as Europe/London.", field="time_zone")
    return name
