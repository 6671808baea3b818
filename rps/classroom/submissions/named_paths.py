"""The files and folders that some WHOs name, from their names alone."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from glob import glob
from pathlib import Path
from typing import NamedTuple

from rps.catalogue import game_with_key
from rps.classroom import folders
from rps.classroom.submissions import platforms
from rps.classroom.submissions.entry import bare_name, is_work
from rps.classroom.submissions.workspace import names_in_zip
from rps.support.text import folded


class Named(NamedTuple):
    """A file or a folder, as the user has named it."""

    path: Path
    wanted: str = ""  # the one bot to take from it
    left_out: frozenset[Path] = frozenset()  # the entries that a * has missed
    is_starred: bool = False  # if it stands for all its submissions

    @property
    def whole(self) -> Path:
        return Path(os.path.abspath(self.path))


class Glance(NamedTuple):
    """What the names at the top of a folder or a zip tell."""

    students: set[str]  # folded
    is_a_download: bool
    has_shared: bool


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
    """List each path once, and a folder in place of all its submissions."""
    by_folder: dict[Path, dict[object, Named]] = defaultdict(dict)
    for who in whos:
        if isinstance(who, (str, os.PathLike)):
            for named in paths_of(os.fspath(who), game):
                by_folder[named.whole.parent].setdefault(
                    (named.whole, named.wanted), named)
    return [named for folder, group in by_folder.items()
            for named in _unstarred(folder, list(group.values()))]


def _unstarred(folder: Path, group: list[Named]) -> list[Named]:
    """Give `folder` for what a shell makes of folder/* or folder/*.py."""
    paths = {each.whole for each in group}
    if len(paths) < 2 or any(each.wanted for each in group) or (
            folder.resolve() == Path.cwd().resolve()
            and not _look_like_students(paths)):
        return group
    work = set(filter(is_work, folders.visible_in(folder)))
    endings = {path.suffix for path in paths}
    left_out = frozenset(work - paths)
    is_starred = work & paths and not any(
        any(map(Path.is_dir, paths))
        or path.suffix in endings and not path.is_dir() for path in left_out)
    if not is_starred or any(_is_the_class_of(paths - {path}, path)
                             for path in filter(folders.is_folder_or_zip,
                                                paths)):
        return group
    typed = group[0].path.parent
    is_as_typed = os.path.abspath(typed) == str(folder)
    return [Named(typed if is_as_typed else folder, "", left_out, True)]


def _look_like_students(paths: set[Path]) -> bool:
    """Tell * within a class from paths that were typed one by one."""
    names = [_glance(path).students for path in paths if path.is_dir()]
    uses = Counter(name for own in names for name in own)
    return any(path.name == folders.SHARED for path in paths) or (
        2 * max(uses.values(), default=0) > len(paths) > max(map(len, names)))


def _is_the_class_of(others: set[Path], path: Path) -> bool:
    """Tell a class, with late work beside it, from one student among many."""
    names, is_a_download, has_shared = _glance(path)
    are_its = [folded(bare_name(other)) in names for other in others]
    return all(are_its) or len(names) > 1 and (is_a_download or has_shared
                                               or any(are_its))


def as_large_as_a_class(paths: Collection[Path]) -> list[Path]:
    """Pick out of a class's entries those that could be the class themselves.

    The assignment's own file names, which recur, are no sign of that.
    """
    names = {path: _glance(path).students
             for path in filter(folders.is_folder_or_zip, paths)}
    uses = Counter(name for own in names.values() for name in own)
    return [path for path, own in names.items() if len(own) >= len(paths)
            and any(uses[name] == 1 for name in own)]


def likeliest_class_first(named: Iterable[Named]) -> list[Named]:
    """Order the folders and zips: any with shared/ first, late work last.

    The rest stay as they were named, but for any of half the size or less.
    """
    glances = {each: _glance(each.path) for each in named
               if folders.is_folder_or_zip(each.path)}
    most = max((len(each.students) for each in glances.values()), default=0)
    return sorted(glances, key=lambda each: (
        any(folded(bare_name(each.whole)) in glance.students
            for other, glance in glances.items() if other != each),
        not glances[each].has_shared, 2 * len(glances[each].students) <= most))


def _glance(path: Path) -> Glance:
    if path.is_dir():
        inside = folders.visible_in(platforms.top_of(path)[0])
        entries = list(filter(is_work, inside))
    else:
        entries = inside = [path / name for name in _top_names(
            name.parts for name in names_in_zip(path))]
    uploads = platforms.recognise(inside)[1]
    names = [each.student.name for each in uploads] or map(bare_name, entries)
    return Glance(set(map(folded, names)), bool(uploads),
                  any(each.name == folders.SHARED for each in inside))


def _top_names(members: Iterable[tuple[str, ...]]) -> set[str]:
    """Look past the folders that a zip has wrapped everything in."""
    paths = [parts for parts in members if parts]
    while len({parts[0] for parts in paths}) == 1 and (
            inner := [parts[1:] for parts in paths if parts[1:]]):
        paths = inner
    return {parts[0] for parts in paths}
