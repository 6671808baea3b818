"""A bot that has been found: enough to start it anywhere, afresh."""

import os
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, NamedTuple

from rps.bots.faults import Fault


class Entrant(NamedTuple):
    """One bot. What `target` holds depends on how the bot runs.

    built-in   its name
    hosted     a dict for rps.bots.inside.host: Python files and roshambo
    command    a list of words to run
    class      a class of this very process, such as one typed in the REPL
    """

    name: str
    runs: Literal["built-in", "hosted", "command", "class"]
    target: Any
    format: str = ""  # as shown to people
    version: str = ""  # changes when the bot does
    fault: Fault | None = None  # if it is known to be broken already
    path: str = ""  # of its file or folder, if it has one
    born_as: str = ""  # its name, before a namesake made it longer

    @property
    def identity(self) -> str:
        """What seeds are derived from: no other entrant can change it."""
        return self.born_as or self.name


class Found(NamedTuple):
    """Entrants, and a note on each thing that was passed over."""

    entrants: list[Entrant]
    notes: list[str]


def broken(name: str, path: Path, fault: Fault) -> Entrant:
    """Return an entrant that is only there to be reported."""
    whole_path = os.path.abspath(path)
    return Entrant(name, "command", [whole_path], fault=fault, path=whole_path)


def fingerprint(files: Iterable[Path]) -> str:
    """Digest what the files hold, wherever they are."""
    digest = sha256()
    for file in files:
        with file.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()[:16]
