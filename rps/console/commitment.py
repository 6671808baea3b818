"""Committing to a move by showing its hash before revealing the move.

The --sealed option and network games use this to prove that a player did not
change their move after seeing the opponent's move.
"""

import hashlib
import secrets

# A random nonce is hashed with each move. It is too long to guess, so nobody
# can find the move by hashing every possibility.
NONCE_BYTES = 16


def new_nonce() -> str:
    return secrets.token_hex(NONCE_BYTES)


def seal(*words: object) -> str:
    """Return the hash of `words`, which should end with a move and a nonce."""
    return hashlib.sha256(" ".join(map(str, words)).encode()).hexdigest()
