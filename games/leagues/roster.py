"""Finding a league's players by name, and making the ones that are new."""

import re
from collections.abc import Sequence

from games.engine.rejections import Rejected
from games.leagues.models import League, Player
from games.leagues.names import MAX_NAME, name_key, tidy

_ID = re.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class BadNames(Rejected):
    def __init__(self, message: str) -> None:
        super().__init__("bad_names", message)


class Roster:
    """New players stay in memory until `save`, so that a failed import leaves none behind."""

    def __init__(self, league: League) -> None:
        self.league = league
        self.new: list[Player] = []
        self._known: dict[str, Player] = {}

    def player(self, name: str) -> Player:
        if not 0 < len(tidy(name)) <= MAX_NAME:
            raise BadNames(f"A player needs a name of 1 to {MAX_NAME} characters.")
        key = name_key(name)
        if key not in self._known:
            self._known[key] = self._stored(key) or self._make(name, key)
        return self._known[key]

    def table(self, names: Sequence[str]) -> list[Player]:
        """The players of one game, who must be different people."""
        players = [self.player(name) for name in names]
        for index, player in enumerate(players):
            if player in players[:index]:
                raise BadNames(f"{names[players.index(player)]!r} and {names[index]!r} are the same player.")
        return players

    def save(self) -> None:
        Player.objects.bulk_create(self.new)
        self.new = []

    def _stored(self, key: str) -> Player | None:
        found = Player.objects.filter(league_id=self.league.pk, key=key).select_related("merged_into")
        players = sorted(found, key=lambda player: player.merged_into is not None)
        return players[0].person if players else None

    def _make(self, name: str, key: str) -> Player:
        if _ID.fullmatch(name) and self.league.players.filter(pk=name).exists():
            raise BadNames(f"{name} is a player's id. Give their name here.")
        self.new.append(Player(league=self.league, name=tidy(name), key=key))
        return self.new[-1]
