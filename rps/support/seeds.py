"""Deriving one random seed from another."""

from hashlib import sha256
from secrets import randbits


def derive_seed(seed: int | None, *purpose: object) -> int:
    """Hash `seed` and `purpose` into a new 31-bit seed.

    `purpose` is any values that tell one use of `seed` from another, such as
    a player's number. The result does not reveal `seed`, or the result for any
    other purpose. If `seed` is None, the result is random.
    """
    if seed is None:
        return randbits(31)
    digest = sha256(ascii((seed, *purpose)).encode()).digest()
    return int.from_bytes(digest[:4], "big") >> 1
