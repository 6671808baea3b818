"""Decide whether a folder holds one bot's project or a class of students.

A project has one bot, and every other source file is connected to that bot by
imports. Two students' bots normally have no such connection, so their folder
is recognised as a class without running any code.
"""

from collections import defaultdict
from pathlib import Path

from rps.bots.folders import NODE_MODULES, has_class_folders, is_python
from rps.bots.python_host.discovery import Context
from rps.classroom.submissions.class_folder import (
    SubmissionBuilder,
    with_files,
)
from rps.classroom.submissions.entry import ClassList, Entry
from rps.classroom.submissions.examine import Examiner
from rps.classroom.submissions.imports import SyntaxTrees

# A Java or JavaScript bot either prints "ready" or has a makeMove method.
SIGNS_OF_A_BOT = {"ready", "makeMove"}
NODE_FILES = {NODE_MODULES, "package.json"}


def as_a_project(listing: ClassList, examiner: Examiner) -> ClassList:
    """If the folder is one bot's project, list it as a single submission.

    Otherwise return the listing unchanged.
    """
    # A damaged file could be a second student's bot, so a folder that has one
    # is never treated as a single project.
    if listing.platform or has_class_folders(listing.folder) or (
            listing.workspace.damaged):
        return listing
    trees = SyntaxTrees(file for entry in listing.entries
                        for file in entry.sources)
    uses = _uses(listing.entries, trees)
    code = [entry for entry in listing.entries if not entry.has_only_lab_files
            and not all(map(trees.is_test_or_packaging, entry.sources))]
    likely = [entry for entry in code if any(
        trees.may_be_a_bot(file) if is_python(file)
        else SIGNS_OF_A_BOT & trees.names_used(file)
        for file in entry.sources)] or code
    built_on = {name for entry in likely for name in uses[entry.name]}
    heads = [entry for entry in likely if entry.name not in built_on]
    if len(heads) > 1 or not likely:
        return listing
    head = (heads or likely)[0]
    parts = _connected_to(head.name, uses)
    if any(entry.name not in parts for entry in code) or any(
            _has_a_bot(entry, listing, trees, examiner)
            for entry in code if entry is not head):
        return listing
    project = head._replace(origin=listing.folder, path=listing.folder,
                            name=str(Path(head.name).parent))
    # Find the entries that have no source code, and that the bot never
    # mentions. Each may belong to another student, who handed in no bot.
    others = [entry for entry in listing.entries
              if entry.name not in parts and not entry.sources]
    [project] = with_files([project], listing.workspace, examiner.options)
    # If other students may be present, give the bot only the files that its
    # code mentions.
    if others:
        names = NODE_FILES.union(*(
            {entry.origin.name, entry.origin.stem}.union(
                *map(trees.names_used, entry.sources))
            for entry in listing.entries if entry not in others))
        project = project._replace(files=tuple(
            file for file in project.files if names.issuperset(
                file.relative_to(project.path).parts[:1])))
    return listing._replace(notes=[], entries=[project, *others])


def _uses(entries: list[Entry], trees: SyntaxTrees) -> dict[str, set[str]]:
    """Map each entry's name to the names of the entries that it uses.

    An entry uses another if its code imports or mentions that other entry.
    """
    by_file_name = defaultdict(set)
    for entry in entries:
        for word in (entry.origin.name, entry.origin.stem):
            by_file_name[word].add(entry.name)
    return {entry.name: {name for file in entry.sources
                         for word in trees.names_used(file)
                         for name in by_file_name.get(word, ())} - {entry.name}
            for entry in entries}


def _connected_to(head: str, uses: dict[str, set[str]]) -> set[str]:
    """Return the names that are connected to `head`, even indirectly.

    `uses` maps the name of each file or folder to the names that it imports or
    mentions. Two names are connected if either one uses the other.
    """
    connected: set[str] = set()
    more = {head}
    while more:
        connected |= more
        more = {each for name, used in uses.items()
                if name in connected or used & connected
                for each in (name, *used)} - connected
    return connected


def _has_a_bot(entry: Entry, listing: ClassList, trees: SyntaxTrees,
               examiner: Examiner) -> bool:
    """Return True if `entry`, which looked like helper code, contains a bot.

    `entry` could be another student's work, so it is run without the files of
    the other submissions.
    """
    builder = SubmissionBuilder(listing, examiner.options)
    built_on = tuple(trees.classes_built_on(
        file for each in listing.entries for file in each.sources))
    return any(examiner.holds_a_bot(
        file, builder.submission(entry, file), trees,
        Context("", True, built_on, is_a_submission=True))
        for file in entry.sources)
