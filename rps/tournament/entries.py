"""Gathering the entrants and the field."""

import os
import sys
from collections.abc import Iterable, Iterator
from hashlib import sha256
from inspect import getclosurevars
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from rps.bots.entrant import Entrant, Found
from rps.bots.finding import address, find, tell_apart
from rps.console.prompt import Person
from rps.console.text import brief
from rps.errors import UsageError

LIBRARY = {"rps", *sys.stdlib_module_names}

Who = str | os.PathLike[str] | type


class Entries(NamedTuple):
    """Who is ranked, and whom they play if not each other."""

    entrants: list[Entrant]
    field: list[Entrant]
    notes: list[str]


def gather(whos: Iterable[Who], against: Iterable[Who], game: str,
           seconds: float | None) -> Entries:
    """Find every bot once, under a name of its own."""
    whos, against = list(whos), list(against)
    found = {who: _find(who, game, seconds)
             for who in dict.fromkeys(whos + against)}
    named = tell_apart(entrant for each in found.values()
                       for entrant in each.entrants)

    def members(side: list[Who]) -> list[Entrant]:
        addresses = dict.fromkeys(address(entrant) for who in side
                                  for entrant in found[who].entrants)
        return [named[each] for each in addresses]

    return Entries(members(whos), members(against), sorted(
        note for each in found.values() for note in each.notes))


def _find(who: Who, game: str, seconds: float | None) -> Found:
    if isinstance(who, (str, os.PathLike)):
        return find(os.fspath(who), game, seconds)
    if not isinstance(who, type):
        raise UsageError(
            f"{brief(who)} cannot enter: every match needs a fresh player, so "
            "give a class (without the brackets), a name or a path")
    if issubclass(who, Person):
        return find("human", game, seconds)
    substance = ascii(list(_substance(who, set())))
    version = sha256(substance.encode()).hexdigest()[:16]
    return Found([Entrant(who.__name__, "class", who, "class", version)], [])


def _substance(thing: Any, seen: set[int]) -> Iterator[object]:
    """Yield what a class is made of, so that an edit to it is noticed."""
    parts: Iterable[Any] = ()
    thing = getattr(thing, "__func__", thing)  # a static or a class method
    if isinstance(thing, (type, FunctionType)):
        package = str(thing.__module__).partition(".")[0]
        if id(thing) in seen or package in LIBRARY:
            yield thing.__qualname__
            return
        seen.add(id(thing))
    if isinstance(thing, type):
        parts = [*thing.__bases__, *(
            part for item in vars(thing).items() for part in item
            if item[0] != "__firstlineno__")]
    elif isinstance(thing, FunctionType):
        used = getclosurevars(thing)
        parts = [thing.__code__, *(value for _, value in sorted(
            {**used.globals, **used.nonlocals}.items()))]
    elif isinstance(thing, CodeType):
        yield thing.co_code, thing.co_names
        parts = thing.co_consts
    elif isinstance(thing, (set, frozenset)):
        yield sorted(map(ascii, thing))
    elif " at 0x" not in ascii(thing):  # an address differs on every run
        yield thing
    for part in parts:
        yield from _substance(part, seen)
