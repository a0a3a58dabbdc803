"""Finding and changing the Kaps of a league's catalogue. Pages, the API and sheets all come through here."""

from typing import Annotated, Literal

from django.db import IntegrityError, transaction
from django.db.models import QuerySet, RestrictedError
from msgspec import Meta, json
from msgspec.structs import replace

from games.catalogue.models import MAX_POINTS, MAX_STATEMENT, MAX_TUBE, BroughtTube, CatalogueKap, Kind
from games.common import pictures
from games.engine.rejections import Rejected
from games.leagues.models import League
from games.leagues.names import MAX_NAME, folded, name_key, tidy
from games.store.log.models import Status
from games.store.projector import table_cache
from games.store.service.callers import require_open

# The values that the API and the export share.
Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Search = Annotated[str, Meta(max_length=MAX_NAME)]
KapKind = Literal["character", "action"]
Words = Annotated[str, Meta(max_length=MAX_STATEMENT)]
Count = Annotated[int, Meta(ge=1, le=MAX_TUBE)]

MAX_KAPS = 10_000
PHOTO_SIDE = 640
FACTS = ("name", "attack", "defense", "kind", "statement")


def checked_name(name: str, of: str) -> str:
    if not 0 < len(tidy(name)) <= MAX_NAME:
        raise Rejected("bad_name", f"A {of} needs a name of 1 to {MAX_NAME} characters.")
    return tidy(name)


def find(league: League, name: str) -> CatalogueKap | None:
    return league.kaps.filter(key=name_key(name)).first()


def search(league: League, text: str = "") -> QuerySet[CatalogueKap]:
    """By any part of the name, whatever its letter case or spacing."""
    return league.kaps.filter(folded__contains=folded(text)).order_by("folded")


def describe(
    kap: CatalogueKap, name: str, attack: int, defense: int, kind: str = Kind.CHARACTER, statement: str = ""
) -> CatalogueKap:
    """Checks the values and sets them on `kap`, which may be a new `CatalogueKap(league=…)`. Saves nothing."""
    name, statement = checked_name(name, "Kap"), statement.strip()
    if not (0 <= attack <= MAX_POINTS and 0 <= defense <= MAX_POINTS):
        raise Rejected("bad_points", f"Attack and Defense are whole numbers from 0 to {MAX_POINTS}.")
    if kind not in Kind.values:
        raise Rejected("bad_kind", "A Kap's kind is character or action.")
    if statement and kind != Kind.ACTION:
        raise Rejected("bad_statement", "Only an Action Kap can have a statement.")
    if len(statement) > MAX_STATEMENT or "\0" in statement:
        raise Rejected("bad_statement", f"A statement is plain text of up to {MAX_STATEMENT} characters.")
    kap.name, kap.key, kap.folded = name, name_key(name), folded(name)[:MAX_NAME]
    kap.attack, kap.defense, kap.kind, kap.statement = attack, defense, kind, statement
    return kap


def add_all(league: League, kaps: list[CatalogueKap]) -> None:
    """Stores new Kaps that `describe` has filled in."""
    require_open(league)
    if league.kaps.count() + len(kaps) > MAX_KAPS:
        raise Rejected("catalogue_full", f"A catalogue holds {MAX_KAPS:,} Kaps at most.")
    try:
        with transaction.atomic():
            CatalogueKap.objects.bulk_create(kaps)
    except IntegrityError:
        raise _name_taken() from None


def save(kap: CatalogueKap) -> CatalogueKap:
    """Stores one Kap, new or changed, that `describe` has filled in."""
    if kap._state.adding:
        add_all(kap.league, [kap])
        return kap
    require_open(kap.league)
    try:
        with transaction.atomic():
            _correct_brought_tubes(kap)
            # Not `kap.save()`, which would put back a photo, or the Kap itself, that has been removed meanwhile.
            CatalogueKap.objects.bulk_update([kap], [*FACTS, "key", "folded"])
    except IntegrityError:
        raise _name_taken() from None
    return kap


def _correct_brought_tubes(kap: CatalogueKap) -> None:
    """Games in play offer the corrected Kap from now on. What they have recorded stays as it is."""
    if not (old := CatalogueKap.objects.select_for_update().filter(pk=kap.pk).first()):
        return
    facts, was = {fact: getattr(kap, fact) for fact in FACTS}, folded(old.name)
    in_play = BroughtTube.objects.filter(game__league=kap.league, game__status=Status.PLAYING)
    for tube in in_play.select_for_update(of=["self"]).order_by("pk"):
        if was not in (folded(offer.name) for offer in tube.offers):
            continue
        # A played Kap is matched to its tube by name, so a game that has the old name keeps it.
        played = any(folded(each.name) == was for each in table_cache.peek(tube.game).kaps.values())
        changes = facts | {"name": old.name} if played else facts
        offers = [replace(offer, **changes) if folded(offer.name) == was else offer for offer in tube.offers]
        in_play.filter(pk=tube.pk).update(contents=json.encode(offers))


def _name_taken() -> Rejected:
    return Rejected("name_taken", "The catalogue already has a Kap of that name.")


def set_photo(kap: CatalogueKap, picture: bytes | None) -> None:
    require_open(kap.league)
    old, kap.photo = kap.photo, pictures.store(picture) if picture else ""
    CatalogueKap.objects.filter(pk=kap.pk).update(photo=kap.photo)
    pictures.remove(old)


def remove(kap: CatalogueKap) -> None:
    require_open(kap.league)
    try:
        kap.delete()
    except (RestrictedError, IntegrityError):
        raise Rejected("kap_in_tube", f"{kap.name} is in a registered tube. Take it out of that first.") from None
    pictures.remove(kap.photo)
