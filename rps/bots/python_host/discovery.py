"""Finding the bots in a Python file, and the format of each."""

import ast
import dis
import inspect
import io
import sys
from difflib import get_close_matches
from typing import Any, NamedTuple

from rps.bots.games import BotGame
from rps.bots.python_host import syntax
from rps.bots.python_host.functions import Candidate, Functions
from rps.bots.python_host.source import LenientLoader, Source, read_source
from rps.console.prompt import is_human

MAX_NEAR_MISSES = 5
# The opcodes to look for when checking whether code sets a `move` attribute:
# STORE_ATTR for `x.move = ...`, and LOAD_CONST for `setattr(x, "move", ...)`.
ATTRIBUTE_OPCODES = ("STORE_ATTR", "LOAD_CONST")
# The lowest difflib similarity at which a method's name counts as a typo. For
# example, "mvoe" and "move" score exactly 0.75.
MIN_SIMILARITY = 0.75


class Context(NamedTuple):
    """What the user's choices and the nearby files tell rps about a file."""

    wanted: str = ""  # the class or function that the user chose, if any
    is_imported: bool = False
    built_on: tuple[str, ...] = ()  # classes used as a base in other files
    # True if the file is a student's whole submission. Such a file counts as a
    # bot even if another file imports it.
    is_a_submission: bool = False


def survey(source: Source, game_type: BotGame,
           context: Context) -> dict[str, Any]:
    """Return a report of the bots in a file, to be sent to rps as JSON.

    The key "bots" lists the bots. Most other keys are for notes and error
    messages: for example, "bases" lists the base classes that were skipped.
    """
    outline = syntax.Outline(source.text, source.path)
    tree = outline.tree
    # Check for an rpscontest script first, because importing one would fail.
    if outline.is_a_contest_script():
        plays = game_type.has_classic_rules and not context.wanted
        return {"bots": [Candidate("rpscontest", "")] if plays else []}
    classes = {name: value for name, value in source.names.items()
               if isinstance(value, type) and value.__module__ == source.name
               and name == value.__name__ and _has_move(value)}
    functions = Functions(source, outline, game_type)
    if context.wanted:
        name, choices = context.wanted, functions.choices()
        if name in classes:
            return {"bots": [_as_a_candidate(classes[name])]}
        return {"bots": [functions.named(name)] if name in choices else [],
                "choices": [*sorted(classes), *choices]}
    players = {name: cls for name, cls in classes.items()
               if not syntax.applies_a_move(_move_of(tree, name))}
    function = functions.first_rule(bool(players), context.is_imported)
    if function:
        return {"bots": [function]}
    bases = [name for name, cls in players.items()
             if _is_base(tree, cls, list(players.values()), context)]
    return {"bots": [_as_a_candidate(cls) for name, cls in players.items()
                     if name not in bases],
            "bases": bases, "may_ask": _may_ask(tree, players),
            "boards": [name for name in classes if name not in players],
            "near_misses": _near_misses(tree)[:MAX_NEAR_MISSES]}


def _has_move(cls: type) -> bool:
    """Return True if an instance of `cls` would have a move() method."""
    if callable(getattr(cls, "move", None)):
        return True
    # The class may still set self.move, for example in __init__. To find out,
    # rps must create an instance, which runs the student's code. So do that
    # only if the class mentions `move`.
    steps = (step for parent in cls.__mro__ for method in vars(parent).values()
             if inspect.isfunction(method)
             for step in dis.get_instructions(method))
    if hasattr(cls, "move") or any(
            step.argval == "move" and step.opname in ATTRIBUTE_OPCODES
            for step in steps):
        stdin, sys.stdin = sys.stdin, io.StringIO()
        try:
            return callable(cls().move)
        except Exception:  # noqa: BLE001
            return False
        finally:
            sys.stdin = stdin
    return False


def _as_a_candidate(cls: type) -> Candidate:
    """Describe a bot class, with a warning if a method seems misspelt."""
    own = [name for name, value in vars(cls).items() if callable(value)]
    for wanted in ("move", "learn", "__init__"):
        misspellings = get_close_matches(wanted, own, cutoff=MIN_SIMILARITY)
        if misspellings and wanted not in own:
            return Candidate("class", cls.__name__, (
                f"{cls.__name__} has {misspellings[0]}(), and no {wanted}() "
                "of its own. Is that a misspelling?"))
    return Candidate("class", cls.__name__)


def _move_of(tree: ast.Module, name: str) -> syntax.Function | None:
    cls = syntax.definitions(tree).get(name)
    move = syntax.definitions(cls).get("move") if cls else None
    return move if isinstance(move, syntax.Function) else None


def _is_base(tree: ast.Module, cls: type, classes: list[type],
             context: Context) -> bool:
    """Return True if a class exists only to be subclassed."""
    if inspect.isabstract(cls) or "Protocol" in (
            parent.__name__ for parent in cls.__bases__):
        return True
    if any(hasattr(parent, "move") for parent in cls.__bases__):
        return False
    subclasses = [other.__name__ for other in classes
                  if cls in other.__mro__[1:]]
    is_placeholder = syntax.is_a_placeholder(_move_of(tree, cls.__name__))
    is_built_on = cls.__name__ in context.built_on
    if cls.__name__ != "Player":
        return is_placeholder and bool(subclasses or is_built_on)
    if is_placeholder:
        return len(classes) > 1 or context.is_imported
    return (is_built_on and not context.is_a_submission
            or not all(_asks(tree, subclass) for subclass in subclasses))


def _asks(tree: ast.Module, name: str) -> bool:
    """Return True if a class seems to be a human player."""
    cls = syntax.definitions(tree).get(name)
    return "human" in name.lower() or (
        cls is not None and _mentions_keyboard(cls))


def _may_ask(tree: ast.Module, classes: dict[str, type]) -> bool:
    """Return True if any of the classes might read from the keyboard.

    If so, rps later calls move() on each class, and skips any class that calls
    input(), because it is a human player.
    """
    loaders = [getattr(module, "__loader__", None)
               for module in list(sys.modules.values())]
    trees = [tree, *(ast.parse(read_source(loader.path))
                     for loader in loaders
                     if isinstance(loader, LenientLoader))]
    return any(map(_mentions_keyboard, trees)) or any(
        map(is_human, classes.values()))


def _mentions_keyboard(node: ast.AST) -> bool:
    return not syntax.KEYBOARD_WORDS.isdisjoint(syntax.words_in(node))


def _near_misses(node: ast.AST, owner: str = "") -> list[str]:
    """List the methods, and then the functions, that return a value.

    These are suggested to the user when a file has no bot.
    """
    found = syntax.definitions(node)
    methods = [miss for name, each in found.items()
               if isinstance(each, ast.ClassDef)
               for miss in _near_misses(each, f"{name}.")]
    return methods + [owner + name for name, each in found.items()
                      if isinstance(each, syntax.Function)
                      and not name.startswith("_")
                      and syntax.gives_a_value(each)]
