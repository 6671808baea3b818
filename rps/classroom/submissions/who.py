"""From WHO, as it is typed, or from a class, to bots."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from difflib import get_close_matches
from functools import cache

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
from rps.classroom.folders import SHARED, is_folder_or_zip
from rps.classroom.games import BotGame
from rps.classroom.submissions.class_folder import examine_class, list_class
from rps.classroom.submissions.entry import ClassList
from rps.classroom.submissions.examine import Examiner, Found, Note
from rps.classroom.submissions.late_work import joined
from rps.classroom.submissions.named_paths import (
    Named,
    as_large_as_a_class,
    likeliest_class_first,
    named_paths,
    paths_of,
)
from rps.classroom.submissions.project import as_a_project, has_several_bots
from rps.classroom.submissions.single_file import find_command, find_in_file
from rps.classroom.submissions.workspace import Unopened, is_a_temporary_copy
from rps.console.prompt import is_human
from rps.support.errors import UsageError, UserError, require
from rps.support.text import brief, one_line

Who = str | os.PathLike[str] | type

NO_PEOPLE = ("human needs a person at the keyboard: only programs can take "
             "part here")
STARRED = "read as one class, since all of its submissions were named"


def use_sandbox(sides: Iterable[Sequence[object]], game: str,
                wanted: bool | None) -> bool:
    """Decide on the sandbox. Unless it is `wanted` or not, a class gets it."""
    sides = list(sides)
    if wanted and not all(isinstance(who, (str, os.PathLike))
                          for whos in sides for who in whos):
        raise UsageError("a Python class plays in this process, so it cannot "
                         "be sandboxed: give its file")
    has_a_class = any(is_folder_or_zip(named.path) for whos in sides
                      for named in named_paths(whos, game))
    if not (has_a_class if wanted is None else wanted):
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


class Finder:
    """Finds bots. No file of `everybody` is given to a bot that lies by it."""

    def __init__(self, everybody: Sequence[Who], options: RunOptions) -> None:
        self._options, self._examiner = options, Examiner(options)
        self._rivals = [named.whole for who in everybody
                        for named in named_paths([who], options.game)]
        # So that a zip's bots are the same ones, wherever it is named.
        self._list_folder = cache(self._list)
        self._the_class = cache(self._list_the_class)

    def close(self) -> None:
        self._examiner.close()

    def find(self, whos: Sequence[Who]) -> Found:
        """Return the bots of some WHOs, of which one may be a class."""
        game, examiner = self._options.game, self._examiner
        texts = [os.fspath(who) for who in whos
                 if isinstance(who, (str, os.PathLike))]
        commands = [who for who in texts if who.startswith("cmd:")]
        found = [find_python_class(who) for who in whos
                 if not isinstance(who, (str, os.PathLike))]
        found += [_find_by_name(who, self._options.game_type) for who in texts
                  if who not in commands and not paths_of(who, game)]
        paths = named_paths(whos, game)
        if listed := self._the_class(*paths):
            found.append(self._examine(listed))
        else:
            found += map(self._find_alone, paths)
        return Found.joined([*found, Found([
            find_command(who, examiner, self._rivals, listed)
            for who in commands], [])])

    def _list_the_class(self, *paths: Named) -> ClassList | None:
        """List the class, if there is one, with all the other paths in it."""
        for named in likeliest_class_first(paths):
            listed = self._list_or_refuse(named)
            if listed.is_a_class:
                listed = joined(listed, [each for each in paths
                                         if each != named], self._examiner)
                for each in paths:
                    if each.is_starred:
                        self._refuse_a_class_within(each, listed)
                return listed
        return None

    def _find_alone(self, named: Named) -> Found:
        if is_folder_or_zip(named.path):
            return self._examine(self._list_or_refuse(named))
        return find_in_file(named.path, named.wanted, self._examiner,
                            self._rivals)

    def _list(self, named: Named) -> ClassList:
        listed = list_class(named.path, self._options, named.left_out)
        if named.is_starred:
            listed.notes.append(Note(str(named.path), STARRED))
        return as_a_project(listed, self._examiner)

    def _refuse_a_class_within(self, starred: Named,
                               listed: ClassList) -> None:
        """Refuse what might be hw/*, or else hw/class with hw/late.

        If a class were taken for one student, its bots would see each other.
        """
        if (starred.whole / SHARED).exists():
            return
        entries = {entry.origin: entry for entry in listed.entries
                   if entry.origin.parent == starred.whole}
        uploads = {upload.path for upload in listed.uploads}
        for path in as_large_as_a_class(entries):
            with suppress(Unopened):  # which will be its student's fault
                if not (entries[path].is_late or path in uploads) and (
                        has_several_bots(list_class(path, self._options),
                                         self._examiner)):
                    raise UsageError(
                        f"{starred.path / path.name} could be a class, or one "
                        f"student of {starred.path}.\nIf it is a class, run "
                        f"rps from within {starred.path}. If it is a student, "
                        f"name just {starred.path}.")

    def _list_or_refuse(self, named: Named) -> ClassList:
        try:
            return self._list_folder(named)
        except Unopened as why:
            raise UserError(f"{named.path} {why}") from None

    def _examine(self, listed: ClassList) -> Found:
        found = examine_class(listed, self._examiner)
        if not found.bots:
            raise UserError("\n".join([f"{listed.path} holds no bots",
                                       *map(str, found.notes[:10])]))
        return found


def find(who: str, options: RunOptions) -> Found:
    """Return the bots that one WHO stands for."""
    with closing(Finder([who], options)) as finder:
        return finder.find([who])


def find_one(who: str, options: RunOptions) -> Bot:
    """Return the bot that WHO stands for, or list them if it is several."""
    bots = find(who, options).bots
    if len(bots) == 1:
        return bots[0]
    if any(is_a_temporary_copy(bot.path) for bot in bots):
        raise UsageError(f"{who} has {len(bots)} bots, and a game needs one. "
                         "Name its file, or try: rps tournament")
    choices = "".join(f"\n  {one_line(near_path(bot.who or bot.name))}"
                      for bot in bots)
    raise UsageError(f"{who} has {len(bots)} bots. Choose one:{choices}")


def _find_by_name(who: str, game_type: BotGame) -> Found:
    if who == "human":
        raise UsageError(NO_PEOPLE)
    if who in game_type.players:
        return Found([BuiltInBot(name=who, player=who)], [])
    if who.partition(":")[0] == "roshambo":
        return Found(_roshambo(who, game_type), [])
    raise _unknown(who, game_type)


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
    if not game_type.has_classic_rules:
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
