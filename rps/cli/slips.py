"""What a word that a game does not take was probably meant to be."""

import os
from difflib import get_close_matches

from rps.advice import rps_command
from rps.cli import COMMANDS
from rps.games import KINDS


def what_was_meant(strays: list[str], command: str) -> str:
    """Return a line of advice on the first of `strays`, or nothing."""
    words = [word for stray in strays for word in stray.split("=", 1)]
    word = words[-1] if words[0] == "--game" else words[0]
    is_a_player = any(word in each.players for each in KINDS.values())
    if is_a_player or os.path.isfile(word):
        meant = [*command.split()[1:], "--opponent", word]
    elif word.startswith("-"):
        return ""
    else:
        meant = get_close_matches(word[:20], [*COMMANDS, *KINDS], 1, 0.7)
    return f"\nDid you mean: {rps_command(*meant)}" if meant else ""
