"""Statements about a log's head, signed with Ed25519."""

from hashlib import sha256
from typing import Annotated, TypeVar
from uuid import UUID

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Meta, Struct, structs

from games.engine.log.errors import VerificationFailed

Hex32 = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
Hex64 = Annotated[str, Meta(pattern="^[0-9a-f]{128}$", max_length=128)]


class Signed(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="format"):
    """`format` is signed too, so that one kind of statement cannot pass for another."""

    game: UUID
    entries: Annotated[int, Meta(ge=1)]
    head: Hex32
    key: Hex32 = ""
    signature: Hex64 = ""

    @property
    def signer(self) -> str:
        return fingerprint_of(bytes.fromhex(self.key))

    @property
    def message(self) -> bytes:
        """Every field but the signature, as compact JSON with sorted keys, so that a file's layout does not matter."""
        fields = msgspec.to_builtins(self)
        del fields["signature"]
        return msgspec.json.encode(fields, order="sorted")

    def check_signature(self) -> None:
        try:
            key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(self.key))
            key.verify(bytes.fromhex(self.signature), self.message)
        except (InvalidSignature, ValueError):
            raise VerificationFailed("its signature is not valid") from None


S = TypeVar("S", bound=Signed)


def sign(statement: S, key: Ed25519PrivateKey) -> S:
    keyed = structs.replace(statement, key=key.public_key().public_bytes_raw().hex())
    return structs.replace(keyed, signature=key.sign(keyed.message).hex())


def fingerprint_of(public_key: bytes) -> str:
    return sha256(public_key).hexdigest()[:32]
