"""The bots in one file."""

import os
import re
import shutil
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from rps.errors import UsageError
from rps.games.kind import Kind
from rps.handins.siblings import LARGEST_SOURCE, fingerprint, parts_of, text_of
from rps.host.faults import BotFailed, Fault
from rps.runner.bots import Bot, BrokenBot, HostedBot, ProgramBot
from rps.runner.launch import python_running
from rps.runner.process import HostProcess

RUNNERS = {".java": ("Java", "java"), ".js": ("JavaScript", "node")}
BYTE_ORDER_MARKS = (BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE)
MAY_ASK = re.compile("input|getpass|stdin|Human")


class Found(NamedTuple):
    """Bots, and a note on each thing that was passed over."""

    bots: list[Bot]
    notes: list[str]


class Examiner(NamedTuple):
    """Looks into files, in processes of their own, on a bot's clock."""

    kind: Kind
    seconds: float | None

    def examine(self, path: Path, name: str, imported: bool = False,
                only: str | None = None) -> Found:
        """Find the bots in `path`, or just the class `only`.

        A file that has none gives one broken bot that says why.
        """
        try:
            if path.stat().st_size > LARGEST_SOURCE:
                raise OSError(0, f"it is over {LARGEST_SOURCE >> 20} MiB")
            files = parts_of(path)
            version = fingerprint(files)
            if path.suffix.lower() in RUNNERS:
                return Found([_in_its_language(path, name, version)], [])
            survey = self._survey(path, name, imported)
        except OSError as error:
            fault = Fault("unreadable", path.name, str(error.strerror))
            return Found([broken(name, path, fault)], [])
        except BotFailed as failure:
            return Found([broken(name, path, failure.fault)], [])
        whole_path = os.path.abspath(path)
        file = HostedBot(name=name, who=whole_path, path=whole_path,
                         version=version, adapter=survey["format"], entry="")
        if only is None:
            may_ask = any(MAY_ASK.search(text_of(each)) for each in files)
            return self._enter(file, survey, may_ask)
        classes = [*survey["bots"], *survey.get("bases", [])]
        if only not in classes:
            raise UsageError(f"{path} has no bot called {only}. It has: "
                             f"{', '.join(filter(None, classes)) or 'none'}")
        return Found([_one_bot(file, only, is_named=True)], [])

    def _survey(self, path: Path, name: str, imported: bool) -> Any:
        job = {"game": self.kind.name, "path": os.path.abspath(path),
               "imported": imported}
        with closing(HostProcess(name, job, None, self.seconds)) as process:
            return process.survey()

    def _enter(self, file: HostedBot, survey: Any, may_ask: bool) -> Found:
        """Enter every bot in a survey that needs no person."""
        passed_over = dict.fromkeys(survey.get("bases", []), "a base class")
        several = len(survey["bots"]) + len(passed_over) > 1
        bots: list[Bot] = []
        reason = Fault("no bot", "", f"it needs {self.kind.bot_needs}")
        for entry in survey["bots"]:
            bot = _one_bot(file, entry, is_named=several)
            fault = (self._first_move(bot)
                     if may_ask and survey["format"] == "class" else None)
            if fault and (fault.kind == "input" or entry in survey["asking"]):
                passed_over[entry] = "a human player"
                reason = fault._replace(kind="no bot", cause=f"{entry} asks "
                                        "for input(), so it needs a person")
            else:
                bots.append(bot.broken_by(fault) if fault else bot)
        skipped = ", ".join(f"{entry} ({why})"
                            for entry, why in passed_over.items())
        notes = [f"{file.name}: passed over {skipped}"] if skipped else []
        return Found(bots or [file.broken_by(reason)], notes)

    def _first_move(self, bot: Bot) -> Fault | None:
        try:
            with bot.running(self.kind, None, self.seconds) as new_player:
                new_player(0).move(self.kind.first_position)
        except BotFailed as failure:
            return failure.fault
        return None


def broken(name: str, path: Path, fault: Fault) -> BrokenBot:
    """Stand in for a file or a folder that has no bot."""
    whole_path = os.path.abspath(path)
    return BrokenBot(name=name, who=whole_path, path=whole_path, fault=fault)


def installed(bot: ProgramBot) -> Bot:
    """Find a bot's program, or break the bot if that is missing."""
    word, *arguments = bot.command
    if program := shutil.which(word):
        return replace(bot, command=(os.path.abspath(program), *arguments))
    return bot.broken_by(Fault(
        "missing program", "",
        f"{word} is not installed, not on the PATH, or not executable"))


def _one_bot(file: HostedBot, entry: str, is_named: bool) -> HostedBot:
    shown = f"class {entry}" if file.adapter == "class" else file.adapter
    suffix = f":{entry}" if is_named else ""
    return replace(file, name=file.name + suffix, who=file.who + suffix,
                   format=shown, entry=entry)


def _in_its_language(path: Path, name: str, version: str) -> Bot:
    language, program = RUNNERS[path.suffix.lower()]
    whole_path = os.path.abspath(path)
    command = [program, whole_path]
    if (language == "Java" and shutil.which(program)
            and path.read_bytes().startswith(BYTE_ORDER_MARKS)):
        command = python_running("rps.host.java", *command)
    return installed(ProgramBot(
        name=name, who=whole_path, path=whole_path, format=language,
        version=version, command=tuple(command)))
