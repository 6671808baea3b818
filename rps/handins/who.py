"""From WHO, as it is typed, to bots."""

import os
import shlex
from dataclasses import replace
from pathlib import Path

from rps.console.text import brief, one_line
from rps.errors import Refusal, UsageError, require
from rps.games import KINDS
from rps.games.kind import Kind
from rps.handins.files import Examiner, Found, installed
from rps.handins.folders import ClassFolder, entrant_name
from rps.handins.students import is_source
from rps.host.survey import Context
from rps.runner.bots import Bot, BuiltInBot, HostedBot, ProgramBot, Student
from rps.runner.handin import HandIn
from rps.runner.terms import Terms

NO_PEOPLE = ("human needs a person at the keyboard: only programs can take "
             "part here")


def find(who: str, terms: Terms) -> Found:
    """Return the bots that one WHO stands for: at least one."""
    kind = terms.kind
    if who == "human":
        raise UsageError(NO_PEOPLE)
    if kind.means_built_in(who):
        return Found([built_in(who)], [])
    if who.startswith("cmd:"):
        return Found([_command(who)], [])
    if who.partition(":")[0] == "roshambo":
        return Found(_roshambo(who, kind), [])
    text = os.path.expanduser(who)
    if os.path.isdir(text):
        found = ClassFolder(Path(text), Examiner(terms)).find()
        if not found.bots:
            raise Refusal("\n".join([f"the folder {who} holds no bots",
                                     *map(str, found.notes[:10])]))
        return found
    file, _, wanted = text.rpartition(":")
    if os.path.isfile(text):
        file, wanted = text, ""
    elif not os.path.isfile(file):
        raise _unknown(who, kind)
    path = Path(file)
    if not is_source(path):
        raise UsageError(f"{file} is not a .py, .java or .js file. To run "
                         "another kind of program, write cmd:COMMAND")
    name = entrant_name(Path(path.name))
    found = Examiner(terms).examine(path, name, _by_itself([file]),
                                    Context(wanted))
    return found._replace(bots=[replace(bot, student=Student(name))
                                for bot in found.bots])


def built_in(name: str) -> Bot:
    return BuiltInBot(name=name, player=name)


def find_one(who: str, terms: Terms) -> Bot:
    """Return the bot that WHO stands for, or list them if it is several."""
    bots = find(who, terms).bots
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
    paths = [word for word in words[1:] if _is_a_path(word)]
    if os.path.dirname(words[0]) and not paths:  # the program is the bot
        paths = words[:1]
    # It runs in a copy of its own folder, where relative paths would be lost.
    command = [os.path.abspath(word) if word in paths else word
               for word in words]
    return installed(ProgramBot(
        name=who, format="line protocol", command=tuple(command),
        student=Student(who),
        hand_in=_by_itself(paths, words[0]) if paths else None))


def _by_itself(paths: list[str], *more: str) -> HandIn:
    """Describe a bot that is not one of a class. It lives at paths[0]."""
    own = tuple(map(os.path.abspath, [*paths, *more]))
    folder = own[0] if os.path.isdir(own[0]) else os.path.dirname(own[0])
    return HandIn(folder, own, folder)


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
    return [HostedBot(name=f"roshambo:{name}", adapter="roshambo",
                      entry=name) for name in names]
