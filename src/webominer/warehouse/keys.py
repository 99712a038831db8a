"""Short, stable keys for long values."""

from hashlib import blake2b


def key(text: str) -> int:
    """64 bits that fit a BIGINT. Stored keys are compared with new ones, so this never changes."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


CATALOGUE = key("catalogue")
"""The listing of a shop's catalogue files."""


def key_or_none(text: str | None) -> int | None:
    return key(text) if text else None


def key_of_listing(address: str) -> int:
    """Never that of a product's page at the same address."""
    return key(f"listing {address}")


def digest(body: bytes) -> str:
    return blake2b(body, digest_size=16).hexdigest()
