"""Recognising the bots in a Python file by their shape."""

import ast
import dis
import inspect
import re
from typing import Any

from rps.games.kind import Kind
from rps.host.adapters import (
    Adapter,
    ContestAdapter,
    KaggleAdapter,
    arity,
    parameters,
)
from rps.host.source import MODULE_NAME, Source

OBSERVATION = ("obs", "observation")
# All that a move() of `return "rock"`, `pass` or `raise Something` can hold.
TRIVIAL_OPERATIONS = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST",
                      "RETURN_VALUE", "LOAD_GLOBAL", "BINARY_SUBSCR"}


def survey(source: Source, kind: Kind, imported: bool) -> dict[str, Any]:
    """Return the file's format, its bots' names and its base classes'."""
    if _is_a_contest_script(source):  # which cannot be imported
        return {"format": "rpscontest",
                "bots": [""] if kind.has_three_moves else []}
    classes = {name: value for name, value in source.names.items()
               if isinstance(value, type) and value.__module__ == MODULE_NAME
               and callable(getattr(value, "move", None))
               and name == value.__name__}
    if kind.has_three_moves:
        function = _evident_function(source, bool(classes))
        if not (function or classes or imported):
            function = _plain_function(source, kind)
        if function:
            return {"format": function[0], "bots": [function[1]]}
    bases = [name for name, cls in classes.items()
             if _is_base(cls, list(classes.values()), imported)]
    return {"format": "class", "bases": bases,
            "bots": [name for name in classes if name not in bases],
            "asking": [name for name, cls in classes.items() if _asks(cls)]}


def _evident_function(source: Source,
                      has_classes: bool) -> tuple[str, str] | None:
    """Return the format and name of a function that is plainly the bot."""
    agent, player = _last_callable(source), source.names.get("player")
    if agent and "lastOpponentAction" in source.text:
        return "Kaggle", agent
    if "player" in source.assigned and not isinstance(player, type):
        first = _first_parameter(player)
        if first and first not in OBSERVATION and (
                not has_classes or first.startswith(("prev", "last", "opp"))):
            return "freeCodeCamp", "player"
    function = source.names.get(agent)
    if _first_parameter(function) in OBSERVATION and (
            not has_classes or arity(function) == 2 or "agent" in agent):
        return "Kaggle", agent
    return None


def _plain_function(source: Source, kind: Kind) -> tuple[str, str] | None:
    """Return the format that a file fits, mostly by giving a legal move."""
    agent = _last_callable(source)
    if "output" in source.assigned and _moves(
            ContestAdapter(kind, source, "", 1)):
        return "rpscontest", ""
    if "agent" in agent.lower() or agent not in ("", "main") and _moves(
            KaggleAdapter(kind, source, agent, 1_000)):
        return "Kaggle", agent
    if "player" in source.assigned and callable(source.names.get("player")):
        return "freeCodeCamp", "player"  # and the match will say what is wrong
    return None


def _first_parameter(function: Any) -> str:
    return next((each.name.lower().lstrip("_") or "_"
                 for each in parameters(function)), "")


def _moves(bot: Adapter) -> bool:
    try:
        bot.start()
        bot.move(())
    except Exception:  # noqa: BLE001
        return False
    return True


def _is_a_contest_script(source: Source) -> bool:
    """Say whether it sets `output`, and reads `input` without calling it."""
    if "output" not in source.assigned:
        return False
    nodes = list(ast.walk(ast.parse(source.text)))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    uses = [node for node in nodes
            if isinstance(node, ast.Name) and node.id == "input"]
    return bool(uses) and called.isdisjoint(uses)


def _last_callable(source: Source) -> str:
    return next((name for name, value in reversed(source.names.items())
                 if name in source.assigned and callable(value)
                 and not isinstance(value, type)), "")


def _is_base(cls: Any, classes: list[type], imported: bool) -> bool:
    """Say whether a class is only there to be built on."""
    if inspect.isabstract(cls) or getattr(cls, "_is_protocol", False):
        return True
    if any(hasattr(parent, "move") for parent in cls.__bases__):
        return False
    heirs = [other for other in classes if cls in other.__mro__[1:]]
    if cls.__name__ != "Player":
        return _is_trivial(cls.move) and bool(heirs or imported)
    if _is_trivial(cls.move):
        return len(classes) > 1 or imported
    return not all(map(_asks, heirs))


def _is_trivial(move: Any) -> bool:
    code = getattr(move, "__code__", None)
    return code is not None and (
        "NotImplementedError" in code.co_names
        or all(step.opname in TRIVIAL_OPERATIONS
               for step in dis.get_instructions(code)))


def _asks(cls: type) -> bool:
    """Say whether a class looks meant to ask a person."""
    return "human" in cls.__name__.lower() or any(
        re.search("input|getpass|stdin", " ".join(method.__code__.co_names))
        for method in vars(cls).values() if inspect.isfunction(method))
