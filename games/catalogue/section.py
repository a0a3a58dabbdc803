"""The catalogue in a league's export: what the sheets hold, and also photos, tubes as brought, and later names."""

from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct, json, structs

from games.catalogue import kaps, tubes
from games.catalogue.kaps import Count, KapKind, Name, Words
from games.catalogue.models import MAX_TUBE, BroughtTube, CatalogueKap, LaterName, Tube
from games.common import pictures
from games.engine.display.picker import Offer
from games.engine.rules.kaps import Id, Points
from games.leagues import sections
from games.leagues.models import League, Player
from games.leagues.names import name_key
from games.leagues.sections import FilesIn, FilesOut, Unloadable
from games.store.log.models import Game, Status
from games.store.projector.signals import results_changed


class Design(Struct, omit_defaults=True):
    name: Name
    attack: Points
    defense: Points
    kind: KapKind = "character"
    statement: Words = ""


class KapData(Design, omit_defaults=True):
    photo: str = ""


class HeldData(Design, omit_defaults=True):
    left: Count = 1


class TubeData(Struct):
    player: UUID
    name: Name
    kaps: dict[Name, Count]


class BroughtData(Struct):
    game: UUID
    player: UUID
    name: Name
    kaps: Annotated[list[HeldData], Meta(max_length=MAX_TUBE)]


class NameData(Struct):
    game: UUID
    kap: Id
    attack: Points
    defense: Points
    name: Name


class CatalogueData(Struct):
    kaps: Annotated[list[KapData], Meta(max_length=kaps.MAX_KAPS)]
    tubes: list[TubeData]
    brought: list[BroughtData]
    names: list[NameData]


def dump(league: League, files: FilesOut) -> CatalogueData | None:
    brought = BroughtTube.objects.filter(game__league=league).order_by("game", "player")
    names = LaterName.objects.filter(game__league=league).order_by("game", "kap")
    data = CatalogueData(
        [_kap_data(kap, files) for kap in league.kaps.order_by("folded")],
        [
            TubeData(tube.player_id, tube.name, {kap.name: count for kap, count in tubes.counts_of(tube).items()})
            for tube in tubes.of_league(league).order_by("used_at")
        ],
        [
            BroughtData(game, player, name, json.decode(contents, type=list[HeldData]))
            for game, player, name, contents in brought.values_list("game__uuid", "player", "name", "contents")
        ],
        [NameData(*row) for row in names.values_list("game__uuid", "kap", "attack", "defense", "name")],
    )
    return data if any(structs.astuple(data)) else None


def _kap_data(kap: CatalogueKap, files: FilesOut) -> KapData:
    picture = pictures.read(kap.photo)
    photo = files.add(picture, ".jpg") if picture else ""
    return KapData(kap.name, kap.attack, kap.defense, kap.kind, kap.statement, photo)  # type: ignore[arg-type]


def load(league: League, data: CatalogueData | None, files: FilesIn) -> None:
    """What the league has already stays as it is. What cites a game or player that did not come is left out."""
    if data:
        players, games = league.players.in_bulk(), dict(league.games.values_list("uuid", "pk"))
        _load_tubes(data.tubes, players, _load_kaps(league, data.kaps, files))
        _load_brought(data.brought, players, games)
        _load_names(league, data.names, games)


def _load_kaps(league: League, listed: list[KapData], files: FilesIn) -> dict[str, CatalogueKap]:
    known, new = {kap.key: kap for kap in league.kaps.all()}, []
    for each in listed:
        kap = kaps.describe(CatalogueKap(league=league), *structs.astuple(each)[:-1])
        if known.setdefault(kap.key, kap) is kap:
            kap.photo = files.picture(each.photo) if each.photo else ""
            new.append(kap)
    kaps.add_all(league, new)
    return known


def _load_tubes(listed: list[TubeData], players: dict[UUID, Player], known: dict[str, CatalogueKap]) -> None:
    for each in listed:
        player = players.get(each.player)
        if player and not player.person.erased and not tubes.find(player, each.name):
            if missing := [name for name in each.kaps if name_key(name) not in known]:
                raise Unloadable(f"The tube {each.name} holds {missing[0]}, which is not in the catalogue.")
            tubes.save(Tube(player=player), each.name, {known[name_key(name)]: n for name, n in each.kaps.items()})


def _load_brought(listed: list[BroughtData], players: dict[UUID, Player], games: dict[UUID, int]) -> None:
    def contents(held: list[HeldData]) -> bytes:
        for kap in held:
            kaps.describe(CatalogueKap(), *structs.astuple(kap)[:-1])  # refuses what no catalogue could have held
        return json.encode([Offer(**structs.asdict(kap)) for kap in held])

    rows = []
    for each in listed:
        if each.game in games and each.player in players:
            name, held = kaps.checked_name(each.name, "tube"), contents(each.kaps)
            rows.append(BroughtTube(game_id=games[each.game], player_id=each.player, name=name, contents=held))
    BroughtTube.objects.bulk_create(rows, batch_size=200, ignore_conflicts=True)


def _load_names(league: League, listed: list[NameData], games: dict[UUID, int]) -> None:
    known = set(LaterName.objects.filter(game__league=league).values_list("game", "kap"))
    rows = []
    for each in listed:
        if (game := games.get(each.game)) and (game, each.kap) not in known and "\0" not in each.kap:
            name = kaps.checked_name(each.name, "Kap")
            rows.append(LaterName(game_id=game, kap=each.kap, attack=each.attack, defense=each.defense, name=name))
    LaterName.objects.bulk_create(rows, batch_size=500, ignore_conflicts=True)
    over = set(league.games.exclude(status=Status.PLAYING).values_list("pk", flat=True))
    if changed := sorted({row.game_id for row in rows} & over):
        results_changed.send(Game, league=league, games=changed)


SECTION = sections.Section("kaps", CatalogueData | None, dump, sections.in_one_step(load))  # type: ignore[arg-type]
