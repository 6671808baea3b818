"""From WHO, as it is typed, to bots."""

import os
import sys
from contextlib import closing
from difflib import get_close_matches
from glob import glob
from pathlib import Path

from rps.console.text import brief, one_line
from rps.errors import Refusal, UsageError, require
from rps.games import KINDS
from rps.games.kind import Kind
from rps.handins.downloads import open_download
from rps.handins.files import Examiner, Found
from rps.handins.folders import ClassFolder
from rps.handins.lone import find_command, find_in_file
from rps.runner.bots import Bot, BuiltInBot, HostedBot
from rps.runner.terms import Terms, near_path

NO_PEOPLE = ("human needs a person at the keyboard: only programs can take "
             "part here")


def find(who: str, terms: Terms) -> Found:
    """Return the bots that one WHO stands for: at least one."""
    kind = terms.kind
    if who == "human":
        raise UsageError(NO_PEOPLE)
    if kind.means_built_in(who):
        return Found([built_in(who)], [])
    if who.partition(":")[0] == "roshambo":
        return Found(_roshambo(who, kind), [])
    with closing(Examiner(terms)) as examiner:
        if who.startswith("cmd:"):
            return Found([find_command(who, examiner)], [])
        return _find_at_path(who, examiner)


def _find_at_path(who: str, examiner: Examiner) -> Found:
    text = os.path.expanduser(who)
    is_a_zip = os.path.isfile(text) and text.lower().endswith(".zip")
    if is_a_zip or os.path.isdir(text):
        download = open_download(Path(text), examiner.terms.is_on_a_cluster)
        found = ClassFolder(download, examiner).find()
        if not found.bots:
            raise Refusal("\n".join([f"{who} holds no bots",
                                     *map(str, found.notes[:10])]))
        return found
    if os.path.isfile(text):
        return find_in_file(Path(text), "", examiner)
    file, _, wanted = text.rpartition(":")
    if os.path.isfile(file):
        return find_in_file(Path(file), wanted, examiner)
    # Windows' shells leave * and ? to the program, and [ is a plain letter.
    matches = sorted(glob(text.replace("[", "[[]")))
    if not matches or matches == [text]:  # the last is a pipe, or a dead link
        raise _unknown(who, examiner.terms.kind)
    finds = [_find_at_path(path, examiner) for path in matches]
    return Found([bot for each in finds for bot in each.bots],
                 [note for each in finds for note in each.notes],
                 is_a_class=any(each.is_a_class for each in finds))


def built_in(name: str) -> Bot:
    return BuiltInBot(name=name, player=name)


def find_one(who: str, terms: Terms) -> Bot:
    """Return the bot that WHO stands for, or list them if it is several."""
    bots = find(who, terms).bots
    if len(bots) > 1 and bots[0].hand_in and bots[0].hand_in.keeps_alive:
        raise UsageError(f"{who} has {len(bots)} bots, and a game needs one. "
                         "Name its file, or try: rps tournament")
    if len(bots) > 1:
        choices = "".join(f"\n  {one_line(near_path(bot.who or bot.name))}"
                          for bot in bots)
        raise UsageError(f"{who} has {len(bots)} bots. Choose one:{choices}")
    return bots[0]


def _unknown(who: str, kind: Kind) -> UsageError:
    players = f"The built-in players are: {', '.join(kind.players)}"
    for game in KINDS.values():
        if who in game.players:
            return UsageError(f"{who} plays the other game, {game.title}, and "
                              f"does not apply to {kind.title}.\n{players}")
    near = get_close_matches(who[:20].lower(), kind.players, 1, cutoff=0.7)
    if os.path.isfile(f"{who}.py"):
        near = [f"{who}.py"]
    hint = f" Did you mean {near[0]}?" if near else ""
    return UsageError(f"{brief(who, 200)} is not a built-in player, and there "
                      f"is no such file or folder.{hint}\n{players}")


def _roshambo(who: str, kind: Kind) -> list[Bot]:
    if not kind.has_three_moves:
        raise UsageError("the roshambo bots play only Rock Paper Scissors, "
                         f"and do not apply to {kind.title}")
    if sys.platform == "win32":
        raise Refusal("open_spiel has no roshambo bots on Windows. Use Linux, "
                      "as in WSL.")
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
