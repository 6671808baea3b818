"""A class as an entrant, as run_tournament() takes it."""

from inspect import getclosurevars, isfunction

from rps.console.prompt import Person
from rps.console.text import brief
from rps.errors import UsageError
from rps.handins.files import Found
from rps.handins.who import NO_PEOPLE
from rps.runner.bots import ClassBot, Student


def find_class(who: object) -> Found:
    """Return the one bot that a class stands for."""
    if not isinstance(who, type):
        raise UsageError(
            f"{brief(who)} cannot enter: every match needs a fresh player, so "
            "give a class (without the brackets), a name or a path")
    if issubclass(who, Person):
        raise UsageError(NO_PEOPLE)
    return Found([ClassBot(name=who.__name__, player_class=who,
                           sketch=_sketch(who),
                           student=Student(who.__name__))], [])


def _sketch(cls: type) -> str:
    """Describe a class, so that namesakes are numbered alike in any order."""
    values: list[object] = []
    for value in vars(cls).values():
        if isfunction(value):
            values += [value.__code__.co_firstlineno,
                       *value.__code__.co_consts, *(value.__defaults__ or ()),
                       *getclosurevars(value).nonlocals.values()]
        else:
            values.append(value)
    return ascii([value for value in values
                  if isinstance(value, (str, int, float, tuple, list))])
