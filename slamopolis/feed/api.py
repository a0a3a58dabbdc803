from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.urls import path
from msgspec import Meta, Struct

from games.access.lookup import sees_game, sees_live
from games.api.endpoints import Endpoint, operation
from games.api.games import GameListed, listed
from games.store.projector.reading import with_seats
from slamopolis.feed import reading
from slamopolis.feed.models import ChangeKind
from slamopolis.feed.reading import Change

LATEST = "latest"


class FeedQuery(Struct):
    after: Annotated[str, Meta(max_length=40)] = reading.START
    limit: Annotated[int, Meta(ge=1, le=200)] = 50


class FeedChange(Struct):
    """`id` is a game's or, where standings changed, a season's. `game` is as it stands now, if you may see it."""

    cursor: str
    kind: ChangeKind
    at: datetime
    id: UUID
    imported: bool
    game: GameListed | None


class FeedPage(Struct):
    """Send `cursor` as `after` next time: at once if there is `more`."""

    results: list[FeedChange]
    cursor: str
    more: bool


class Changes(Endpoint):
    @operation(query=FeedQuery, answer=FeedPage, name="changes_list")
    def get(self, query: FeedQuery) -> FeedPage:
        """The league's changes after a cursor, oldest first. `after=latest` gives only the cursor of the latest."""
        if query.after == LATEST:
            last = reading.latest(self.league)
            return FeedPage([], last.cursor if last else reading.START, more=False)
        found = reading.changes_after(self.league, reading.place_of(self.league, query.after), query.limit + 1)
        page = found[: query.limit]
        return FeedPage(self._shown(page), page[-1].cursor if page else query.after, len(found) > len(page))

    def _shown(self, changes: list[Change]) -> list[FeedChange]:
        if not sees_live(self.caller, self.league):
            changes = [each for each in changes if each.run.kind != ChangeKind.STARTED]
        games = {
            game.uuid: listed(game)
            for game in with_seats(reading.games_of(self.league, changes))
            if sees_game(self.caller, self.league, game.status)
        }
        return [
            FeedChange(
                each.cursor,
                ChangeKind(each.run.kind),
                each.run.at,
                each.subject,
                each.run.imported,
                games.get(each.subject),
            )
            for each in changes
        ]


urlpatterns = [path("api/v1/leagues/<slug:league>/changes/", Changes.as_view(), name="api-changes")]
