"""Catalogue Kaps, tubes and photos for tests."""

from io import BytesIO

from PIL import Image

from games.catalogue import kaps, tubes
from games.catalogue.models import CatalogueKap, Tube
from games.leagues.roster import Roster


def add_kap(league, name, attack=3, defense=2, *more):
    return kaps.find(league, name) or kaps.save(
        kaps.describe(CatalogueKap(league=league), name, attack, defense, *more)
    )


def add_tube(league, owner, counts, name="Main"):
    """`counts` is by Kaps' names. Kaps and an owner that are new to the league are added."""
    roster = Roster(league)
    player = roster.player(owner)
    roster.save()
    return tubes.save(Tube(player=player), name, {add_kap(league, kap): count for kap, count in counts.items()})


def picture(size=(40, 20), format="JPEG", mode="RGB", colour="red", **metadata):
    out = BytesIO()
    Image.new(mode, size, colour).save(out, format, **metadata)
    return out.getvalue()
