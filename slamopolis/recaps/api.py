from datetime import date
from itertools import islice
from typing import Annotated

from django.http import HttpResponse
from msgspec import Meta, Struct

from games.api.endpoints import Endpoint, operation
from slamopolis.recaps import days
from slamopolis.recaps.picture import picture_response, recap_picture
from slamopolis.recaps.recap import find_recap, recap_to_share
from slamopolis.recaps.shapes import Recap
from slamopolis.recaps.text import text_of
from slamopolis.recaps.views import recap_url


class RecapDaysAsked(Struct):
    before: date | None = None
    limit: Annotated[int, Meta(ge=1, le=100)] = 20


class RecapDays(Struct):
    """With `more`, ask again for those `before` the last of these."""

    days: list[date]
    more: bool


class RecapText(Struct):
    text: str


class Recaps(Endpoint):
    @operation(query=RecapDaysAsked, answer=RecapDays, name="recaps_list")
    def get(self, query: RecapDaysAsked) -> RecapDays:
        """The days that have a recap, the latest first: those on which a game was finished, by the league's clock."""
        found = list(islice(days.days_before(self.league, query.before or date.max), query.limit + 1))
        return RecapDays(found[: query.limit], len(found) > query.limit)


class OneRecap(Endpoint):
    @operation(answer=Recap, name="recap")
    def get(self, day: date) -> Recap:
        """A day's results, moves in the table, highlights and personal bests, as they stand after any rulings."""
        return find_recap(self.league, day)


class Text(Endpoint):
    @operation(answer=RecapText, name="recap_text")
    def get(self, day: date) -> RecapText:
        """The recap as text for a chat, with the names that a visitor sees."""
        return RecapText(text_of(recap_to_share(self.league, day), recap_url(self.request._request, self.league, day)))


class Picture(Endpoint):
    @operation(files=["image/png"], name="recap_picture")
    def get(self, day: date) -> HttpResponse:
        """The recap as a picture of 1200 by 630, with the names that a visitor sees."""
        return picture_response(recap_picture(recap_to_share(self.league, day)))
