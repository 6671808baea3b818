"""Explaining why a bot could not find a file or a module."""

import os
import re
import subprocess
import sys
from functools import cache
from pathlib import PurePath

from rps.bots import faults
from rps.bots.faults import Fault
from rps.bots.limits import IN_THE_SANDBOX
from rps.bots.runner.launch import Job
from rps.support.text import folded

NOT_FOUND = re.compile("No such file|No module named|Cannot find module|ENOENT"
                       "|FileNotFound|NoSuchFile")
# Python and Node put the missing name in quotes, but Java and numpy do not.
IN_QUOTES = re.compile(r"""[ (](['"])(?P<name>.+?)\1""")
BARE = re.compile(r"(Exception|Error): (?P<name>.+?)( \(| not found|\. |$)")
MODULE_ENDINGS = ("", ".py", ".js", ".cjs", ".mjs", ".json")
USUAL_ADVICE = (IN_THE_SANDBOX, faults.SUBMIT_IT, faults.SUBMIT_A_PACKAGE,
                faults.NOT_INSTALLED)
WITHHELD = ("{} lies outside its submission, so it is not given that. If it "
            "is for every bot, the teacher can move it into shared/.")


def with_missing_file(fault: Fault, job: Job, is_sandboxed: bool) -> Fault:
    """Return `fault`, with advice added if it is about a missing file.

    The file may have a slightly different name from the one that the bot asked
    for, or may be outside the bot's submission.
    """
    sought = NOT_FOUND.search(fault.cause) and (IN_QUOTES.search(fault.cause)
                                                or BARE.search(fault.cause))
    if not sought:
        return fault
    asked = sought["name"]
    is_a_module = "module" in fault.cause[:sought.start()]
    steps = re.split(r"\." if "named" in fault.cause[:sought.start()]
                     else r"[/\\]+", asked)
    endings = MODULE_ENDINGS if is_a_module else ("",)
    advice = _similar_file_advice(asked, steps, endings, job) or next(
        (WITHHELD.format(name) for name in job.withheld
         if any(name in (steps[-1] + ending, steps[0]) for ending in endings)
         or name in steps[-2:] and steps[0] == os.pardir), "")
    if not advice:
        if is_sandboxed and fault.missing and _is_installed(steps[0]):
            return fault._replace(cause=fault.cause.replace(
                faults.NOT_INSTALLED, faults.UNSEEN))
        return fault
    cause = fault.cause
    for usual in USUAL_ADVICE:
        cause = cause.replace(f" {usual}", "")
    return fault._replace(cause=cause, missing=()).noting(advice)


@cache
def _is_installed(package: str) -> bool:
    """Return True if Python can find a package when no sandbox is used.

    The package is only looked up, so none of its code runs.
    """
    return subprocess.run(
        [sys.executable, "-c", ("import importlib.util as u, sys; del "
                                "sys.path[0]; exit(not u.find_spec("
                                "sys.argv[1]))"), package],
        check=False, capture_output=True).returncode == 0


def _similar_file_advice(asked: str, steps: list[str],
                         endings: tuple[str, ...], job: Job) -> str:
    """Return advice if the bot asked for one of its files by the wrong path.

    The path may have the wrong letter case, slashes or folder. For example,
    the bot asked for Data.txt, but its file is data.txt.
    """
    given = sorted((PurePath(os.path.relpath(name, job.folder))
                    for name in job.originals),
                   key=lambda path: len(path.parts))
    # For a path such as data/log.txt, look first for a name like "log.txt",
    # and then for one like "data". If the bot was trying to create log.txt,
    # the folder's name is the part that is wrong.
    for depth in range(len(steps), max(0, len(steps) - 2), -1):
        names = {folded(steps[depth - 1] + ending) for ending in endings}
        for path in given:
            if path.name not in ("", os.pardir) and folded(path.name) in names:
                how = _difference(asked, steps[:depth], path, endings,
                                  is_whole=depth == len(steps))
                if how:
                    return (f"It has {path.as_posix()}, but asks for that "
                            f"with {how}.")
    return ""


def _difference(asked: str, steps: list[str], path: PurePath,
                endings: tuple[str, ...], is_whole: bool) -> str:
    parts = path.parts
    if path.suffix and path.suffix in endings and (
            folded(steps[-1]) != folded(path.name)):
        parts = (*parts[:-1], path.stem)
    pairs = list(zip(reversed(steps), reversed(parts)))
    if len(steps) < len(parts) or ":" in steps[0] or any(
            folded(step) not in (folded(part), folded(path.stem))
            for step, part in pairs):
        return "another folder" if is_whole else ""
    differences = []
    if any(step != part for step, part in pairs):
        differences.append("other letter case")
    if "\\" in asked and os.sep == "/":
        differences.append("\\ in place of /")
    if not differences:
        return "another folder" if is_whole and len(steps) > len(parts) else ""
    return (f"{' and '.join(differences)}, which Windows allows and Linux "
            "does not")
