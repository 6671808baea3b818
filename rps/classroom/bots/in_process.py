"""Guarding a class that exists only in this process, as in the REPL.

It gets what can be given without a process: fresh class attributes, a `random`
of its own, no prints, no keyboard, a clock, and faults for its exceptions.
"""

import _thread
import io
import os
import pickle
import random
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from traceback import walk_tb
from typing import Any

from rps.classroom.bots.clock import Clock
from rps.classroom.bots.options import Observed, RunOptions
from rps.classroom.faults import BotFailed, Progress
from rps.classroom.games.base import Position
from rps.classroom.python_host.adapters import ClassAdapter
from rps.classroom.python_host.blame import blame, locate
from rps.classroom.python_host.source import Source


class WatchedRandom(random.Random):
    """Notes in `seen` that the player has drawn on it."""

    def watched(self, seen: Observed) -> "WatchedRandom":
        self._seen = seen
        return self

    def random(self) -> float:
        self._seen.may_vary = True
        return super().random()

    def getrandbits(self, k: int, /) -> int:
        self._seen.may_vary = True
        return super().getrandbits(k)


@contextmanager
def running_here(name: str, cls: type, options: RunOptions,
                 seen: Observed) -> Iterator[Callable[[int], Any]]:
    """Do what Bot.running() promises, for a class."""
    states, streams = _shared_chance(), (sys.stdin, sys.stdout)
    guard = Guard(name, cls, options, seen)
    try:
        with (open(os.devnull, "w", encoding="utf-8") as nowhere,
              _interruptible()):
            sys.stdin, sys.stdout = io.StringIO(), nowhere
            yield guard.new_player
    finally:
        guard.clock.closed.set()
        sys.stdin, sys.stdout = streams
        _restore(states)


class Guard:
    """A player that passes each call on to an instance of `cls`."""

    def __init__(self, name: str, cls: type, options: RunOptions,
                 seen: Observed) -> None:
        self.name, self._seen = name, seen
        seen.may_vary = False
        self._class = _own_subclass(cls)
        self._bot = ClassAdapter(options.game_type, Source(""), name, 0)
        self._progress = Progress()
        self._thinking = False
        on_main_thread = threading.current_thread() is threading.main_thread()
        ring = self._interrupt if on_main_thread else lambda: None
        self.clock = Clock(options, self._progress, ring)

    def new_player(self, seed: int) -> "Guard":
        for module in _modules_of_chance():
            module.seed(seed)
        self._chance = _shared_chance()
        if hasattr(self._class, "rng"):  # in time for __init__ to use it
            self._class.rng = WatchedRandom(f"own {seed}").watched(self._seen)
        self._call(self._bot.build, self._class)
        self._progress.start()
        return self

    def move(self, position: Position = ()) -> Any:
        if position:
            self._progress.reach(position)
        return self._call(self._bot.move, position)

    def learn(self, my_move: str, their_move: str) -> None:
        self._progress.has_learned = True
        self._call(self._bot.learn, my_move, their_move)
        self._progress.round += 1

    def _call(self, method: Callable[..., Any], *arguments: Any) -> Any:
        _restore(self._chance)
        try:
            self._thinking = True
            self.clock.start()
            answer = None if self.clock.expired else method(*arguments)
            self._thinking = False
            self.clock.stop()
            if self.clock.check():  # C code cannot be interrupted
                raise KeyboardInterrupt
        except KeyboardInterrupt as interrupt:
            if not self.clock.expired:
                raise
            fault = self._progress.fault(
                "timeout", self.clock.complaint,
                *locate(list(walk_tb(interrupt.__traceback__))))
        except BaseException as error:  # noqa: BLE001
            fault = blame(error, self._progress, self._bot)
        else:
            before, self._chance = self._chance, _shared_chance()
            self._seen.may_vary = self._seen.may_vary or (
                pickle.dumps(before[1:]) != pickle.dumps(self._chance[1:])
                or before[0] != self._chance[0])
            return answer
        raise BotFailed(self.name, fault)

    def _interrupt(self) -> None:
        if not self._thinking:
            return  # the next call will find that the time is up
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:  # a real signal, which also ends a sleep()
            os.kill(os.getpid(), signal.SIGINT)


@contextmanager
def _interruptible() -> Iterator[None]:
    """Let the clock stop a class in a background job, which ignores SIGINT."""
    is_deaf = (signal.getsignal(signal.SIGINT) == signal.SIG_IGN
               and threading.current_thread() is threading.main_thread())
    if is_deaf:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        if is_deaf:
            signal.signal(signal.SIGINT, signal.SIG_IGN)


def _modules_of_chance() -> list[Any]:
    return [random, *filter(None, [sys.modules.get("numpy.random")])]


def _shared_chance() -> list[Any]:
    """Return the state of the generators that any code here can reseed."""
    _, *numpy = _modules_of_chance()
    return [random.getstate(), *(module.get_state() for module in numpy)]


def _restore(states: list[Any]) -> None:
    random.setstate(states[0])
    if states[1:]:
        sys.modules["numpy.random"].set_state(states[1])


def _own_subclass(cls: type) -> Any:
    """Return a subclass with its own copy of each class-level container."""
    copies = {}
    for name in dir(cls):
        value = getattr(cls, name, None)
        if not name.startswith("__") and isinstance(value, (list, dict, set)):
            with suppress(TypeError):  # it holds what cannot be copied
                copies[name] = deepcopy(value)
    return type(cls.__name__, (cls,), copies)
