"""Secrets that are shown once and stored only as a digest: API tokens and links."""

import hashlib
from secrets import token_urlsafe


def new_secret() -> str:
    return token_urlsafe(24)


def digest_of(secret: str) -> str:
    # 192 random bits cannot be guessed, so a fast hash is enough.
    return hashlib.sha256(secret.encode()).hexdigest()
