"""From WHO, as it is typed, to entrants."""

import os
import shlex
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from rps.bots.builtin import BUILT_IN
from rps.bots.entrant import Entrant, Found, fingerprint
from rps.bots.files import Examiner, as_command
from rps.bots.folders import entrant_name, find_in_folder
from rps.bots.siblings import is_readable, parts_of
from rps.bots.students import is_source
from rps.console.text import brief, one_line
from rps.errors import Refusal, UsageError, require


def find(who: str, game: str, seconds: float | None) -> Found:
    """Return the bots that one WHO stands for: at least one."""
    if who == "human":
        raise UsageError("human needs a person at the keyboard: only "
                         "programs can take part here")
    if who in BUILT_IN[game]:
        return Found([Entrant(who, "built-in", who, "built-in")], [])
    if who.startswith("cmd:"):
        return Found([_command(who)], [])
    if who.partition(":")[0] == "roshambo":
        return Found(_roshambo(who, game), [])
    examiner = Examiner(game, seconds)
    text = os.path.expanduser(who)
    if os.path.isdir(text):
        found = find_in_folder(Path(text), examiner)
        if not found.entrants:
            raise Refusal("\n".join([f"the folder {who} holds no bots",
                                     *found.notes[:10]]))
        return found
    file, _, class_name = text.rpartition(":")
    if os.path.isfile(text):
        file, class_name = text, ""
    elif not os.path.isfile(file):
        raise _unknown(who, game)
    if not is_source(Path(file)):
        raise UsageError(f"{file} is not a .py, .java or .js file. To run "
                         "another kind of program, write cmd:COMMAND")
    return examiner.examine(Path(file), entrant_name(Path(Path(file).name)),
                            only=class_name or None)


def find_one(who: str, game: str, seconds: float | None) -> Entrant:
    """Return the bot that WHO stands for, or list them if it is several."""
    entrants = find(who, game, seconds).entrants
    if len(entrants) > 1:
        choices = "".join(f"\n  {one_line(_as_who(entrant))}"
                          for entrant in entrants)
        raise UsageError(f"{who} has {len(entrants)} bots. Choose one:"
                         f"{choices}")
    return entrants[0]


def tell_apart(entrants: Iterable[Entrant]) -> dict[str, Entrant]:
    """Give namesakes longer names. The result is keyed by address()."""
    distinct = {address(entrant): entrant for entrant in sorted(
        entrants, key=lambda entrant: entrant.name, reverse=True)}
    namesakes = defaultdict(list)
    for key, entrant in sorted(distinct.items()):
        namesakes[entrant.name].append(key)
    for name, keys in namesakes.items():
        if len(keys) > 1:
            longer = _longer_names([distinct[key] for key in keys])
            for key, new in zip(keys, longer):
                distinct[key] = distinct[key]._replace(name=new, born_as=name)
    return distinct


def address(entrant: Entrant) -> str:
    """Return what two entrants share only if they are the same bot."""
    target = id(entrant.target) if entrant.runs == "class" else entrant.target
    return f"{entrant.runs} {entrant.version} {target}"


def _longer_names(namesakes: list[Entrant]) -> list[str]:
    """Add the file's suffix, then its folders, until the names differ."""
    whos = [Path(_as_who(each, relative=False)).parts for each in namesakes]
    for depth in range(1, max(map(len, whos)) + 1):
        names = ["/".join(parts[-depth:]) for parts in whos]
        if len(set(names)) == len(names):
            return names
    return [f"{each.name} ({number})"
            for number, each in enumerate(namesakes, start=1)]


def _as_who(entrant: Entrant, relative: bool = True) -> str:
    """Return what to type to get just this entrant."""
    if not entrant.path:
        return entrant.name
    path = entrant.path
    if relative and Path(path).is_relative_to(Path.cwd()):
        path = os.path.relpath(path)
    suffix = f":{entrant.format.removeprefix('class ')}"
    return path + suffix if entrant.name.endswith(suffix) else path


def _unknown(who: str, game: str) -> UsageError:
    hint = ""
    if os.path.isfile(f"{who}.py"):
        hint = f" Did you mean {who}.py?"
    elif any(who in players for players in BUILT_IN.values()):
        hint = f" {who} plays the other game."
    return UsageError(
        f"{brief(who, 200)} is not a built-in player, and there is no such "
        f"file or folder.{hint}\nThe built-in players are: "
        f"{', '.join(BUILT_IN[game])}")


def _command(who: str) -> Entrant:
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
    return as_command(Entrant(who, "command", words, "line protocol",
                              fingerprint(files)), words)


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


def _roshambo(who: str, game: str) -> list[Entrant]:
    if game != "rps":
        raise UsageError("the roshambo bots play only Rock Paper Scissors")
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
    return [Entrant(f"roshambo:{name}", "hosted",
                    {"format": "roshambo", "name": name}, "roshambo")
            for name in names]
