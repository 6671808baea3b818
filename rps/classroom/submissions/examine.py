"""Find the bots in one source file."""

import os
import shutil
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from rps.bots.faults import BotFailed, Fault
from rps.bots.folders import JAVASCRIPT
from rps.bots.python_host import syntax
from rps.bots.python_host.discovery import Context
from rps.bots.python_host.functions import Candidate
from rps.bots.python_host.notebook import files_of_notebook
from rps.bots.python_host.source import is_a_notebook, read_source
from rps.bots.runner.bot import Bot, HostedBot, ProgramBot, Submission
from rps.bots.runner.process import Runner
from rps.bots.runner.run_options import RunOptions, short_path
from rps.classroom.submissions import imports
from rps.classroom.submissions.imports import MAX_SOURCE_BYTES, SyntaxTrees
from rps.classroom.submissions.java import JavaExaminer
from rps.support.errors import UsageError
from rps.support.text import either


class Note(NamedTuple):
    """A remark for the user about a file, a folder or a bot."""

    name: str
    remark: str

    def __str__(self) -> str:
        return f"{self.name}: {self.remark}"


class SeparateNote(Note):
    """A note that is never merged with others that have the same remark."""


class Found(NamedTuple):
    """The bots that a search found, with notes on anything it skipped."""

    bots: list[Bot]
    notes: list[Note]
    is_borrowed: bool = False  # True if the bot is imported from another file
    is_a_folder: bool = False  # True if a folder or a zip was searched
    # Player classes that other bots inherit from. They can play, but they are
    # not entered in a tournament.
    bases: Sequence[Bot] = ()
    is_a_class: bool = False

    @staticmethod
    def joined(results: "Sequence[Found]") -> "Found":
        return Found([bot for each in results for bot in each.bots],
                     [note for each in results for note in each.notes],
                     is_a_folder=any(each.is_a_folder for each in results),
                     bases=[bot for each in results for bot in each.bases],
                     is_a_class=any(each.is_a_class for each in results))


class Examiner:
    """Finds a file's bots by loading the file in a separate process.

    The process has the same time limit as a bot.
    """

    def __init__(self, options: RunOptions) -> None:
        self.options = options._replace(debug=False, is_probe=True)
        self._adapter_files = (options.adapter,) if options.adapter else ()
        self._adapter = self._adapter_class() if options.adapter else ""
        self.java = JavaExaminer(self.options)

    def close(self) -> None:
        self.java.close()

    def examine(self, path: Path, name: str, submission: Submission,
                context: Context) -> Found:
        """Return a file's bots, or one broken bot that says what is wrong."""
        full_path = os.path.abspath(path)
        file = HostedBot(name=name, who=full_path, path=full_path,
                         submission=submission, also_reads=self._adapter_files)
        try:
            if path.stat().st_size > MAX_SOURCE_BYTES:
                raise OSError(0, f"it is over {MAX_SOURCE_BYTES >> 20} MiB")
            data = path.read_bytes()
            written = files_of_notebook(data) if is_a_notebook(path) else {}
            if path.suffix.lower() == ".java":
                bots = self.java.examine(file, submission, context.wanted)
                return Found(bots, [])
        except OSError as error:
            fault = Fault("unreadable", path.name, str(error.strerror))
            return Found([file.broken_by(fault)], [])
        except BotFailed as failure:
            return Found([file.broken_by(failure.fault)], [])
        if path.suffix.lower() in JAVASCRIPT:
            return Found([resolve_program(ProgramBot(
                name=name, who=full_path, path=full_path,
                submission=submission, format="JavaScript",
                command=("node", os.path.join(os.curdir, path.name))))], [])
        file = replace(file, made=tuple((name, text.encode(errors="replace"))
                                        for name, text in written.items()))
        return (self._in_written_files(file, written, context.wanted)
                or self._in_python(file, context))

    def _in_written_files(self, notebook: HostedBot, written: dict[str, str],
                          wanted: str) -> Found | None:
        """Find the bots in the .py files that a notebook's cells write.

        `written` maps each file's name to its text. Return None if those files
        hold no bots.
        """
        trees = {name: imports.parse(text) for name, text in written.items()
                 if name.endswith(".py")}
        if not trees:
            return None
        cells = imports.parse(read_source(notebook.path))
        parsed = list(filter(None, [cells, *trees.values()]))
        imported = {f"{name}.py" for tree in parsed
                    for name in syntax.modules_imported(tree)}
        built_on = tuple(name for tree in parsed
                         for name in syntax.classes_built_on(tree))
        bots: list[Bot] = []
        for name, tree in trees.items():
            suffix = f":{name}" if len(trees) > 1 else ""
            file = replace(notebook, script=name)
            if wanted and wanted != name:
                with suppress(UsageError):
                    return self._in_python(file, Context(wanted))
                continue
            found = self._in_python(file, Context("", name in imported,
                                                  built_on))
            bots += [bot if bot.name != file.name else replace(
                bot, name=bot.name + suffix, who=bot.who + suffix)
                for bot in found.bots if not (found.is_borrowed or bot.fault)
                or bot.fault and bot.fault.kind != "no bot"
                and imports.looks_like_a_bot(tree)]
        return Found(bots, []) if bots else None

    def _in_python(self, file: HostedBot, context: Context) -> Found:
        if self._adapter and not context.wanted:
            fitted = _candidate_bot(file,
                                    Candidate("--adapter", self._adapter))
            return Found([self.try_starting(fitted)], [])
        # Use one Runner for all the bots in this file, because each Runner's
        # sandbox is slow to start.
        with Runner(self.options) as runner:
            try:
                survey = _survey(file, context, runner)
            except BotFailed as failure:
                return Found([file.broken_by(failure.fault)], [])
            if not context.wanted:
                try:
                    return self._bots_from_survey(file, survey, runner)
                except (LookupError, TypeError, AttributeError):
                    # `survey` is malformed. It came from the process that ran
                    # the student's code, so that code must have altered it.
                    return Found([file.broken_by(self._no_bot_fault({}))], [])
        if not survey["bots"]:
            choices = ", ".join(survey.get("choices", [])) or "none"
            raise UsageError(f"{short_path(file.path)} has no bot called "
                             f"{context.wanted}. It has: {choices}")
        chosen = Candidate(*survey["bots"][0])
        return Found([_candidate_bot(file, chosen, True)], [])

    def holds_a_bot(self, path: Path, submission: Submission,
                    trees: SyntaxTrees, context: Context) -> bool:
        """Return True if the file at `path` has a bot, even a broken one.

        This is used on a file that another file imports or mentions, to see
        whether it is more than a helper.
        """
        bots = self.examine(path, path.name, submission, context).bots
        return any(is_a_bot(self.try_starting(bot), trees) for bot in bots)

    def try_starting(self, bot: Bot) -> Bot:
        """Return the bot, marked as broken if it fails to start."""
        with Runner(self.options) as runner:
            return self._try_bot(bot, runner, with_a_move=False)

    def _try_bot(self, bot: Bot, runner: Runner, with_a_move: bool) -> Bot:
        try:
            with bot.running(runner) as new_player:
                player = new_player(0)
                if with_a_move:
                    player.move(self.options.game_type.first_position)
        except BotFailed as failure:
            return bot.broken_by(self.java.explain_fault(bot, failure.fault))
        return bot

    def _adapter_class(self) -> str:
        """Return the name of the player class in the --adapter file."""
        path = self.options.adapter
        if not os.path.isfile(path):
            raise UsageError(f"there is no adapter {path}")
        file = HostedBot(name=f"the adapter {path}", path=path,
                         also_reads=self._adapter_files)
        with Runner(self.options) as runner:
            bots = _survey(file, Context(), runner)["bots"]
        classes = [entry for adapter, entry, *_ in bots if adapter == "class"]
        if len(classes) != 1:
            raise UsageError(
                f"{file.name} must have one class with move(), but it has "
                f"{' and '.join(classes) or 'none'}")
        return str(classes[0])

    def _bots_from_survey(self, file: HostedBot, survey: Any,
                          runner: Runner) -> Found:
        """Return a file's bots, skipping base classes and human players.

        `survey` is the child process's report of what the file defines.
        """
        candidates = [Candidate(*each) for each in survey["bots"]]
        passed_over = dict.fromkeys(survey.get("bases", []), "a base class")
        several = len(candidates) + len(passed_over) > 1
        bots, reason = [], self._no_bot_fault(survey)
        for candidate in candidates:
            bot: Bot = _candidate_bot(file, candidate, is_named=several)
            if survey.get("may_ask"):
                bot = self._try_bot(bot, runner, with_a_move=True)
            entry, fault = candidate.entry, bot.fault
            if fault and fault.kind == "input":
                passed_over[entry] = "a human player"
                reason = fault._replace(kind="no bot", cause=f"{entry} asks "
                                        "for input(), so it needs a person")
            else:
                bots.append(bot)
        skipped = ", ".join(f"{entry} ({why})"
                            for entry, why in passed_over.items())
        notes = [Note(file.name, f"passed over {skipped}")] if skipped else []
        return Found(bots or [file.broken_by(reason)], notes,
                     any(each.is_borrowed for each in candidates), bases=[
                         _candidate_bot(file, Candidate("class", entry), True)
                         for entry in survey.get("bases", [])])

    def _no_bot_fault(self, survey: Any) -> Fault:
        cause = f"it needs {self.options.game_type.bot_needs}"
        for board in survey.get("boards", []):
            cause += (f". {board}.move is handed a move and returns none, so "
                      "it is no player")
        if near_misses := survey.get("near_misses"):
            cause += (f". Is {either(near_misses)} meant to play? Give it "
                      "such a shape (rps new writes an example), or fit it as "
                      "it is with the --adapter of check and tournament")
        return Fault("no bot", "", cause)


def _survey(file: HostedBot, context: Context, runner: Runner) -> Any:
    """Load a file in a child process, and return a report of its bots."""
    with closing(file.start(runner, context=context)) as host:
        return host.enquire("survey")


def is_a_bot(bot: Bot, trees: SyntaxTrees) -> bool:
    """Return True unless `bot` turned out to be some other kind of program.

    A bot that is merely broken still counts as a bot.
    """
    return bot.fault is None or (bot.fault.kind != "no bot"
                                 and trees.may_be_a_bot(Path(bot.path)))


def resolve_program(bot: ProgramBot) -> Bot:
    """Return the bot with the full path of its program filled in.

    If the program is not installed, return a broken bot that says so.
    """
    word, *arguments = bot.command
    if program := shutil.which(word):
        return replace(bot, command=(os.path.abspath(program), *arguments))
    return bot.broken_by(Fault(
        "missing program", "",
        f"{word} is not installed, not on the PATH, or not executable"))


def _candidate_bot(file: HostedBot, candidate: Candidate,
                   is_named: bool = False) -> HostedBot:
    adapter, entry, warning, _ = candidate
    not_functions = {"class": f"class {entry}", "rpscontest": adapter,
                     "--adapter": f"adapter {entry}"}
    shown = not_functions.get(adapter, f"{adapter}, function {entry}")
    suffix = f":{entry}" if is_named else ""
    return replace(file, name=file.name + suffix, who=file.who + suffix,
                   format=shown, adapter=adapter, entry=entry,
                   warnings=(warning,) if warning else ())
