"""From WHO, as it is typed, or from a class, to bots."""

import os
import sys
from collections.abc import Collection, Iterable
from contextlib import closing
from difflib import get_close_matches
from glob import glob
from pathlib import Path

from rps.catalogue import GAMES
from rps.classroom.bots.bot import (
    Bot,
    BuiltInBot,
    ClassBot,
    HostedBot,
    Student,
)
from rps.classroom.bots.options import RunOptions, near_path
from rps.classroom.bots.sandbox import why_no_sandbox
from rps.classroom.games import BotGame
from rps.classroom.submissions.class_folder import ClassFolder
from rps.classroom.submissions.downloads import open_download
from rps.classroom.submissions.examine import Examiner, Found
from rps.classroom.submissions.single_file import find_command, find_in_file
from rps.console.prompt import is_human
from rps.support.errors import UsageError, UserError, require
from rps.support.text import brief, one_line

NO_PEOPLE = ("human needs a person at the keyboard: only programs can take "
             "part here")


def paths_of(who: str, game: str) -> list[str]:
    """List the files and folders that a WHO names, if it names any."""
    if who in GAMES[game].players or who.startswith("cmd:") or (
            who.partition(":")[0] == "roshambo"):
        return []
    text = os.path.expanduser(who)
    for path in (text, text.rpartition(":")[0]):  # as in FILE:name
        if os.path.isfile(path) or path == text and os.path.isdir(path):
            return [path]
    # Windows' shells leave * and ? to the program, and [ is a plain letter.
    return [path for path in sorted(glob(text.replace("[", "[[]")))
            if os.path.isfile(path) or os.path.isdir(path)]


def is_folder_or_zip(path: str) -> bool:
    return os.path.isdir(path) or path.lower().endswith(".zip")


def use_sandbox(whos: Iterable[object], game: str,
                wanted: bool | None) -> bool:
    """Decide on the sandbox. Unless it is `wanted` or not, a class gets it."""
    whos = list(whos)
    named = [os.fspath(who) for who in whos
             if isinstance(who, (str, os.PathLike))]
    if wanted and len(named) < len(whos):
        raise UsageError("a class plays in this process, so it cannot be "
                         "sandboxed: give its file")
    paths = [path for who in named for path in paths_of(who, game)]
    if not (any(map(is_folder_or_zip, paths)) if wanted is None else wanted):
        return False
    if not (why := why_no_sandbox()):
        return True
    problem = f"The bots cannot be sandboxed here: {why}."
    if not wanted and sys.stdin.isatty() and sys.stderr.isatty():
        print(f"{problem}\nRun them anyway, with the same access to files as "
              "you? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() in ("y", "yes"):
            return False
        problem = "No bot was run."
    raise UserError(f"{problem}\nTo run them with the same access to files as "
                    "you, use --no-sandbox.")


def find(who: str, options: RunOptions,
         rivals: Collection[Path] = ()) -> Found:
    """Return the bots that one WHO stands for. `rivals` are all the WHOs."""
    game_type = options.game_type
    if who == "human":
        raise UsageError(NO_PEOPLE)
    if who in game_type.players:
        return Found([BuiltInBot(name=who, player=who)], [])
    if who.partition(":")[0] == "roshambo":
        return Found(_roshambo(who, game_type), [])
    with closing(Examiner(options)) as examiner:
        if who.startswith("cmd:"):
            return Found([find_command(who, examiner, rivals)], [])
        paths = paths_of(who, options.game)
        if not paths:
            raise _unknown(who, game_type)
        file, _, name = os.path.expanduser(who).rpartition(":")
        return Found.joined([
            _find_in_class(path, examiner) if is_folder_or_zip(path) else
            find_in_file(Path(path), name if path == file else "", examiner,
                         rivals) for path in paths])


def _find_in_class(path: str, examiner: Examiner) -> Found:
    download = open_download(Path(path), examiner.options)
    found = ClassFolder(download, examiner).find()
    if not found.bots:
        raise UserError("\n".join([f"{path} holds no bots",
                                   *map(str, found.notes[:10])]))
    return found


def find_one(who: str, options: RunOptions) -> Bot:
    """Return the bot that WHO stands for, or list them if it is several."""
    bots = find(who, options).bots
    if len(bots) > 1 and bots[0].submission and bots[0].submission.keeps_alive:
        raise UsageError(f"{who} has {len(bots)} bots, and a game needs one. "
                         "Name its file, or try: rps tournament")
    if len(bots) > 1:
        choices = "".join(f"\n  {one_line(near_path(bot.who or bot.name))}"
                          for bot in bots)
        raise UsageError(f"{who} has {len(bots)} bots. Choose one:{choices}")
    return bots[0]


def _unknown(who: str, game_type: BotGame) -> UsageError:
    players = f"The built-in players are: {', '.join(game_type.players)}"
    for game in GAMES.values():
        if who in game.players:
            return UsageError(f"{who} plays the other game, {game.title}, and "
                              f"does not apply to {game_type.title}.\n"
                              f"{players}")
    near = get_close_matches(who[:20].lower(), game_type.players, 1,
                             cutoff=0.7)
    if os.path.isfile(f"{who}.py"):
        near = [f"{who}.py"]
    hint = f" Did you mean {near[0]}?" if near else ""
    return UsageError(f"{brief(who, 200)} is not a built-in player, and there "
                      f"is no such file or folder.{hint}\n{players}")


def _roshambo(who: str, game_type: BotGame) -> list[Bot]:
    if not game_type.has_three_moves:
        raise UsageError("the roshambo bots play only Rock Paper Scissors, "
                         f"and do not apply to {game_type.title}")
    if sys.platform == "win32":
        raise UserError("open_spiel has no roshambo bots on Windows. Use "
                        "Linux, as in WSL.")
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


def find_python_class(who: object) -> Found:
    """Return the one bot that a class stands for."""
    if not isinstance(who, type):
        raise UsageError(
            f"{brief(who)} cannot enter: every match needs a fresh player, so "
            "give a class (without the brackets), a name or a path")
    if is_human(who):
        raise UsageError(NO_PEOPLE)
    return Found([ClassBot(name=who.__name__, player_class=who,
                           student=Student(who.__name__))], [])
