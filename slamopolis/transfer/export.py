"""Exporting a league: as four sheets, or whole, into a folder or a zip. Only one game is in memory at a time."""

import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, cast
from weakref import finalize

import msgspec
from django.conf import settings
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from games.catalogue.models import TubeKap
from games.common.downloads import Cell, Rows, as_csv
from games.engine.rules.record import write_record
from games.leagues.models import League
from games.store.log.files import export_log
from games.store.log.models import Game, Status
from games.store.projector.models import Seat
from games.store.projector.reading import record_of
from slamopolis.transfer import layout
from slamopolis.transfer.layout import ExportedPlayer, LeagueFile, SectionFile
from slamopolis.transfer.report import counted
from slamopolis.transfer.sheets.headers import KINDS

File = tuple[str, bytes]
GAMES_AT_ONCE = 100


def _results(league: League) -> Iterator[list[Cell]]:
    names = {player.id: player.person.name for player in league.players.select_related("merged_into")}
    seats = Seat.objects.filter(game__league=league, game__status=Status.FINISHED)
    rows = seats.order_by("game__played_at", "game_id", "position").values_list(
        "game__uuid", "game__played_at", "player", "circle", "rank"
    )
    for game, played_at, player, circle, rank in rows.iterator():
        yield [str(game), played_at.astimezone(league.zone).date(), names[player], circle, rank]


def _kaps(league: League) -> Rows:
    return league.kaps.order_by("folded").values_list("name", "attack", "defense", "kind", "statement")


def _tubes(league: League) -> Rows:
    lines = TubeKap.objects.filter(tube__player__league=league).select_related("tube__player__merged_into", "kap")
    ordered = lines.order_by("tube__player__name", "tube__name", "kap__folded").iterator()
    return ([line.tube.player.person.name, line.tube.name, line.kap.name, line.count] for line in ordered)


def _roster(league: League) -> Rows:
    return league.players.filter(merged_into=None, erased=False).order_by("name").values_list("name", "email")


# By the slugs of `headers.KINDS`, whose columns these rows have. The roster has e-mail addresses: organisers only.
ROWS: dict[str, Callable[[League], Rows]] = {"results": _results, "kaps": _kaps, "tubes": _tubes, "roster": _roster}


class _Attachments:
    """Kept on disk until they are written, as a league's photos may outweigh all else."""

    def __init__(self) -> None:
        self._spool = TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115 - it lives as long as the export
        finalize(self, self._spool.close)
        self._sizes: dict[str, int] = {}

    def add(self, content: bytes, suffix: str) -> str:
        if (name := f"{layout.digest(content)}{suffix}") not in self._sizes:
            self._sizes[name] = self._spool.write(content)
        return name

    def __iter__(self) -> Iterator[File]:
        self._spool.seek(0)
        return ((f"files/{name}", self._spool.read(size)) for name, size in self._sizes.items())


class Export:
    """Sections are read first and players last, so that all they cite is there though the league plays on."""

    def __init__(self, league: League) -> None:
        self.league, self._attachments = league, _Attachments()
        self._rest = list(self._sections())
        self._sheets = {f"{slug}.csv": as_csv(KINDS[slug].columns, rows(league)) for slug, rows in ROWS.items()}
        self.games = dict(league.games.order_by("pk").values_list("pk", "uuid"))
        self._league_file = self._describe()

    def __iter__(self) -> Iterator[File]:
        yield layout.LEAGUE_FILE, self._league_file
        yield from self._rest
        yield from self._attachments
        yield from ((f"sheets/{name}", content) for name, content in self._sheets.items())
        numbers = {pk: number for number, pk in enumerate(self.games, 1)}
        pks = list(numbers)
        for start in range(0, len(pks), GAMES_AT_ONCE):
            for game in self.league.games.filter(pk__in=pks[start : start + GAMES_AT_ONCE]).order_by("pk"):
                yield from _game_files(game, layout.game_stem(numbers[game.pk], game.uuid))

    def _sections(self) -> Iterator[File]:
        for name, section in layout.SECTIONS.items():
            data = msgspec.Raw(msgspec.json.encode(section.dump(self.league, self._attachments)))
            yield f"sections/{name}.json", _readable(SectionFile("slamopolis-section/1", name, data))

    def _describe(self) -> bytes:
        league = self.league
        players = league.players.order_by("name", "id").values_list(*ExportedPlayer.__struct_fields__)
        return _readable(
            LeagueFile(
                *("slamopolis-league/1", league.slug, league.name, league.time_zone, league.options),
                *(league.public, league.hide_live, league.simulated),
                games=len(self.games),
                sheets={name: layout.digest(content) for name, content in self._sheets.items()},
                players=[ExportedPlayer(*row) for row in players],
                corrections_need_referee=league.corrections_need_referee,
            )
        )


def _readable(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n"


def _game_files(game: Game, stem: str) -> Iterator[File]:
    log = export_log(game)
    if (entries := log.count(b"\n") - 1) != game.version:  # it is being played, and its record must match its log
        game.refresh_from_db()
        game.version = entries
    yield f"logs/{stem}.jsonl", log
    if not game.result_only:
        yield f"records/{stem}.json", write_record(record_of(game))


class _Pipe:
    """A file that cannot seek, into which zipfile writes each member once and for all."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, chunk: bytes) -> int:
        self._chunks.append(chunk)
        return len(chunk)

    def flush(self) -> None:
        pass

    def drain(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)


def _zipped(league: League) -> Iterator[bytes]:
    """Reads nothing until the first bytes are asked for, which the server does outside its request threads."""
    pipe, now = _Pipe(), timezone.localtime(timezone=league.zone).timetuple()[:6]
    with zipfile.ZipFile(cast(IO[bytes], pipe), "w") as archive:
        for name, content in Export(league):
            archive.writestr(zipfile.ZipInfo(name, now), content, zipfile.ZIP_DEFLATED, compresslevel=1)
            yield pipe.drain()
    yield pipe.drain()


def zip_download(league: League) -> StreamingHttpResponse:
    name = f"{league.slug}-{timezone.localdate(timezone=league.zone)}.zip"
    headers = {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "no-store"}
    return StreamingHttpResponse(_zipped(league), content_type="application/zip", headers=headers)


class FolderInUse(ValueError):
    pass


def write_folder(export: Export, folder: Path, progress: Callable[[float], object]) -> list[Path]:
    """Replaces an earlier export of the league. Returns other files among its own, which an import would read too."""
    present = [file for name in layout.FOLDERS for file in sorted((folder / name).glob("*"))]
    stale = {file for file in present if _is_ours(file)}
    foreign = [file for file in present if file not in stale and not file.name.startswith(".")]
    _check_replaceable(export, folder, stale)
    for name in layout.FOLDERS:
        (folder / name).mkdir(parents=True, exist_ok=True)
    games = 0
    for name, content in export:
        # A full disk must not leave half a file in place of the earlier export's whole one.
        (draft := folder / ".writing").write_bytes(content)
        stale.discard(draft.replace(folder / name))
        if name.startswith("logs/"):
            games += 1
            progress(games / len(export.games))
    for file in stale:
        file.unlink()
    return foreign


def _is_ours(file: Path) -> bool:
    match file.parent.name:
        case "records" | "logs":
            return layout.game_of(file.name) is not None
        case "files":
            return layout.ATTACHMENT.fullmatch(file.name) is not None
        case "sections":
            return file.suffix == ".json" and file.stem in layout.SECTIONS
    return file.suffix == ".csv" and file.stem in KINDS


def _check_replaceable(export: Export, folder: Path, ours: set[Path]) -> None:
    marker = folder / layout.LEAGUE_FILE
    if not marker.exists():
        if ours:
            raise FolderInUse(f"it has {min(ours).relative_to(folder)}, and is not an earlier export")
        return
    try:
        earlier = msgspec.json.decode(marker.read_bytes(), type=LeagueFile)
    except (ValueError, RecursionError):
        raise FolderInUse(f"its {layout.LEAGUE_FILE} is not from an earlier export") from None
    if earlier.slug != export.league.slug:
        raise FolderInUse(f"it holds an export of another league, {earlier.slug!r}")
    games = {named[1] for file in ours if (named := layout.game_of(file.name))}
    if lost := games - set(export.games.values()):
        raise FolderInUse(f"its export has {counted(len(lost), 'game')} that this league does not have")
    for name, digest in earlier.sheets.items():
        if (sheet := folder / "sheets" / name) in ours and layout.digest(sheet.read_bytes()) != digest:
            raise FolderInUse(f"sheets/{name} has been edited since it was exported")
