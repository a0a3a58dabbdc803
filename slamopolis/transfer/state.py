"""What all the readers of one import share: its players, the league's games and what is still to be written."""

from collections.abc import Callable
from functools import cache, cached_property
from uuid import UUID

from games.common.outbox import one_at_a_time
from games.leagues.models import League, Player
from games.leagues.names import name_key, tidy
from games.leagues.roster import Roster
from games.store.service.batch import Batch
from games.store.service.callers import Caller
from games.store.service.drafts import Draft
from slamopolis.transfer.existing_games import Duplicates, ExistingGames
from slamopolis.transfer.report import ImportReport


class ImportRoster(Roster):
    """The league's players, read at once so that no name costs a query, and those whom the import adds."""

    def __init__(self, league: League) -> None:
        super().__init__(league)
        self.by_id = {player.id: player for player in Player.objects.filter(league=league)}
        self._by_key: dict[str, Player] = {}
        for player in sorted(self.by_id.values(), key=lambda player: player.merged_into_id is not None):
            if player.merged_into_id:
                player.merged_into = self.by_id[player.merged_into_id]
            self._by_key.setdefault(player.key, player.person)
        self.before = [player for player in self.by_id.values() if not player.erased]
        self.met: set[UUID] = set()
        self._key_of = cache(name_key)

    @cached_property
    def elsewhere(self) -> set[UUID]:
        return set(Player.objects.exclude(league=self.league).values_list("id", flat=True))

    def find(self, name: str) -> Player | None:
        return self._by_key.get(self._key_of(name))

    def person(self, id: UUID) -> Player:
        return self.by_id[id].person

    def player(self, name: str) -> Player:
        player = super().player(name)
        self.met.add(player.id)
        return player

    def join(
        self,
        id: UUID,
        name: str | None,
        email: str = "",
        into: Player | None = None,
        erased: bool = False,
        short_name: str = "",
    ) -> None:
        """Takes in a player whom logs cite by id. Where the league has that name, they become an alias of it."""
        if id not in self.by_id:
            name = tidy(name or "")
            if not name or (erased and not into and self.find(name)):
                name, erased = f"Erased player {id.hex[:8]}", True
            player = Player(id=id, league=self.league, name=name, key=name_key(name), email=email, erased=erased)
            player.short_name = "" if erased else tidy(short_name)
            player.merged_into = into or self.find(name)
            self._add(player)
        self.met.add(self.person(id).id)

    def _stored(self, key: str) -> Player | None:
        return self._by_key.get(key)

    def _make(self, name: str, key: str) -> Player:
        return self._add(Player(league=self.league, name=tidy(name), key=key))

    def _add(self, player: Player) -> Player:
        self.new.append(player)
        self.by_id[player.id] = player
        self._by_key.setdefault(player.key, player.person)
        return player


class ImportState:
    def __init__(self, league: League, caller: Caller, report: ImportReport, only_checking: bool, id: UUID) -> None:
        self.id = id
        self.league, self.caller, self.report, self.only_checking = league, caller, report, only_checking
        self.people = ImportRoster(league)
        self.batch, self.existing = Batch(self.people), ExistingGames(league, self.people.person)
        self.duplicates = Duplicates(self.existing)  # of records
        self.addressed: list[Player] = []  # those who are given an e-mail address
        # Whatever is not a game or a new player is written by these, in the transaction that publishes the games.
        self.final_writes: list[Callable[[], object]] = []

    @property
    def writing(self) -> bool:
        """After a problem, the rest is only checked."""
        return not self.only_checking and not self.report.problem_count

    def add(self, draft: Draft, play: str | None = None) -> None:
        self.report.games.new += 1
        draft.game.import_id = self.id
        self.existing.add(draft, play)
        if self.writing:
            with one_at_a_time:
                self.batch.add(draft)

    def publish(self) -> None:
        def write_the_rest() -> None:
            for step in self.final_writes:
                step()

        with one_at_a_time:
            self.batch.publish(write_the_rest)
