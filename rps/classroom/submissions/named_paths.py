"""Work out which files and folders a user has named, without running them."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from glob import glob
from pathlib import Path
from typing import NamedTuple

from rps.bots import folders
from rps.catalogue import game_with_key
from rps.classroom.submissions.entry import looks_like_submission


class NamedPath(NamedTuple):
    """A file or folder that the user named."""

    path: Path
    wanted: str = ""  # the bot that was chosen with FILE:NAME, if any
    # The submissions that a wildcard such as folder/*.py did not match.
    left_out: frozenset[Path] = frozenset()
    is_wildcard: bool = False  # True if named by a wildcard, as in folder/*

    @property
    def absolute(self) -> Path:
        return Path(os.path.abspath(self.path))

    @property
    def is_the_current_folder(self) -> bool:
        return self.path.resolve() == Path.cwd().resolve()


def paths_of(who: str, game: str) -> list[NamedPath]:
    """Return the files and folders that one command-line argument names.

    The list is empty for a built-in player, a cmd: command, an OpenSpiel bot
    (roshambo:NAME) or a path that does not exist.
    """
    if who in game_with_key(game).players or who.startswith("cmd:") or (
            who.partition(":")[0] == "roshambo"):
        return []
    text = os.path.expanduser(who)
    if os.path.isfile(text) or os.path.isdir(text):
        return [NamedPath(Path(text))]
    file, _, wanted = text.rpartition(":")
    if os.path.isfile(file):
        return [NamedPath(Path(file), wanted)]
    # Windows shells do not expand * and ?, so expand them here. A [ is escaped
    # so that it matches literally.
    return [NamedPath(Path(path))
            for path in sorted(glob(text.replace("[", "[[]")))
            if os.path.isfile(path) or os.path.isdir(path)]


def named_paths(whos: Iterable[object], game: str) -> list[NamedPath]:
    """Return each path found in `whos`, without duplicates."""
    paths: dict[tuple[Path, str], NamedPath] = {}
    for who in whos:
        if isinstance(who, (str, os.PathLike)):
            for named in paths_of(os.fspath(who), game):
                paths.setdefault((named.absolute, named.wanted), named)
    return list(paths.values())


def wildcard_folders(paths: Iterable[NamedPath]) -> list[NamedPath]:
    """Return each folder that the user seems to have given with a wildcard.

    The shell has already expanded folder/* or folder/*.py, so check whether
    `paths` includes every submission that such a wildcard would match.
    """
    by_folder = defaultdict(list)
    for named in paths:
        by_folder[named.absolute.parent].append(named)
    return [wildcard for folder, group in by_folder.items()
            if (wildcard := _as_wildcard(folder, group))]


def implied_folder(paths: Sequence[NamedPath]) -> NamedPath | None:
    """Return the folder if `paths` came from a wildcard such as folder/*.

    Otherwise return None. The current folder is never returned, because people
    keep their own bots there.
    """
    wildcard = wildcard_folders(paths)
    is_one_folder = len({named.absolute.parent for named in paths}) == 1
    if wildcard and is_one_folder and not wildcard[0].is_the_current_folder:
        return wildcard[0]
    return None


def _as_wildcard(folder: Path, group: list[NamedPath]) -> NamedPath | None:
    """Return `folder` if `group` looks like folder/* or folder/*.py.

    Otherwise return None.
    """
    paths = {named.absolute for named in group}
    if len(paths) < 2 or any(named.wanted for named in group):
        return None
    submissions = set(filter(looks_like_submission,
                             folders.visible_in(folder)))
    if not submissions & paths:
        return None
    # folder/* matches every submission, and folder/*.py leaves out only
    # subfolders and other types of file. If anything else is missing from
    # `group`, the user must have typed each path.
    left_out = frozenset(submissions - paths)
    extensions = {path.suffix for path in paths}
    if left_out and any(path.is_dir() for path in paths) or any(
            path.is_file() and path.suffix in extensions for path in left_out):
        return None
    typed = group[0].path.parent
    is_as_typed = os.path.abspath(typed) == str(folder)
    return NamedPath(typed if is_as_typed else folder, "", left_out, True)
