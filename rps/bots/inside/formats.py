"""Recognising the bots in a Python file by their shape."""

import ast
import dis
import inspect
import symtable
from collections.abc import Iterator
from typing import Any

from rps.bots.inside.adapters import (
    Adapter,
    ContestAdapter,
    KaggleAdapter,
    arity,
    parameters,
)
from rps.bots.inside.source import MODULE_NAME, Source

__all__: list[str] = []

# All that a move() of `return "rock"`, `pass` or `raise Something` can hold.
TRIVIAL_OPERATIONS = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST",
                      "RETURN_VALUE", "LOAD_GLOBAL", "BINARY_SUBSCR"}


def survey(source: Source, job: dict[str, Any]) -> dict[str, Any]:
    """Return the file's format, its bots' names and its base classes'."""
    if job["game"] == "rps":
        for format_, name in _evident_functions(source):
            return {"format": format_, "bots": [name]}
    classes = {name: value for name, value in source.names.items()
               if isinstance(value, type) and value.__module__ == MODULE_NAME
               and callable(getattr(value, "move", None))
               and name == value.__name__}
    if not classes and job["game"] == "rps" and not job["imported"]:
        for format_, name in _plain_functions(source):
            return {"format": format_, "bots": [name]}
    bases = [name for name, cls in classes.items()
             if _is_base(cls, list(classes.values()), job["imported"])]
    return {"format": "class", "bases": bases,
            "bots": [name for name in classes if name not in bases],
            "asking": [name for name, cls in classes.items() if _asks(cls)]}


def _evident_functions(source: Source) -> Iterator[tuple[str, str]]:
    """Yield the formats that show clearly, even in a file with classes."""
    if "output" in _assigned(source) and _reads_input_variable(source):
        yield "rpscontest", ""
    agent = _last_callable(source)
    takes = [each.name.lower().lstrip("_")
             for each in parameters(source.names.get(agent))]
    if takes and takes[0].startswith("obs"):
        yield "Kaggle", agent
    player = source.names.get("player")
    if ("player" in _assigned(source) and not isinstance(player, type)
            and arity(player)):
        yield "freeCodeCamp", "player"
    if agent and "lastOpponentAction" in source.text:
        yield "Kaggle", agent


def _plain_functions(source: Source) -> Iterator[tuple[str, str]]:
    """Yield the formats that a file fits because it gives a legal move."""
    agent = _last_callable(source)
    if "output" in _assigned(source) and _moves(ContestAdapter(source, "", 1)):
        yield "rpscontest", ""
    if "agent" in agent.lower() or agent not in ("", "main") and _moves(
            KaggleAdapter(source, agent, 1_000)):
        yield "Kaggle", agent
    if "player" in _assigned(source) and callable(source.names.get("player")):
        yield "freeCodeCamp", "player"  # and the match will say what is wrong


def _moves(bot: Adapter) -> bool:
    try:
        bot.start()
        bot.move()
    except Exception:  # noqa: BLE001
        return False
    return True


def _assigned(source: Source) -> set[str]:
    """Return the globals that the file itself sets, rather than imports."""
    table = symtable.symtable(source.text, str(source.path), "exec")
    return {symbol.get_name() for symbol in table.get_symbols()
            if symbol.is_assigned() or symbol.is_declared_global()}


def _reads_input_variable(source: Source) -> bool:
    nodes = list(ast.walk(ast.parse(source.text)))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    uses = [node for node in nodes
            if isinstance(node, ast.Name) and node.id == "input"]
    return bool(uses) and called.isdisjoint(uses)


def _last_callable(source: Source) -> str:
    own = _assigned(source)
    return next((name for name, value in reversed(source.names.items())
                 if name in own and callable(value)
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
        {"input", "raw_input", "getpass", "stdin"}
        & set(method.__code__.co_names)
        for method in vars(cls).values() if inspect.isfunction(method))
