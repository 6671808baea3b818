"""Finding which function in a Python file is the bot, and how to call it."""

import inspect
import sys
from typing import Any, NamedTuple

from rps.bots.games import BotGame
from rps.bots.python_host import syntax
from rps.bots.python_host.adapters import ADAPTERS, arity, parameters
from rps.bots.python_host.source import Source

OBSERVATION = ("obs", "observation")


class Candidate(NamedTuple):
    """A bot that was found in a file.

    - `adapter` is the bot's format, such as "class" or "Kaggle".
    - `entry` is the name of the bot's class or function.
    - `warning` is set if this may not be the bot that the author meant.
    """

    adapter: str
    entry: str
    warning: str = ""
    is_borrowed: bool = False  # True if imported from another file


class Functions:
    """Examines the functions in a file, in the order of their definition."""

    def __init__(self, source: Source, outline: syntax.Outline,
                 game_type: BotGame) -> None:
        self._source, self._outline = source, outline
        self._game_type = game_type
        self._callables = {
            name: value for name, value in source.names.items()
            if game_type.has_classic_rules and callable(value)
            and not isinstance(value, type) and not _is_library(value)}
        own = [name for name in self._callables if name in outline.assigned]
        self._last = own[-1] if own else ""
        self._agents = [name for name in own if self._is_an_agent(name)]

    def choices(self) -> list[str]:
        return list(self._callables)

    def first_rule(self, has_classes: bool,
                   is_imported: bool) -> Candidate | None:
        """Return the function that is the bot, trying several tests in order.

        Return None if no function is a bot. The caller then looks for bots
        among the file's classes.
        """
        if not self._game_type.has_classic_rules:
            return None
        last, assigned = self._last, self._outline.assigned
        first = self._first_parameter("player")
        has_player = "player" in assigned and "player" in self._callables
        if last and "lastOpponentAction" in syntax.words_in(
                self._outline.tree):
            return self._kaggle()
        # If the file also has a player class, require stronger evidence that a
        # function is the bot.
        if has_player and first not in ("", *OBSERVATION) and (
                first.startswith(("prev", "last", "opp")) or not has_classes):
            return Candidate("freeCodeCamp", "player")
        if self._first_parameter(last) in OBSERVATION and (
                not has_classes or self._arity(last) == 2 or "agent" in last):
            return self._kaggle()
        if has_classes:
            return None
        imported = self.choices()[-1:]
        if "output" in assigned and self._gives_a_move("rpscontest", ""):
            found = Candidate("rpscontest", "")
        elif self._agents:
            found = self._kaggle()
        elif "move" in assigned and self._arity("move") == 2:
            found = self.named("move")
        elif imported and self._is_an_agent(imported[0]):
            found = Candidate("Kaggle", imported[0], is_borrowed=True)
        elif last not in ("", "main") and self._gives_a_move("Kaggle", last):
            found = self._kaggle()
        elif has_player:
            # As a last resort, guess that player() is a freeCodeCamp bot. If
            # it is not, the match will report the error.
            found = Candidate("freeCodeCamp", "player")
        else:
            return None
        # If another file imports this one, `found` may be a helper function
        # that passed a test above by accident. So accept it only if it has no
        # warning and really returns a move.
        if is_imported and (found.warning
                            or not self._gives_a_move(*found[:2])):
            return None
        return found

    def named(self, name: str) -> Candidate:
        """Work out the format of the function that the user has named."""
        needs = sum(each.default is each.empty
                    for each in parameters(self._callables[name]))
        usual = "histories" if needs == 2 else "freeCodeCamp"
        if self._first_parameter(name) in OBSERVATION:
            return Candidate("Kaggle", name)
        if self._gives_a_move(usual, name):
            return Candidate(usual, name)
        if self._is_an_agent(name):
            return Candidate("Kaggle", name)
        if self._gives_a_move("Kaggle", name):
            return Candidate("Kaggle", name, _only_a_guess(name))
        # No format works. Use the most likely one, so that the match reports
        # the error.
        return Candidate(usual, name)

    def _kaggle(self) -> Candidate:
        """Choose the file's last function as the bot, as Kaggle does.

        But if the last function is only a helper, choose the nearest function
        above it that looks like a Kaggle agent.
        """
        last = self._last
        others = [name for name in self._agents if name != last]
        if last not in self._agents:
            if not others:
                return Candidate("Kaggle", last, _only_a_guess(last))
            if self._is_a_helper(last, others[-1]):
                return Candidate("Kaggle", others[-1], (
                    f"{others[-1]} plays here, but Kaggle would play {last}, "
                    "the file's last function. Put the agent last."))
        alternatives = [name for name in others if not self._uses(last, name)]
        return Candidate("Kaggle", last, (
            f"{last} plays, as on Kaggle, because it is the file's last "
            f"function. To play {' or '.join(alternatives)}, name it after "
            f"the file, as in FILE:{alternatives[-1]}.")
            if alternatives else "")

    def _is_a_helper(self, name: str, agent: str) -> bool:
        if self._uses(agent, name):
            return True
        wraps_the_agent = self._uses(name, agent) and self._arity(name) > 0
        return not (wraps_the_agent or self._gives_a_move("Kaggle", name))

    def _is_an_agent(self, name: str) -> bool:
        """Return True if a function looks like a Kaggle agent."""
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

    def _gives_a_move(self, adapter: str, name: str) -> bool:
        bot = ADAPTERS[adapter](self._game_type, self._source, name, 1_000)
        try:
            bot.start()
            return bool(bot.gives_a_move())
        except Exception:  # noqa: BLE001
            return False


def _is_library(function: Any) -> bool:
    """Return True if a function comes from the standard library or rps."""
    package = str(getattr(function, "__module__", "")).partition(".")[0]
    return inspect.isroutine(function) and (
        package == "rps" or package in sys.stdlib_module_names)


def _only_a_guess(name: str) -> str:
    return (f"{name} is taken for a Kaggle agent, which is only a guess. It "
            "is given (observation, configuration), and 0, 1 and 2 are read "
            "as rock, paper and scissors. If that is not what it expects, see "
            "the formats in docs/bot-reference.md.")
