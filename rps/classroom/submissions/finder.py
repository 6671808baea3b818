"""Find the bots that a user gives by name, path, command or Python class."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from difflib import get_close_matches
from functools import cache

from rps.bots.folders import LATE, is_folder_or_zip, is_zip, late_folders
from rps.bots.games import BotGame
from rps.bots.runner.bot import (
    Bot,
    BuiltInBot,
    ClassBot,
    HostedBot,
    Student,
)
from rps.bots.runner.run_options import RunOptions, short_path
from rps.bots.runner.sandbox import why_no_sandbox
from rps.catalogue import GAMES
from rps.classroom.submissions.class_folder import examine_class, list_class
from rps.classroom.submissions.entry import ClassList, looks_like_submission
from rps.classroom.submissions.examine import Examiner, Found, Note
from rps.classroom.submissions.late_work import with_late_work
from rps.classroom.submissions.named_paths import (
    NamedPath,
    implied_folder,
    named_paths,
    paths_of,
    wildcard_folders,
)
from rps.classroom.submissions.project import as_a_project
from rps.classroom.submissions.refusals import (
    class_with_others_error,
    notes_on_separate_files,
    refuse_part_of_a_download,
    refuse_parts_of_a_class,
)
from rps.classroom.submissions.single_file import find_command, find_in_file
from rps.classroom.submissions.student_lookup import StudentLookup
from rps.classroom.submissions.unique_names import rename_clashing_entrants
from rps.classroom.submissions.workspace import CannotOpen, is_a_temporary_copy
from rps.console.prompt import is_human
from rps.support.errors import UsageError, UserError, require
from rps.support.text import brief, one_line

# Anything that names bots: a built-in player's name, a path, a cmd: command or
# a Python class. The command line's help calls this WHO.
Who = str | os.PathLike[str] | type

NO_HUMANS = ("human needs a person at the keyboard: only programs can take "
             "part here")
READ_AS_ONE_CLASS = ("read as one class, since all of its submissions were "
                     "named")


def use_sandbox(sides: Iterable[Sequence[object]], game: str,
                wanted: bool | None) -> bool:
    """Return True if the bots should run in the sandbox.

    - `sides` holds lists of arguments that name bots, such as one list for the
      entrants and one for their opponents.
    - `wanted` is the user's choice, or `None` if not given. By default,
      the sandbox is used if the arguments may include students' work.

    Raise UserError if the sandbox is needed but unavailable. A user who is at
    a terminal, and made no choice, is first offered a run with no sandbox.
    """
    sides = list(sides)
    if wanted and not all(isinstance(who, (str, os.PathLike))
                          for whos in sides for who in whos):
        raise UsageError("a Python class plays in this process, so it cannot "
                         "be sandboxed: give its file")
    has_a_class = any(_may_hold_students(named_paths(whos, game))
                      for whos in sides)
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


def _may_hold_students(paths: Sequence[NamedPath]) -> bool:
    """Return True if the user named a folder, a zip or a wildcard.

    A wildcard in the current folder, such as *.py, does not count.
    """
    return any(is_folder_or_zip(named.path) for named in paths) or any(
        not folder.is_the_current_folder for folder in wildcard_folders(paths))


class Finder:
    """Finds bots, and keeps each entrant's files away from the others.

    `everybody` lists all the entrants and opponents in the run.
    """

    def __init__(self, everybody: Sequence[Who], options: RunOptions) -> None:
        self._options, self._examiner = options, Examiner(options)
        self._entrant_paths = [
            named.absolute for named in named_paths(everybody, options.game)]
        # Cache each folder's or zip's list of submissions. A zip that is named
        # twice is then unpacked once, and gives the same bots both times.
        self._list_folder = cache(self._list)

    def close(self) -> None:
        self._examiner.close()

    def find(self, whos: Sequence[Who]) -> Found:
        """Return the bots that `whos` name.

        `whos` may name at most one class of students.
        """
        game, examiner = self._options.game, self._examiner
        texts = [os.fspath(who) for who in whos
                 if isinstance(who, (str, os.PathLike))]
        commands = [who for who in texts if who.startswith("cmd:")]
        found = [find_python_class(who) for who in whos
                 if not isinstance(who, (str, os.PathLike))]
        found += [_find_by_name(who, self._options.game_type) for who in texts
                  if who not in commands and not paths_of(who, game)]
        paths = named_paths(whos, game)
        if listing := self._named_class(paths):
            found.append(self._examine(listing))
        else:
            found += rename_clashing_entrants(
                paths, [*map(self._find_alone, paths)])
            found.append(Found([], notes_on_separate_files(paths)))
        return Found.joined([*found, Found([
            find_command(who, examiner, self._entrant_paths, listing)
            for who in commands], [])])

    def find_student(self, whos: Sequence[Who],
                     name: str) -> tuple[Found, set[Student]]:
        """Return one student's bots, and all the students in the class."""
        game = self._options.game
        for who in whos:
            if isinstance(who, str) and not paths_of(who, game):
                # Only paths are allowed here. `who` may be a mistyped path, so
                # let _find_by_name() raise its "no such file" error first.
                _find_by_name(who, self._options.game_type)
                raise UsageError("with --student, name only the class")
        listing = self._named_class(named_paths(whos, game))
        if listing is None:
            raise UsageError("--student needs a class: the folder or the zip "
                             "that has every student's work")
        student = StudentLookup(listing).find(name)
        return self._examine(listing, student), listing.students

    def refuse_parts_of_downloads(self, whos: Sequence[Who]) -> None:
        """Refuse a path to one student's work in, say, a Canvas download."""
        paths = named_paths(whos, self._options.game)
        if self._options.platform != "none" and not implied_folder(paths):
            for named in paths:
                refuse_part_of_a_download(named)

    def _named_class(self, paths: Sequence[NamedPath]) -> ClassList | None:
        """If `paths` refer to a class of students, list its submissions.

        Otherwise return None.
        """
        if len(paths) == 1:
            is_a_class = self._is_a_class(paths[0])
            return self._list_or_refuse(paths[0]) if is_a_class else None
        wildcard = implied_folder(paths)
        if not wildcard:
            refuse_parts_of_a_class(paths)
        for named in paths:
            # A wildcard such as folder/* also matches shared/ and late/. Skip
            # those two, so that they are not mistaken for a second class.
            is_exempt = wildcard and not looks_like_submission(named.absolute)
            if not is_exempt and self._is_a_class(named):
                raise class_with_others_error(named, paths)
        if wildcard:
            return self._list_or_refuse(wildcard)
        return None

    def _is_a_class(self, named: NamedPath) -> bool:
        # A zip that cannot be opened is reported later, by _list_or_refuse().
        with suppress(CannotOpen):
            return (is_folder_or_zip(named.path)
                    and self._list_folder(named).is_a_class)
        return False

    def _find_alone(self, named: NamedPath) -> Found:
        if is_folder_or_zip(named.path):
            return self._examine(self._list_or_refuse(named))
        return find_in_file(named.path, named.wanted, self._examiner,
                            self._entrant_paths)

    def _list(self, named: NamedPath) -> ClassList:
        listing = list_class(named.path, self._options, named.left_out)
        if named.left_out and late_folders(listing.folder):
            # Refuse, because a wildcard such as folder/*.py missed a student's
            # on-time work. If that student also has work in late/, only the
            # late work would be graded.
            raise UsageError(
                f"{named.path} has late work, but some of its submissions "
                f"were not named. Name the folder itself: {named.path}")
        if named.is_wildcard:
            listing.notes.append(Note(str(named.path), READ_AS_ONE_CLASS))
        self._refuse_a_class_as_one_student(listing)
        return with_late_work(as_a_project(listing, self._examiner),
                              self._options)

    def _refuse_a_class_as_one_student(self, listing: ClassList) -> None:
        """Refuse a layout in which a whole class would count as one student.

        That happens if late.zip holds many students, or if late/ is next to
        the class's folder rather than inside it.
        """
        is_beside = (len(listing.entries) == 1 and not listing.platform
                     and late_folders(listing.folder))
        for path in (entry.origin for entry in listing.entries):
            if is_zip(path) and path.stem.lower() == LATE:
                advice = f"Unpack it as {listing.path / LATE}"
            elif is_beside:
                advice = (f"Move {LATE} into the class's own folder, and name "
                          "that folder")
            else:
                continue
            if self._is_a_class(NamedPath(path)):
                raise UsageError(f"{listing.path / path.name} is a class, and "
                                 f"would count as one student. {advice}.")

    def _list_or_refuse(self, named: NamedPath) -> ClassList:
        try:
            return self._list_folder(named)
        except CannotOpen as why:
            raise UserError(f"{named.path} {why}") from None

    def _examine(self, listing: ClassList,
                 only: Student | None = None) -> Found:
        found = examine_class(listing, self._examiner, only)
        if not found.bots:
            raise UserError("\n".join([f"{listing.path} holds no bots",
                                       *map(str, found.notes[:10])]))
        return found._replace(is_a_class=listing.is_a_class)


def find(who: str, options: RunOptions) -> Found:
    """Return the bots that one name, path or command refers to."""
    with closing(Finder([who], options)) as finder:
        return finder.find([who])


def find_one(who: str, options: RunOptions) -> Bot:
    """Return the single bot that a name, path or command refers to.

    Raise UsageError if there are several bots to choose from.
    """
    bots = find(who, options).bots
    if len(bots) == 1:
        return bots[0]
    if any(is_a_temporary_copy(bot.path) for bot in bots):
        raise UsageError(f"{who} has {len(bots)} bots, and a game needs one. "
                         "Name its file, or try: rps tournament")
    choices = "".join(f"\n  {one_line(short_path(bot.who or bot.name))}"
                      for bot in bots)
    raise UsageError(f"{who} has {len(bots)} bots. Choose one:{choices}")


def _find_by_name(who: str, game_type: BotGame) -> Found:
    if who == "human":
        raise UsageError(NO_HUMANS)
    if who in game_type.players:
        return Found([BuiltInBot(name=who, player=who)], [])
    if who.partition(":")[0] == "roshambo":
        return Found(_roshambo_bots(who, game_type), [])
    raise _unknown_player_error(who, game_type)


def _unknown_player_error(who: str, game_type: BotGame) -> UsageError:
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


def _roshambo_bots(who: str, game_type: BotGame) -> list[Bot]:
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
    """Return the bot for a player class that was passed in from Python."""
    if not isinstance(who, type):
        raise UsageError(
            f"{brief(who)} cannot enter: every match needs a fresh player, so "
            "give a class (without the brackets), a name or a path")
    if is_human(who):
        raise UsageError(NO_HUMANS)
    return Found([ClassBot(name=who.__name__, player_class=who,
                           student=Student(who.__name__))], [])
