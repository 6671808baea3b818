"""A class as an entrant, as run_tournament() takes it."""

import sys
from collections.abc import Iterable, Iterator
from hashlib import sha256
from inspect import getclosurevars
from types import CodeType, FunctionType
from typing import Any

from rps.console.prompt import Person
from rps.console.text import brief
from rps.errors import UsageError
from rps.handins.files import Found
from rps.handins.who import NO_PEOPLE
from rps.runner.bots import ClassBot

LIBRARY = {"rps", *sys.stdlib_module_names}


def find_class(who: object) -> Found:
    """Return the one bot that a class stands for."""
    if not isinstance(who, type):
        raise UsageError(
            f"{brief(who)} cannot enter: every match needs a fresh player, so "
            "give a class (without the brackets), a name or a path")
    if issubclass(who, Person):
        raise UsageError(NO_PEOPLE)
    substance = ascii(list(_substance(who, set())))
    version = sha256(substance.encode()).hexdigest()[:16]
    return Found([ClassBot(name=who.__name__, format="class", version=version,
                           player_class=who)], [])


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
