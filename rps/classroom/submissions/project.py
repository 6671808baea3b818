"""Telling a folder that is one bot's project from a class.

A project has one bot, and all its other source is tied to that bot by imports.
So a folder with two students' bots is a class before any code runs.
"""

from collections import defaultdict
from pathlib import Path

from rps.bots.folders import NODES, has_class_folders, is_python
from rps.bots.python_host.discovery import Context
from rps.classroom.submissions.class_folder import Handouts, with_files
from rps.classroom.submissions.entry import ClassList, Entry
from rps.classroom.submissions.examine import Examiner
from rps.classroom.submissions.imports import SyntaxTrees

# A bot in another language says the first of these, or has the second.
SIGNS_OF_A_BOT = {"ready", "makeMove"}
FOR_NODE = {NODES, "package.json"}


def as_a_project(listed: ClassList, examiner: Examiner) -> ClassList:
    """If a folder is one bot's, make it one entry."""
    if listed.platform or has_class_folders(listed.folder) or (
            listed.workspace.damaged):  # that file may be a classmate's bot
        return listed
    trees = SyntaxTrees(file for entry in listed.entries
                        for file in entry.sources)
    uses = _uses(listed.entries, trees)
    code = [entry for entry in listed.entries if not entry.is_of_the_lab
            and not all(map(trees.is_scaffolding, entry.sources))]
    likely = [entry for entry in code if any(
        trees.may_be_a_bot(file) if is_python(file)
        else SIGNS_OF_A_BOT & trees.names_used(file)
        for file in entry.sources)] or code
    built_on = {name for entry in likely for name in uses[entry.name]}
    heads = [entry for entry in likely if entry.name not in built_on]
    if len(heads) > 1 or not likely:
        return listed
    head = (heads or likely)[0]
    parts = _tied_to(head.name, uses)
    if any(entry.name not in parts for entry in code) or any(
            _has_a_bot(entry, listed, trees, examiner)
            for entry in code if entry is not head):
        return listed
    whole = head._replace(origin=listed.folder, path=listed.folder,
                          name=str(Path(head.name).parent))
    # A folder with no source, that the bot never names, may yet be a student.
    others = [entry for entry in listed.entries
              if entry.name not in parts and not entry.sources]
    [whole] = with_files([whole], listed.workspace, examiner.options)
    if others:  # so what it does not name is not its own
        names = FOR_NODE.union(*(
            {entry.origin.name, entry.origin.stem}.union(
                *map(trees.names_used, entry.sources))
            for entry in listed.entries if entry not in others))
        whole = whole._replace(files=tuple(
            file for file in whole.files if names.issuperset(
                file.relative_to(whole.path).parts[:1])))
    return listed._replace(notes=[], entries=[whole, *others])


def _uses(entries: list[Entry], trees: SyntaxTrees) -> dict[str, set[str]]:
    """Name the other entries that each one imports, or has in quotes."""
    called = defaultdict(set)
    for entry in entries:
        for word in (entry.origin.name, entry.origin.stem):
            called[word].add(entry.name)
    return {entry.name: {name for file in entry.sources
                         for word in trees.names_used(file)
                         for name in called.get(word, ())} - {entry.name}
            for entry in entries}


def _tied_to(head: str, uses: dict[str, set[str]]) -> set[str]:
    """Name what the bot uses, and what uses that, at any remove."""
    tied: set[str] = set()
    more = {head}
    while more:
        tied |= more
        more = {each for name, used in uses.items()
                if name in tied or used & tied for each in (name, *used)
                } - tied
    return tied


def _has_a_bot(entry: Entry, listed: ClassList, trees: SyntaxTrees,
               examiner: Examiner) -> bool:
    """Run what seems a helper, by itself, lest it be a classmate's bot."""
    handouts = Handouts(listed, examiner.options)
    built_on = tuple(trees.classes_built_on(
        file for each in listed.entries for file in each.sources))
    return any(examiner.holds_a_bot(
        file, handouts.submission(entry, file), trees,
        Context("", True, built_on, is_a_submission=True))
        for file in entry.sources)
