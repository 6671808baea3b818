"""Committing to a move by showing its hash before revealing the move.

The --sealed option and network games use this to prove that a player did not
change their move after seeing the opponent's move.
"""

import hashlib
import secrets

# Each move is hashed together with a random string (a nonce) that is too long
# to guess. Otherwise, anyone could find the move by hashing each legal move.
NONCE_BYTES = 16


def new_nonce() -> str:
    return secrets.token_hex(NONCE_BYTES)


def seal(*words: object) -> str:
    """Return the hash of `words`, which should end with a move and a nonce."""
    return hashlib.sha256(" ".join(map(str, words)).encode()).hexdigest()
