"""The files and folders that some WHOs name, from their names alone."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from glob import glob
from pathlib import Path
from typing import NamedTuple

from rps.bots import folders
from rps.catalogue import game_with_key
from rps.classroom.submissions.entry import is_work


class Named(NamedTuple):
    """A file or a folder, as the user has named it."""

    path: Path
    wanted: str = ""  # the one bot to take from it
    left_out: frozenset[Path] = frozenset()  # the entries that a * has missed
    is_starred: bool = False  # True if the user named all its submissions

    @property
    def whole(self) -> Path:
        return Path(os.path.abspath(self.path))

    @property
    def is_the_current_folder(self) -> bool:
        return self.path.resolve() == Path.cwd().resolve()


def paths_of(who: str, game: str) -> list[Named]:
    """List the files and folders that a WHO names, if it names any."""
    if who in game_with_key(game).players or who.startswith("cmd:") or (
            who.partition(":")[0] == "roshambo"):
        return []
    text = os.path.expanduser(who)
    if os.path.isfile(text) or os.path.isdir(text):
        return [Named(Path(text))]
    file, _, wanted = text.rpartition(":")
    if os.path.isfile(file):
        return [Named(Path(file), wanted)]
    # Windows' shells leave * and ? to the program, and [ is a plain letter.
    return [Named(Path(path))
            for path in sorted(glob(text.replace("[", "[[]")))
            if os.path.isfile(path) or os.path.isdir(path)]


def named_paths(whos: Iterable[object], game: str) -> list[Named]:
    """List each path that some WHOs name, once."""
    paths: dict[tuple[Path, str], Named] = {}
    for who in whos:
        if isinstance(who, (str, os.PathLike)):
            for named in paths_of(os.fspath(who), game):
                paths.setdefault((named.whole, named.wanted), named)
    return list(paths.values())


def starred_folders(paths: Iterable[Named]) -> list[Named]:
    """List the folders whose submissions are all among `paths`.

    That is what a shell makes of folder/* or folder/*.py.
    """
    by_folder = defaultdict(list)
    for named in paths:
        by_folder[named.whole.parent].append(named)
    return [starred for folder, group in by_folder.items()
            if (starred := _as_starred(folder, group))]


def folder_meant(paths: Sequence[Named]) -> Named | None:
    """Return the one folder that all of these paths stand for, if any.

    The current folder never is one: it is where people keep their own bots.
    """
    starred = starred_folders(paths)
    is_one_folder = len({named.whole.parent for named in paths}) == 1
    if starred and is_one_folder and not starred[0].is_the_current_folder:
        return starred[0]
    return None


def _as_starred(folder: Path, group: list[Named]) -> Named | None:
    paths = {named.whole for named in group}
    if len(paths) < 2 or any(named.wanted for named in group):
        return None
    work = set(filter(is_work, folders.visible_in(folder)))
    if not work & paths:
        return None
    # folder/*.py misses the subfolders and the other endings, but folder/*
    # misses nothing.
    left_out = frozenset(work - paths)
    endings = {path.suffix for path in paths}
    if left_out and any(path.is_dir() for path in paths) or any(
            path.is_file() and path.suffix in endings for path in left_out):
        return None
    typed = group[0].path.parent
    is_as_typed = os.path.abspath(typed) == str(folder)
    return Named(typed if is_as_typed else folder, "", left_out, True)
