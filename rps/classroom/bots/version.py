"""A bot's files, and a version that changes whenever they do."""

import os
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache
from hashlib import sha256
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from rps.classroom.folders import PACKAGE, files_within, listing
from rps.classroom.python_host.observer import EVERYTHING, stamp_of

# With more than this to digest, a bot's stored results are never reused.
MOST_FILES, MOST_BYTES = 10_000, 2**30
# These parts of rps, and of its classroom, cannot change how a match goes.
NOT_PART_OF_PLAY = ("arcade", "cli", "console", "submissions", "play",
                    "results", "tournament.py")


class Submission(NamedTuple):
    """Where a bot's files are. Every path is absolute."""

    folder: str  # that the bot is in, and is given a copy of
    own: tuple[str, ...]  # files and folders that always count as the bot
    root: str  # the class's folder, or else `folder`
    others: frozenset[str] = frozenset()  # other entrants' names in `root`
    shared: tuple[str, ...] | None = None  # in a sandbox, all else it may read
    on_own_rps: frozenset[str] = frozenset()  # files that mean their rps.py
    keeps_alive: object = None  # the owner of a temporary folder

    @property
    def hidden(self) -> list[str]:
        """The names to leave out of the bot's copy of its folder."""
        mine = map(os.path.basename, self.own)
        return list(self.others.difference(mine)
                    if self.folder == self.root else ())

    def owns(self, path: str | os.PathLike[str]) -> bool:
        return any(map(Path(path).is_relative_to, self.own))

    @property
    def readable(self) -> list[str]:
        """All of the class's files that a sandbox may show to the bot."""
        rivals = {os.path.join(self.root, name) for name in self.others}
        return [*self.own, *(path for path in self.shared or ()
                             if path not in rivals)]

    def beyond(self, paths: Iterable[str]) -> list[str]:
        """Name those of `paths` that contents() would not digest unasked."""
        further = set(paths) - {self.folder}
        if further:
            further.difference_update(self._files(self.own))
        return sorted(map(self._name, further))

    def contents(self, read: Collection[str]) -> list[tuple[str, str]]:
        """Digest the bot's own files, and those that it has `read`.

        The list is empty if they are too many, or too large.
        """
        whole = self.readable
        if EVERYTHING in read and self.shared is None:
            whole += listing(self.root, self.others)
            whole += listing(self.folder, self.hidden)
        files = {*self._files(whole), *(
            os.path.normpath(os.path.join(self.root, name))
            for name in read if name != EVERYTHING)}
        sizes = [stamp[0] for stamp in map(stamp_of, files) if stamp]
        if len(files) > MOST_FILES or sum(sizes) > MOST_BYTES:
            return []
        return sorted((self._name(file), _digest_path(file)) for file in files)

    def _files(self, paths: Iterable[str]) -> Iterator[str]:
        files = chain.from_iterable(map(files_within, dict.fromkeys(paths)))
        return islice(files, 2 * MOST_FILES + 2)  # some may come twice

    def _name(self, path: str) -> str:
        """Shorten a path to what survives a move of the class's folder."""
        if path.startswith(self.root + os.sep):
            return path[len(self.root) + 1:]
        is_near = path.startswith(os.path.dirname(self.root))
        return os.path.relpath(path, self.root) if is_near else path


def digest(*facts: object) -> str:
    return sha256(ascii(facts).encode()).hexdigest()[:16]


@cache
def rps_version() -> str:
    """Digest the parts of rps that play: its players, rules and adapters."""
    parts = [*listing(PACKAGE, ["classroom", *NOT_PART_OF_PLAY]),
             *listing(os.path.join(PACKAGE, "classroom"), NOT_PART_OF_PLAY)]
    return digest(Submission(PACKAGE, tuple(parts), PACKAGE).contents(()))


def _digest_path(path: str) -> str:
    if not os.path.isfile(path):
        return "no file" if os.path.exists(path) else "absent"
    try:
        status = os.stat(path)
        return _digest_file(path, status.st_size, status.st_mtime_ns,
                            status.st_ctime_ns)
    except OSError:
        return "unreadable"


@lru_cache(MOST_FILES)
def _digest_file(path: str, *unchanged_while: int) -> str:
    hashed = sha256()
    with open(path, "rb") as stream:
        while block := stream.read(2**20):
            hashed.update(block)
    return hashed.hexdigest()


class Played(NamedTuple):
    """What a result belongs to. It holds while bot.version(read) does."""

    version: str = ""  # empty if the bot's files changed as it played
    read: tuple[str, ...] = ()  # beyond its own submission
