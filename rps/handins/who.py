"""From WHO, as it is typed, to bots."""

import os
import shlex
from pathlib import Path

from rps.console.text import brief, one_line
from rps.errors import Refusal, UsageError, require
from rps.games import KINDS
from rps.games.kind import Kind
from rps.handins.files import Examiner, Found, installed
from rps.handins.folders import entrant_name, find_in_folder
from rps.handins.siblings import fingerprint, is_readable, parts_of
from rps.handins.students import is_source
from rps.runner.bots import Bot, BuiltInBot, HostedBot, ProgramBot

NO_PEOPLE = ("human needs a person at the keyboard: only programs can take "
             "part here")


def find(who: str, kind: Kind, seconds: float | None) -> Found:
    """Return the bots that one WHO stands for: at least one."""
    if who == "human":
        raise UsageError(NO_PEOPLE)
    if who in kind.players:
        return Found([BuiltInBot(name=who, format="built-in", player=who)], [])
    if who.startswith("cmd:"):
        return Found([_command(who)], [])
    if who.partition(":")[0] == "roshambo":
        return Found(_roshambo(who, kind), [])
    examiner = Examiner(kind, seconds)
    text = os.path.expanduser(who)
    if os.path.isdir(text):
        found = find_in_folder(Path(text), examiner)
        if not found.bots:
            raise Refusal("\n".join([f"the folder {who} holds no bots",
                                     *found.notes[:10]]))
        return found
    file, _, class_name = text.rpartition(":")
    if os.path.isfile(text):
        file, class_name = text, ""
    elif not os.path.isfile(file):
        raise _unknown(who, kind)
    if not is_source(Path(file)):
        raise UsageError(f"{file} is not a .py, .java or .js file. To run "
                         "another kind of program, write cmd:COMMAND")
    return examiner.examine(Path(file), entrant_name(Path(Path(file).name)),
                            only=class_name or None)


def find_one(who: str, kind: Kind, seconds: float | None) -> Bot:
    """Return the bot that WHO stands for, or list them if it is several."""
    bots = find(who, kind, seconds).bots
    if len(bots) > 1:
        choices = "".join(f"\n  {_shortened(bot.who or bot.name)}"
                          for bot in bots)
        raise UsageError(f"{who} has {len(bots)} bots. Choose one:{choices}")
    return bots[0]


def _shortened(who: str) -> str:
    is_near = Path(who).is_relative_to(Path.cwd())
    return one_line(os.path.relpath(who) if is_near else who)


def _unknown(who: str, kind: Kind) -> UsageError:
    hint = ""
    titles = [each.title for each in KINDS.values() if who in each.players]
    if os.path.isfile(f"{who}.py"):
        hint = f" Did you mean {who}.py?"
    elif titles:
        hint = (f" {who} plays the other game, {titles[0]}, and does not "
                "apply to this one.")
    return UsageError(
        f"{brief(who, 200)} is not a built-in player, and there is no such "
        f"file or folder.{hint}\nThe built-in players are: "
        f"{', '.join(kind.players)}")


def _command(who: str) -> Bot:
    try:
        words = shlex.split(who.removeprefix("cmd:"), posix=os.name != "nt")
    except ValueError as error:
        raise UsageError(f"cannot read {brief(who)}: {error}") from None
    if not words:
        raise UsageError("cmd: needs a command, as in 'cmd:./mybot --fast'")
    if os.name == "nt":
        words = [word.strip('"') for word in words]
    # The bot runs in an empty folder, where relative paths would be lost.
    words[1:] = [os.path.abspath(word) if _is_a_path(word) else word
                 for word in words[1:]]
    files = [file for word in words for file in _files_named_by(Path(word))]
    return installed(ProgramBot(name=who, format="line protocol",
                                version=fingerprint(files),
                                command=tuple(words)))


def _files_named_by(word: Path) -> list[Path]:
    """List the files whose change makes a command a changed bot."""
    if word.is_absolute() and os.path.isdir(word):  # Java's class path
        return sorted([*word.glob("*.class"), *word.glob("*/*.class")])
    if not is_readable(word):
        return []
    return parts_of(word) if is_source(word) else [word]


def _is_a_path(word: str) -> bool:
    return os.path.isfile(word) or os.path.isdir(word) and any(
        mark in word for mark in (".", "/", os.sep))


def _roshambo(who: str, kind: Kind) -> list[Bot]:
    if not kind.has_three_moves:
        raise UsageError("the roshambo bots play only Rock Paper Scissors, "
                         f"and do not apply to {kind.title}")
    require("roshambo", "pyspiel", extra="roshambo")
    import pyspiel

    names = sorted(pyspiel.roshambo_bot_names())
    if who != "roshambo":
        wanted = who.partition(":")[2]
        chosen = [name for name in names if name.lower() == wanted.lower()]
        if not chosen:
            raise UsageError(f"there is no roshambo bot {brief(wanted)}. "
                             f"They are: {', '.join(names)}")
        names = chosen
    return [HostedBot(name=f"roshambo:{name}", format="roshambo",
                      adapter="roshambo", entry=name) for name in names]
