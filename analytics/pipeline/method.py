"""A digest of how statistics are counted. A league that was counted otherwise starts afresh by itself."""

from hashlib import sha256

from analytics.facts.tally import KAP_FIELDS, KINDS
from analytics.ratings.ladder import GUESSES
from games.engine.chances.model import WEIGHTS

REVISION = 8  # raise it when the meaning or storage of a counter or chance changes, and no name or weight does

_layout = [(name, kind.fields, kind.splits) for name, kind in KINDS.items()]
METHOD = sha256(repr((REVISION, _layout, KAP_FIELDS, GUESSES, WEIGHTS)).encode()).hexdigest()[:16]
