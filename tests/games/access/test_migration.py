"""The six kinds of secret that 26b0e4b stored become grants, on whichever database the tests use."""

from copy import deepcopy
from datetime import timedelta
from hashlib import sha256

import pytest
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from games.access import grants
from games.access.models import Grant, Scope
from games.engine.log.entries import Actor
from games.seasons import codes
from replays.receipts.signing_off import find_link

pytestmark = pytest.mark.database

RELEASED = [(app, "0001_initial") for app in ("access", "people", "seasons", "receipts")]


@pytest.fixture
def empty_database(db, tmp_path):
    usual = connections["default"]
    settings, postgres = deepcopy(usual.settings_dict), usual.vendor == "postgresql"
    if postgres:
        settings["OPTIONS"] = {"options": "-c search_path=released"}
    else:
        settings["NAME"] = tmp_path / "released.sqlite3"
    connections["default"] = empty = type(usual)(settings)
    if postgres:
        empty.cursor().execute("DROP SCHEMA IF EXISTS released CASCADE; CREATE SCHEMA released")
    yield empty
    if postgres:
        empty.cursor().execute("DROP SCHEMA released CASCADE")
    empty.close()
    connections["default"] = usual


def test_each_kind_keeps_its_id_secret_and_issuer(empty_database):
    old = MigrationExecutor(empty_database).migrate(RELEASED).apps
    now = timezone.now()
    later = now + timedelta(1)
    filler = {"DateTimeField": now, "DateField": now.date(), "JSONField": [], "CharField": "", "BinaryField": b""}

    def make(label, secret=None, /, **given):
        """Fills in the required columns that do not matter here."""
        model = old.get_model(label)
        for field in model._meta.fields:
            if not (field.null or field.has_default() or field.primary_key or field.is_relation):
                given.setdefault(field.name, filler.get(field.get_internal_type(), 1))
        return model.objects.create(**given | ({"digest": sha256(secret.encode()).hexdigest()} if secret else {}))

    league = make("leagues.League", slug="club")
    ada, demoted = (make("leagues.Account", username=name, key=name) for name in ("ada", "demoted"))
    make("leagues.Membership", league=league, account=ada, role=4)
    make("leagues.Membership", league=league, account=demoted, role=3)
    bo, cy, di = (make("leagues.Player", league=league, name=name, key=name) for name in ("Bo", "Cy", "Di"))
    game = make("log.Game", league=league, uuid=bo.pk)
    season = make("seasons.Season", league=league, name="Spring")
    fixture = make("seasons.Fixture", round=make("seasons.Round", season=season))

    token = make("leagues.Token", "token", league=league, role=4, issued_by=ada, label="Script")
    child = make("leagues.Token", "child", league=league, role=2, issued_by=ada, made_with=token)
    make("leagues.Token", "revoked", league=league, role=2, revoked_at=now)
    by_ada = {"issued_by": ada, "expires_at": later}
    invited = make("people.Invitation", "join", league=league, role=3, max_uses=9, uses=2, made_with=token, **by_ada)
    watch = make("access.WatchLink", "watch", league=league, **by_ada)
    link = make("access.ScoringLink", "score", game=game, **by_ada)
    make("seasons.TableCode", "table", fixture=fixture, **by_ada).links.add(link)
    make("seasons.TableCode", "lapsed", fixture=fixture, issued_by=demoted, expires_at=later)
    issuers = {bo: Actor("account", ada.pk), cy: Actor("token", child.pk), di: Actor("link", link.pk)}
    for player, issuer in issuers.items():
        terms = {"actor_kind": issuer.kind, "actor_id": issuer.id, "expires_at": later}
        make("receipts.SignOffLink", player.name, game=game, player=player, **terms)

    executor = MigrationExecutor(empty_database)
    executor.migrate(executor.loader.graph.leaf_nodes())

    kept = [
        (Scope.TOKEN, "token", token),
        (Scope.TOKEN, "child", child),
        (Scope.INVITATION, "join", invited),
        (Scope.WATCH_LINK, "watch", watch),
        (Scope.SCORING_LINK, "score", link),
    ]
    for scope, secret, was in kept:
        grant = grants.find(scope, secret)
        shared = [field.attname for field in was._meta.fields if field.name != "made_with"]
        assert [getattr(grant, name) for name in shared] == [getattr(was, name) for name in shared]
        assert grant.league_id == league.pk
    assert codes.opened_by("table").fixture_id == fixture.pk
    assert [find_link(player.name).issuer for player in issuers] == list(issuers.values())
    assert not grants.find(Scope.TOKEN, "revoked") and not grants.find(Scope.TABLE_CODE, "lapsed")
    assert Grant.objects.working().filter(issued_by=ada.pk).count() == 9

    grants.revoke(Grant.objects.filter(pk__in=[token.pk, codes.opened_by("table").grant_id]))
    assert set(Grant.objects.working()) == {grants.find(Scope.WATCH_LINK, "watch"), Grant.objects.get(player=bo.pk)}
