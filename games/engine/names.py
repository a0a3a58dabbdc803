"""Names match whatever their letter case, spacing or Unicode form."""

import unicodedata


def tidy(name: str) -> str:
    """The spelling that is stored and shown."""
    printable = "".join(" " if unicodedata.category(char) == "Cc" else char for char in name)
    return " ".join(unicodedata.normalize("NFC", printable).split())


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", tidy(name)).casefold()).replace(" ", "")
