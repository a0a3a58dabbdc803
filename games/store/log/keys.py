"""The installation's signing key. Of a replaced key only the fingerprint is kept."""

from datetime import UTC, datetime
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.conf import settings

from games.common.keyfiles import read_or_make
from games.engine.log.signing import fingerprint_of

_KEY = "signing"
_REPLACED = "replaced-"


class ListedKey(NamedTuple):
    fingerprint: str
    replaced_at: datetime | None


def signing_key() -> Ed25519PrivateKey:
    """Read each time, so that every process takes up a new key at once."""
    seed = read_or_make(settings.KEYS_DIR / _KEY, lambda: Ed25519PrivateKey.generate().private_bytes_raw())
    return Ed25519PrivateKey.from_private_bytes(seed)


def fingerprint() -> str:
    return fingerprint_of(signing_key().public_key().public_bytes_raw())


def replace_key() -> str:
    """Lists the old key before it is destroyed, so that a crash between the two loses nothing."""
    read_or_make(settings.KEYS_DIR / f"{_REPLACED}{fingerprint()}", lambda: datetime.now(UTC).isoformat().encode())
    (settings.KEYS_DIR / _KEY).unlink(missing_ok=True)
    return fingerprint()


def listed_keys() -> list[ListedKey]:
    """The key in use, then those that it replaced, latest first."""
    current = fingerprint()
    replaced = sorted(
        (datetime.fromisoformat(path.read_text("ascii")), path.name.removeprefix(_REPLACED))
        for path in settings.KEYS_DIR.glob(f"{_REPLACED}*")
    )
    return [ListedKey(current, None), *(ListedKey(old, at) for at, old in reversed(replaced) if old != current)]
