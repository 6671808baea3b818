"""Running a bot whose class exists only in this process, as in the REPL.

The bot is isolated as far as is possible without a separate process:

- It gets fresh class attributes, and its own state for the `random` module.
- It cannot print or read input.
- It has a time limit.
- Any exception that it raises is reported as a Fault.
"""

import _thread
import gc
import io
import os
import pickle
import random
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from copy import deepcopy
from itertools import chain
from threading import current_thread, main_thread
from traceback import walk_tb
from typing import Any

from rps.bots.faults import BotFailed, Moment
from rps.bots.games.base import Position
from rps.bots.python_host.adapters import ClassAdapter
from rps.bots.python_host.diagnosis import fault_from_error, locate
from rps.bots.python_host.randomness import VARYING
from rps.bots.python_host.source import Source
from rps.bots.runner.clock import Clock
from rps.bots.runner.process import Runner

UNREPEATABLE_C_FUNCTIONS = {
    *chain(*VARYING.values()), "id", "hash", "datetime.now",
    "datetime.today", "datetime.utcnow", "date.today", "Random.seed"}


class WatchedRandom(random.Random):
    """A random number generator that sets `runner.may_vary` when used."""

    def watched(self, runner: Runner) -> "WatchedRandom":
        self._runner = runner
        return self

    def random(self) -> float:
        self._runner.may_vary = True
        return super().random()

    def getrandbits(self, k: int, /) -> int:
        self._runner.may_vary = True
        return super().getrandbits(k)


@contextmanager
def running_here(name: str, cls: type,
                 runner: Runner) -> Iterator[Callable[[int], Any]]:
    """Run the class `cls` for one match, in the same way as Bot.running()."""
    guard = Guard(name, cls, runner)
    with ExitStack() as cleanup:
        cleanup.callback(_restore, _random_states())
        cleanup.callback(guard.clock.closed.set)
        # When time is up, the clock interrupts the bot with SIGINT. If a shell
        # started rps in the background, SIGINT may be set to be ignored. In
        # that case, install Python's usual handler.
        if guard.can_be_stopped and (
                signal.getsignal(signal.SIGINT) == signal.SIG_IGN):
            signal.signal(signal.SIGINT, signal.default_int_handler)
            cleanup.callback(signal.signal, signal.SIGINT, signal.SIG_IGN)
        cleanup.enter_context(redirect_stdout(cleanup.enter_context(
            open(os.devnull, "w", encoding="utf-8"))))
        cleanup.callback(setattr, sys, "stdin", sys.stdin)
        sys.stdin = io.StringIO()
        yield guard.new_player


class Guard:
    """Wraps the bot class `cls` as a player, and enforces its time limit."""

    def __init__(self, name: str, cls: type, runner: Runner) -> None:
        self.name, self._runner = name, runner
        runner.may_vary = False
        self._class = _isolated_subclass(cls)
        self._bot = ClassAdapter(runner.options.game_type, Source(""), name, 0)
        self._moment = Moment()
        self._is_in_call = False
        self.can_be_stopped = current_thread() is main_thread()
        self.clock = Clock(runner.options, self._moment, self._interrupt)

    def new_player(self, seed: int) -> "Guard":
        for module in _random_modules():
            module.seed(seed)
        self._random_state = _random_states()
        # Set `rng` on the class, so that the bot's __init__ can use it.
        if hasattr(self._class, "rng"):
            self._class.rng = WatchedRandom(f"own {seed}").watched(
                self._runner)
        self._call(self._bot.build, self._class)
        self._moment.start()
        return self

    def move(self, position: Position = ()) -> Any:
        if position:
            self._moment.reach(position)
        return self._call(self._bot.move, position)

    def learn(self, my_move: str, their_move: str) -> None:
        self._moment.has_learned = True
        self._call(self._bot.learn, my_move, their_move)
        self._moment.round += 1

    def _call(self, method: Callable[..., Any], *arguments: Any) -> Any:
        _restore(self._random_state)
        try:
            self._is_in_call = True
            self.clock.start()
            answer = None if self.clock.expired else self._call_and_watch(
                method, *arguments)
            self._is_in_call = False
            self.clock.stop()
            # Check the time after the call too, because C code cannot be
            # interrupted.
            if self.clock.check():
                raise KeyboardInterrupt
        except KeyboardInterrupt as interrupt:
            if not self.clock.expired:
                raise
            fault = self._moment.fault(
                "timeout", self.clock.complaint,
                *locate(list(walk_tb(interrupt.__traceback__))))
        except BaseException as error:  # noqa: BLE001
            fault = fault_from_error(error, self._moment, self._bot)
        else:
            before, after = self._random_state, _random_states()
            self._random_state = after
            self._runner.may_vary = self._runner.may_vary or (
                pickle.dumps(before[1:]) != pickle.dumps(after[1:])
                or before[0] != after[0])
            return answer
        raise BotFailed(self.name, fault)

    def _call_and_watch(self, method: Callable[..., Any],
                        *arguments: Any) -> Any:
        """Call `method`, and record whether its result could vary by chance.

        The result could vary if the method reads a clock, uses a memory
        address, or creates a random number generator.
        """
        def on_event(frame: object, event: str, function: Any) -> None:
            if event == "c_call" and (
                    function.__qualname__ in UNREPEATABLE_C_FUNCTIONS):
                self._runner.may_vary = True

        # Skip the check if `may_vary` is already set. Also skip it if the user
        # is running a profiler, because sys.setprofile() would replace that
        # profiler. Without the check, assume that the result could vary.
        if self._runner.may_vary or sys.getprofile():
            self._runner.may_vary = True
            return method(*arguments)
        # Pause garbage collection. It could run unrelated code that reads a
        # clock, which would look as if the bot had read the clock.
        was_collecting = gc.isenabled()
        gc.disable()
        sys.setprofile(on_event)
        try:
            return method(*arguments)
        finally:
            sys.setprofile(None)
            if was_collecting:
                gc.enable()

    def _interrupt(self) -> None:
        if not (self._is_in_call and self.can_be_stopped):
            # The next call to the bot will notice the timeout instead.
            return
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:
            # Unlike interrupt_main(), a real signal can interrupt sleep().
            os.kill(os.getpid(), signal.SIGINT)


def _random_modules() -> list[Any]:
    return [random, *filter(None, [sys.modules.get("numpy.random")])]


def _random_states() -> list[Any]:
    """Return the states of the global generators of `random` and numpy."""
    _, *numpy = _random_modules()
    return [random.getstate(), *(module.get_state() for module in numpy)]


def _restore(states: list[Any]) -> None:
    random.setstate(states[0])
    if states[1:]:
        sys.modules["numpy.random"].set_state(states[1])


def _isolated_subclass(cls: type) -> Any:
    """Return a subclass with copies of the class's lists, dicts and sets.

    This stops a bot from using them to keep data from one match to the next.
    """
    copies = {}
    for name in dir(cls):
        value = getattr(cls, name, None)
        if not name.startswith("__") and isinstance(value, (list, dict, set)):
            # If the value cannot be copied, the subclass inherits it instead.
            with suppress(TypeError):
                copies[name] = deepcopy(value)
    return type(cls.__name__, (cls,), copies)
