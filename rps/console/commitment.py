"""Committing to a move by its hash, for --sealed and for a friend's game."""

import hashlib
import secrets

NONCE_BYTES = 16  # too many to try, so the hash hides which move it is


def new_nonce() -> str:
    return secrets.token_hex(NONCE_BYTES)


def seal(*words: object) -> str:
    """Hash some words, of which the last two are a move and a nonce."""
    return hashlib.sha256(" ".join(map(str, words)).encode()).hexdigest()
