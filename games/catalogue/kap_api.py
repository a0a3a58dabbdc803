"""The catalogue's calls."""

from io import BytesIO
from uuid import UUID

from django.shortcuts import get_object_or_404
from msgspec import UNSET, Struct, UnsetType, structs

from games.api.endpoints import Endpoint, Paged, Paging, operation
from games.catalogue import kaps
from games.catalogue.models import CatalogueKap
from games.catalogue.shapes import KapKind, Name, Search, Words
from games.common import pictures
from games.engine.rejections import Rejected
from games.engine.rules.kaps import Points
from games.leagues.roles import Role


class NewKap(Struct, forbid_unknown_fields=True):
    name: Name
    attack: Points
    defense: Points
    kind: KapKind = "character"
    statement: Words = ""


class KapChanges(Struct, forbid_unknown_fields=True):
    name: Name | UnsetType = UNSET
    attack: Points | UnsetType = UNSET
    defense: Points | UnsetType = UNSET
    kind: KapKind | UnsetType = UNSET
    statement: Words | UnsetType = UNSET


class KapListed(Struct):
    id: UUID
    name: str
    attack: int
    defense: int
    kind: str
    statement: str
    has_photo: bool


class KapFilters(Paging):
    q: Search = ""
    kind: KapKind | None = None


class KapPhoto(Struct, forbid_unknown_fields=True):
    """A JPEG, PNG, WebP or GIF file in base64. It is stored, and comes back, as a JPEG with no metadata."""

    image: bytes


def kap_listed(kap: CatalogueKap) -> KapListed:
    return KapListed(kap.pk, kap.name, kap.attack, kap.defense, kap.kind, kap.statement, bool(kap.photo))


class Kaps(Endpoint):
    @operation(query=KapFilters, answer=Paged[KapListed], name="kaps_list")
    def get(self, query: KapFilters) -> Paged[KapListed]:
        """The catalogue, by name. `q` is any part of a name."""
        rows = kaps.search(self.league, query.q)
        return self.paged(rows.filter(kind=query.kind) if query.kind else rows, query, kap_listed, "folded")

    @operation(Role.SCOREKEEPER, body=NewKap, answer=KapListed, status=201, name="kaps_create")
    def post(self, body: NewKap) -> KapListed:
        """Add a Kap to the catalogue."""
        return kap_listed(kaps.save(kaps.describe(CatalogueKap(league=self.league), *structs.astuple(body))))


class OneKap(Endpoint):
    @operation(answer=KapListed, name="kap_read")
    def get(self, kap: UUID) -> KapListed:
        """One Kap of the catalogue."""
        return kap_listed(get_object_or_404(self.league.kaps, pk=kap))

    @operation(Role.SCOREKEEPER, body=KapChanges, answer=KapListed, name="kap_change")
    def patch(self, kap: UUID, body: KapChanges) -> KapListed:
        """Change a Kap. Games in play offer it as corrected, and no recorded move changes."""
        found = get_object_or_404(self.league.kaps, pk=kap)
        facts = {fact: getattr(found, fact) if new is UNSET else new for fact, new in structs.asdict(body).items()}
        return kap_listed(kaps.save(kaps.describe(found, **facts)))

    @operation(Role.SCOREKEEPER, status=204, name="kap_remove")
    def delete(self, kap: UUID) -> None:
        """Remove a Kap that is in no registered tube."""
        kaps.remove(get_object_or_404(self.league.kaps, pk=kap))


class Photo(Endpoint):
    @operation(answer=KapPhoto, name="kap_photo_read")
    def get(self, kap: UUID) -> KapPhoto:
        """The Kap's photo."""
        return KapPhoto(pictures.read_or_404(get_object_or_404(self.league.kaps.exclude(photo=""), pk=kap).photo))

    @operation(Role.SCOREKEEPER, body=KapPhoto, answer=KapListed, name="kap_photo_set")
    def post(self, kap: UUID, body: KapPhoto) -> KapListed:
        """Give the Kap a photo, in place of any that it has."""
        found = get_object_or_404(self.league.kaps, pk=kap)
        try:
            kaps.set_photo(found, pictures.cleaned(BytesIO(body.image), kaps.PHOTO_SIDE))
        except pictures.BadPicture as error:
            raise Rejected("bad_picture", str(error)) from None
        return kap_listed(found)

    @operation(Role.SCOREKEEPER, status=204, name="kap_photo_remove")
    def delete(self, kap: UUID) -> None:
        """Remove the Kap's photo."""
        kaps.set_photo(get_object_or_404(self.league.kaps, pk=kap), None)
