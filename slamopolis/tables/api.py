from datetime import date

from django.http import Http404, HttpResponseBase
from django.urls import path
from msgspec import Struct

from games.api.endpoints import Download, operation
from games.api.games import played_between
from games.common.downloads import streamed_csv
from slamopolis.tables.rows import TABLES, finished


class Days(Struct):
    since: date | None = None
    until: date | None = None


class TableDownload(Download):
    @operation(query=Days, files=["text/csv"], name="table_read")
    def get(self, table: str, query: Days) -> HttpResponseBase:
        """The finished games as a flat table: `games`, `players`, `seats`, `slams` or `confrontations`."""
        if not (wanted := TABLES.get(table)):
            raise Http404
        league = self.league
        played = finished(league, played_between(league.games.all(), league, query.since, query.until))
        return streamed_csv(f"{league.slug}-{table}", wanted.columns, wanted.rows(league, played))


urlpatterns = [path("api/v1/leagues/<slug:league>/tables/<slug:table>.csv", TableDownload.as_view(), name="api-table")]
