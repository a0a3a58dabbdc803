"""The values that the API and the export share."""

from typing import Annotated, Literal

from msgspec import Meta

from games.catalogue.models import MAX_STATEMENT, MAX_TUBE
from games.leagues.names import MAX_NAME

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Search = Annotated[str, Meta(max_length=MAX_NAME)]
KapKind = Literal["character", "action"]
Words = Annotated[str, Meta(max_length=MAX_STATEMENT)]
Count = Annotated[int, Meta(ge=1, le=MAX_TUBE)]
