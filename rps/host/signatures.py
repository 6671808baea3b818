"""What a callable takes."""

from types import FunctionType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inspect import Parameter

TAKES_ANY_NUMBER = 0x04  # the flag of a function with *args


def parameters(function: Any) -> list["Parameter"]:
    """List a callable's positional parameters, *args included."""
    from inspect import signature  # slow to load, and few matches need it

    try:
        every = signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [each for each in every if each.kind < each.KEYWORD_ONLY]


def arity(function: Any) -> int:
    """Say how many of two arguments a callable takes."""
    if isinstance(function, FunctionType):  # a quicker way, for most bots
        code = function.__code__
        return 2 if code.co_flags & TAKES_ANY_NUMBER else min(
            2, code.co_argcount)
    return min(2, sum(2 if each.kind is each.VAR_POSITIONAL else 1
                      for each in parameters(function)))
