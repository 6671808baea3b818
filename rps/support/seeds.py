"""Deriving one seed from another."""

from hashlib import sha256
from secrets import randbits


def derive_seed(seed: int | None, *purpose: object) -> int:
    """Return a 31-bit seed that gives away no other."""
    if seed is None:
        return randbits(31)
    digest = sha256(ascii((seed, *purpose)).encode()).digest()
    return int.from_bytes(digest[:4], "big") >> 1
