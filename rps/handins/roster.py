"""Gathering the entrants and the field, each under a name of its own."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rps.games.kind import Kind
from rps.handins.classes import find_class
from rps.handins.who import find
from rps.runner.bots import Bot

Who = str | os.PathLike[str] | type


class Roster(NamedTuple):
    """Who is ranked, and whom they play if not each other."""

    entrants: list[Bot]
    field: list[Bot]
    notes: list[str]


def gather(whos: Sequence[Who], against: Sequence[Who], kind: Kind,
           seconds: float | None) -> Roster:
    """Find every bot once."""
    found = {who: find(os.fspath(who), kind, seconds)
             if isinstance(who, (str, os.PathLike)) else find_class(who)
             for who in dict.fromkeys([*whos, *against])}
    named = _tell_apart(bot for each in found.values() for bot in each.bots)

    def members(side: Sequence[Who]) -> list[Bot]:
        return list(dict.fromkeys(named[bot] for who in side
                                  for bot in found[who].bots))

    return Roster(members(whos), members(against), sorted(
        note for each in found.values() for note in each.notes))


def _tell_apart(bots: Iterable[Bot]) -> dict[Bot, Bot]:
    """Map each bot to itself, under a longer name if it has a namesake."""
    namesakes = defaultdict(list)
    for bot in dict.fromkeys(sorted(
            bots, key=lambda bot: (bot.name, bot.version))):
        namesakes[bot.name].append(bot)
    return {bot: replace(bot, name=longer, short_name=name)
            for name, group in namesakes.items()
            for bot, longer in zip(group, _distinct_names(group))}


def _distinct_names(namesakes: list[Bot]) -> list[str]:
    """Add the file's suffix, then its folders, until the names differ."""
    if len(namesakes) == 1:
        return [namesakes[0].name]
    whos = [Path(bot.who or bot.name).parts for bot in namesakes]
    for depth in range(1, max(map(len, whos)) + 1):
        names = ["/".join(parts[-depth:]) for parts in whos]
        if len(set(names)) == len(names):
            return names
    return [f"{bot.name} ({number})"
            for number, bot in enumerate(namesakes, start=1)]
