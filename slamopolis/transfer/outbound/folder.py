"""Writes an export into a folder. It replaces an earlier export of the same league, and touches nothing else."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from slamopolis.transfer import layout
from slamopolis.transfer.layout import LeagueFile
from slamopolis.transfer.outbound.files import Export
from slamopolis.transfer.report import counted
from slamopolis.transfer.sheets.headers import KINDS


class FolderInUse(ValueError):
    pass


def write_folder(export: Export, folder: Path, progress: Callable[[float], object]) -> list[Path]:
    """Returns the files among the export's that are not its own, which an import of the folder would take too."""
    present = [file for name in layout.FOLDERS for file in sorted((folder / name).glob("*"))]
    stale = {file for file in present if _is_ours(file)}
    strangers = [file for file in present if file not in stale and not file.name.startswith(".")]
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
    return strangers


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
