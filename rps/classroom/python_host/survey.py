"""Finding the bots in a Python file, and the format of each."""

import ast
import dis
import inspect
import io
import sys
from difflib import get_close_matches
from typing import Any, NamedTuple

from rps.classroom.games import BotGame
from rps.classroom.python_host import syntax
from rps.classroom.python_host.adapters import ADAPTERS, arity, parameters
from rps.classroom.python_host.source import LenientLoader, Source, read_source
from rps.console.prompt import is_human

MOST_NEAR_MISSES = 5
GIVES_AN_ATTRIBUTE = ("STORE_ATTR", "LOAD_CONST")  # the last, for setattr()
ALIKE = 0.75  # as are mvoe and move

OBSERVATION = ("obs", "observation")


class Candidate(NamedTuple):
    """A bot, and any doubt that it is the one that its author meant."""

    adapter: str
    entry: str
    warning: str = ""
    is_borrowed: bool = False  # from another file


class Context(NamedTuple):
    """What the user, and the files around this one, say about it."""

    wanted: str = ""  # the class or function that was asked for
    is_imported: bool = False
    built_on: tuple[str, ...] = ()  # the classes that its importers extend
    is_a_submission: bool = False  # by itself, so no import can demote it


def survey(source: Source, game_type: BotGame,
           context: Context) -> dict[str, Any]:
    """Return the file's `bots`, and what was passed over or nearly a bot."""
    outline = syntax.Outline(source.text, source.path)
    tree = outline.tree
    if outline.is_a_contest_script():  # so it cannot be imported
        plays = game_type.has_three_moves and not context.wanted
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
            "near_misses": _near_misses(tree)[:MOST_NEAR_MISSES]}


def _has_move(cls: type) -> bool:
    """Say whether an instance has a move() to call."""
    if callable(getattr(cls, "move", None)):
        return True
    # Making one runs its code, so only if that could give it the method.
    steps = (step for parent in cls.__mro__ for method in vars(parent).values()
             if inspect.isfunction(method)
             for step in dis.get_instructions(method))
    if hasattr(cls, "move") or any(
            step.argval == "move" and step.opname in GIVES_AN_ATTRIBUTE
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
    """Warn, too, of a method whose name is nearly one that a game calls."""
    own = [name for name, value in vars(cls).items() if callable(value)]
    for wanted in ("move", "learn", "__init__"):
        slips = get_close_matches(wanted, own, cutoff=ALIKE)
        if slips and wanted not in own:
            return Candidate("class", cls.__name__, (
                f"{cls.__name__} has {slips[0]}(), and no {wanted}() of its "
                "own. Is that a misspelling?"))
    return Candidate("class", cls.__name__)


def _move_of(tree: ast.Module, name: str) -> syntax.Function | None:
    cls = syntax.definitions(tree).get(name)
    move = syntax.definitions(cls).get("move") if cls else None
    return move if isinstance(move, syntax.Function) else None


def _is_base(tree: ast.Module, cls: type, classes: list[type],
             context: Context) -> bool:
    """Say whether a class is only there to be built on."""
    if inspect.isabstract(cls) or "Protocol" in (
            parent.__name__ for parent in cls.__bases__):
        return True
    if any(hasattr(parent, "move") for parent in cls.__bases__):
        return False
    heirs = [other.__name__ for other in classes if cls in other.__mro__[1:]]
    is_placeholder = syntax.is_a_placeholder(_move_of(tree, cls.__name__))
    is_built_on = cls.__name__ in context.built_on
    if cls.__name__ != "Player":
        return is_placeholder and bool(heirs or is_built_on)
    if is_placeholder:
        return len(classes) > 1 or context.is_imported
    return (is_built_on and not context.is_a_submission
            or not all(_asks(tree, heir) for heir in heirs))


def _asks(tree: ast.Module, name: str) -> bool:
    """Say whether a class looks meant to ask a person."""
    cls = syntax.definitions(tree).get(name)
    return "human" in name.lower() or cls is not None and _mentions_keys(cls)


def _may_ask(tree: ast.Module, classes: dict[str, type]) -> bool:
    """Say whether a first move is worth trying, to find the human players."""
    loaders = [getattr(module, "__loader__", None)
               for module in list(sys.modules.values())]
    trees = [tree, *(ast.parse(read_source(loader.path))
                     for loader in loaders
                     if isinstance(loader, LenientLoader))]
    return any(map(_mentions_keys, trees)) or any(
        map(is_human, classes.values()))


def _mentions_keys(node: ast.AST) -> bool:
    return not syntax.KEYBOARD_WORDS.isdisjoint(syntax.words_in(node))


def _near_misses(node: ast.AST, owner: str = "") -> list[str]:
    """Name the methods, and then the functions, that return something."""
    found = syntax.definitions(node)
    methods = [miss for name, each in found.items()
               if isinstance(each, ast.ClassDef)
               for miss in _near_misses(each, f"{name}.")]
    return methods + [owner + name for name, each in found.items()
                      if isinstance(each, syntax.Function)
                      and not name.startswith("_")
                      and syntax.gives_a_value(each)]


class Functions:
    """The callables of a file that has run, in the order of their making."""

    def __init__(self, source: Source, outline: syntax.Outline,
                 game_type: BotGame) -> None:
        self._source, self._outline = source, outline
        self._game_type = game_type
        self._callables = {
            name: value for name, value in source.names.items()
            if game_type.has_three_moves and callable(value)
            and not isinstance(value, type) and not _is_library(value)}
        own = [name for name in self._callables if name in outline.assigned]
        self._last = own[-1] if own else ""
        self._agents = [name for name in own if self._is_an_agent(name)]

    def choices(self) -> list[str]:
        return list(self._callables)

    def first_rule(self, has_classes: bool,
                   is_imported: bool) -> Candidate | None:
        """Return the function that plays, by the first rule that fits.

        With no function, the file's classes play, if it has any.
        """
        if not self._game_type.has_three_moves:
            return None
        last, assigned = self._last, self._outline.assigned
        first = self._first_parameter("player")
        has_player = "player" in assigned and "player" in self._callables
        if last and "lastOpponentAction" in syntax.words_in(
                self._outline.tree):
            return self._kaggle()
        # Beside a player class, a function needs more to show for itself.
        if has_player and first not in ("", *OBSERVATION) and (
                first.startswith(("prev", "last", "opp")) or not has_classes):
            return Candidate("freeCodeCamp", "player")
        if self._first_parameter(last) in OBSERVATION and (
                not has_classes or self._arity(last) == 2 or "agent" in last):
            return self._kaggle()
        if has_classes:
            return None
        imported = self.choices()[-1:]
        if "output" in assigned and self._moves("rpscontest", ""):
            found = Candidate("rpscontest", "")
        elif self._agents:
            found = self._kaggle()
        elif "move" in assigned and self._arity("move") == 2:
            found = self.named("move")
        elif imported and self._is_an_agent(imported[0]):
            found = Candidate("Kaggle", imported[0], is_borrowed=True)
        elif last not in ("", "main") and self._moves("Kaggle", last):
            found = self._kaggle()
        elif has_player:
            found = Candidate("freeCodeCamp", "player")  # the match will tell
        else:
            return None
        # A helper's functions may fit those by chance, so it must really play.
        if is_imported and (found.warning or not self._moves(*found[:2])):
            return None
        return found

    def named(self, name: str) -> Candidate:
        """Return a function that the user chose, by the move that it gives."""
        needs = sum(each.default is each.empty
                    for each in parameters(self._callables[name]))
        usual = "histories" if needs == 2 else "freeCodeCamp"
        if self._first_parameter(name) in OBSERVATION:
            return Candidate("Kaggle", name)
        if self._moves(usual, name):
            return Candidate(usual, name)
        if self._is_an_agent(name):
            return Candidate("Kaggle", name)
        if self._moves("Kaggle", name):
            return Candidate("Kaggle", name, _only_a_guess(name))
        return Candidate(usual, name)  # and the match will say what is wrong

    def _kaggle(self) -> Candidate:
        """Take the last function, as Kaggle does, unless it is a helper."""
        last = self._last
        others = [name for name in self._agents if name != last]
        if last not in self._agents:
            if not others:
                return Candidate("Kaggle", last, _only_a_guess(last))
            if self._is_a_helper(last, others[-1]):
                return Candidate("Kaggle", others[-1], (
                    f"{others[-1]} plays here, but Kaggle would play {last}, "
                    "the file's last function. Put the agent last."))
        rivals = [name for name in others if not self._uses(last, name)]
        return Candidate("Kaggle", last, (
            f"{last} plays, as on Kaggle, because it is the file's last "
            f"function. To play {' or '.join(rivals)}, name it after the "
            f"file, as in FILE:{rivals[-1]}.") if rivals else "")

    def _is_a_helper(self, name: str, agent: str) -> bool:
        if self._uses(agent, name):
            return True
        wraps_the_agent = self._uses(name, agent) and self._arity(name) > 0
        return not (wraps_the_agent or self._moves("Kaggle", name))

    def _is_an_agent(self, name: str) -> bool:
        """Say whether a function is named, or reads its input, like one."""
        if "agent" in name.lower() or (
                self._first_parameter(name) in OBSERVATION):
            return True
        return self._arity(name) > 0 and any(
            self._uses(name, word) for word in ("lastOpponentAction", "signs"))

    def _uses(self, name: str, word: str) -> bool:
        function = syntax.definitions(self._outline.tree).get(name)
        return function is not None and word in syntax.words_in(function)

    def _arity(self, name: str) -> int:
        return arity(self._callables.get(name))

    def _first_parameter(self, name: str) -> str:
        return next((each.name.lower().lstrip("_") or "_"
                     for each in parameters(self._callables.get(name))), "")

    def _moves(self, adapter: str, name: str) -> bool:
        bot = ADAPTERS[adapter](self._game_type, self._source, name, 1_000)
        try:
            bot.start()
            return bool(bot.gives_a_move())
        except Exception:  # noqa: BLE001
            return False


def _is_library(function: Any) -> bool:
    """Say whether a file has only imported this from Python, or from rps."""
    package = str(getattr(function, "__module__", "")).partition(".")[0]
    return inspect.isroutine(function) and (
        package == "rps" or package in sys.stdlib_module_names)


def _only_a_guess(name: str) -> str:
    return (f"{name} is taken for a Kaggle agent, which is only a guess. It "
            "is given (observation, configuration), and 0, 1 and 2 are read "
            "as rock, paper and scissors. If that is not what it expects, see "
            "the formats in docs/bots.md.")
