"""The photos of an exported league, each named after its digest."""

from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from types import TracebackType
from typing import Self

from games.common import pictures
from games.leagues.sections import Unloadable
from slamopolis.transfer import layout
from slamopolis.transfer.inbound.sources import Source
from slamopolis.transfer.report import BadFile


class Attachments:
    """Use in a `with` block: leaving it removes the pictures that no stored row names."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._sources = {source.base: source for source in sources}
        self._ready: dict[str, str] = {}
        self._used: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        for stored in [*self._ready.values(), *(self._used if error else [])]:
            pictures.remove(stored)

    def prepare(self) -> None:
        """Cleaning a picture is slow, so it is done before the transaction that live games wait for."""
        for name in self._sources:
            with suppress(Unloadable):  # raised again if a section asks for it
                self._ready[name] = self._stored(name)

    def read(self, name: str) -> bytes:
        if name not in self._sources:
            raise Unloadable(f"It needs the export's file files/{name}, which is not among these.")
        try:
            content = self._sources[name].read(pictures.MAX_BYTES)
        except BadFile as error:
            raise Unloadable(f"files/{name} {error}") from None
        if not name.startswith(layout.digest(content)):
            raise Unloadable(f"files/{name} has changed since it was exported.")
        return content

    def picture(self, name: str) -> str:
        self._used.append(self._ready.pop(name, "") or self._stored(name))
        return self._used[-1]

    def _stored(self, name: str) -> str:
        try:
            return pictures.store(pictures.cleaned(BytesIO(self.read(name))))
        except pictures.BadPicture as error:
            raise Unloadable(f"files/{name} cannot be used. {error}") from None
