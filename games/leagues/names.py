"""Names match whatever their letter case, spacing or Unicode form."""

import hashlib
import unicodedata

MAX_NAME = 200


def tidy(name: str) -> str:
    """The spelling that is stored and shown."""
    printable = "".join(" " if unicodedata.category(char) == "Cc" else char for char in name)
    return " ".join(unicodedata.normalize("NFC", printable).split())


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", tidy(name)).casefold()).replace(" ", "")


def name_key(name: str) -> str:
    """Equal for two spellings of one name. A digest, since folding can make a name many times longer."""
    return hashlib.sha256(folded(name).encode()).hexdigest()[:32]
