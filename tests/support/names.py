"""Games whose players have a surname that is easy to search an answer for."""

import msgspec

from games.engine.rules.record import read_record

SURNAME = "Quillfeather"


def with_surnames(record, given=("Ada", "Bo", "Cy", "Di")):
    """The record's own ids for its players hold the surname too."""
    text = msgspec.json.encode(record).decode()
    for player, name in zip(record.players, given, strict=False):
        text = text.replace(f'"{player.id}"', f'"{name}-{SURNAME}"'.lower())
        text = text.replace(f'"name":"{player.name}"', f'"name":"{name} {SURNAME}"', 1)
    return read_record(text.encode())
