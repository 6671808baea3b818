"""The entrants in one file."""

import json
import os
import re
import shutil
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from rps.bots.entrant import Entrant, Found, broken, fingerprint
from rps.bots.faults import BotFailed, Fault
from rps.bots.launch import python_running
from rps.bots.process import BotProcess
from rps.bots.seating import seated
from rps.bots.siblings import LARGEST_SOURCE, parts_of, text_of
from rps.errors import UsageError
from rps.nim.rules import OPENING

RUNNERS = {".java": ("Java", "java"), ".js": ("JavaScript", "node")}
BYTE_ORDER_MARKS = (BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE)
MAY_ASK = re.compile("input|getpass|stdin|Human")
NO_BOT = {"rps": "it needs a class with move(), player(prev_play), a Kaggle "
                 "agent or an rpscontest script",
          "nim": "it needs a class with move(rows)"}


class Examiner(NamedTuple):
    """Looks into files, in processes of their own, on a bot's clock."""

    game: str
    seconds: float | None

    def examine(self, path: Path, name: str, imported: bool = False,
                only: str | None = None) -> Found:
        """Find the bots in `path`, or just the class `only`.

        A file that has none gives one broken entrant that says why.
        """
        try:
            if path.stat().st_size > LARGEST_SOURCE:
                raise OSError(0, f"it is over {LARGEST_SOURCE >> 20} MiB")
            files = parts_of(path)
            job = {"path": os.path.abspath(path), "game": self.game,
                   "imported": imported}
            entrant = Entrant(name, "hosted", job, version=fingerprint(files),
                              path=os.path.abspath(path))
            if path.suffix.lower() in RUNNERS:
                return Found([_run_by_its_language(entrant, path)], [])
            survey = self._survey(entrant)
            may_ask = any(MAY_ASK.search(text_of(file)) for file in files)
        except OSError as error:
            fault = Fault("unreadable", path.name, str(error.strerror))
            return Found([broken(name, path, fault)], [])
        except BotFailed as failure:
            return Found([entrant._replace(fault=failure.fault)], [])
        if only is None:
            return self._choose(entrant, survey, may_ask)
        classes = [*survey["bots"], *survey.get("bases", [])]
        if only not in classes:
            raise UsageError(f"{path} has no bot called {only}. It has: "
                             f"{', '.join(filter(None, classes)) or 'none'}")
        chosen = _one_bot(entrant, survey["format"], only)
        return Found([chosen._replace(name=f"{name}:{only}")], [])

    def _survey(self, file: Entrant) -> Any:
        with closing(BotProcess(file, None, self.seconds)) as process:
            return json.loads(process.ask(b"survey\n").partition(b" ")[2])

    def _choose(self, file: Entrant, survey: Any, may_ask: bool) -> Found:
        """Enter every bot in a survey that needs no person."""
        passed_over = dict.fromkeys(survey.get("bases", []), "a base class")
        bots, reason = {}, Fault("no bot", "", NO_BOT[self.game])
        for name in survey["bots"]:
            bot = _one_bot(file, survey["format"], name)
            fault = (self._first_move(bot)
                     if may_ask and survey["format"] == "class" else None)
            if fault and (fault.kind == "input" or name in survey["asking"]):
                passed_over[name] = "a human player"
                reason = fault._replace(kind="no bot", cause=f"{name} asks "
                                        "for input(), so it needs a person")
            else:
                bots[name] = bot._replace(fault=fault)
        several = len(bots) + len(passed_over) > 1
        entrants = [bot._replace(name=f"{file.name}:{name}") if several
                    else bot for name, bot in bots.items()]
        skipped = ", ".join(f"{name} ({why})"
                            for name, why in passed_over.items())
        return Found(entrants or [file._replace(fault=reason)],
                     [f"{file.name}: passed over {skipped}"] * bool(skipped))

    def _first_move(self, bot: Entrant) -> Fault | None:
        try:
            with seated(bot, self.game, None, self.seconds) as fresh:
                fresh(0).move(*[OPENING] * (self.game == "nim"))
        except BotFailed as failure:
            return failure.fault
        return None


def _one_bot(file: Entrant, format_: str, name: str) -> Entrant:
    shown = f"class {name}" if format_ == "class" else format_
    return file._replace(format=shown, target={
        "path": file.path, "format": format_, "name": name})


def _run_by_its_language(file: Entrant, path: Path) -> Entrant:
    language, runner = RUNNERS[path.suffix.lower()]
    entrant = as_command(file._replace(format=language), [runner, file.path])
    if runner == "java" and path.read_bytes().startswith(BYTE_ORDER_MARKS):
        return entrant._replace(
            target=python_running("rps.bots.inside.java", *entrant.target))
    return entrant


def as_command(entrant: Entrant, words: list[str]) -> Entrant:
    """Make an entrant run `words`, or break it if the program is missing."""
    program = shutil.which(words[0])
    if program is None:
        entrant = entrant._replace(fault=Fault(
            "missing program", "", f"{words[0]} is not installed, not on the "
            "PATH, or not executable"))
    return entrant._replace(runs="command", target=[
        os.path.abspath(program) if program else words[0], *words[1:]])
