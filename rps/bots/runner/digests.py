"""Short hashes of files and installed software, for detecting changes."""

import os
import subprocess
import sys
from collections.abc import Iterable
from functools import cache, lru_cache
from glob import glob
from hashlib import sha256
from pathlib import Path

from rps.bots.folders import PACKAGE, stamp_of, walk
from rps.bots.python_host.file_access import LIBRARIES

# The files and folders of rps that can change how a match goes.
PART_OF_PLAY = (
    "__init__.py", "adaptive", "catalogue.py", "game.py", "match.py", "nim",
    "players.py", "rules.py", "rules_file/stored.py", "seats.py", "solver.py",
    "spock.py", "stats/binomial.py", "strategies.py", "summary.py",
    "support/seeds.py", "support/text.py", "bots/runner",
    "bots/faults.py", "bots/folders.py", "bots/games",
    "bots/limits.py", "classroom/play/bot_match.py", "bots/python_host")


def digest(*facts: object) -> str:
    return sha256(ascii(facts).encode()).hexdigest()[:16]


def digests(paths: Iterable[str | Path]) -> list[str]:
    """Return a hash of each file's contents, with "" for unreadable files."""
    return [_digest_file(str(path), stamp_of(str(path))) for path in paths]


@cache
def rps_version() -> str:
    """Return a hash of the parts of rps that can affect a match."""
    return digest(digests(file for part in PART_OF_PLAY
                          for file in walk(Path(PACKAGE, part))))


def installation_of(program: str = "") -> str:
    """Return a hash of Python's version and packages, and of `program`."""
    packages = [file for folder in LIBRARIES
                for pattern in ("*.*", "*/__init__.py")
                for file in glob(os.path.join(folder, pattern))]
    version_output = b""
    # Run java or node to get its version. Checking its file is not enough: the
    # file may be a version manager's wrapper, which an upgrade leaves
    # unchanged.
    if Path(program).stem in ("java", "node"):
        version_output = subprocess.run(
            [program, "--version"], capture_output=True, check=False).stdout
        packages += os.getenv("CLASSPATH", "").split(os.pathsep)
    stamps = {file: stamp_of(file)[:2] for file in [program, *packages]}
    return digest(sys.version, version_output, sorted(stamps.items()))


@lru_cache(100_000)
def _digest_file(path: str, stamp: object) -> str:
    """Return a hash of a file, or "" if the file cannot be read.

    `stamp` (the file's size and timestamps) is used only as part of the cache
    key, so that an edited file is hashed again.
    """
    hashed = sha256()
    try:
        with open(path, "rb") as stream:
            while block := stream.read(2**20):
                hashed.update(block)
    except OSError:
        return ""
    return hashed.hexdigest()
