"""Guarding a class that exists only in this process, as in the REPL.

It gets what can be given without a process: fresh class attributes, a `random`
of its own, no prints, no keyboard, a clock, and faults for its exceptions.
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
from rps.bots.python_host.diagnosis import blame, locate
from rps.bots.python_host.randomness import VARYING
from rps.bots.python_host.source import Source
from rps.bots.runner.clock import Clock
from rps.bots.runner.process import Runner

VARY_IN_C = {*chain(*VARYING.values()), "id", "hash", "datetime.now",
             "datetime.today", "datetime.utcnow", "date.today", "Random.seed"}


class WatchedRandom(random.Random):
    """Notes in `runner` that the player has drawn on it."""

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
    """Do what Bot.running() promises, for a class."""
    guard = Guard(name, cls, runner)
    with ExitStack() as ending:
        ending.callback(_restore, _shared_chance())
        ending.callback(guard.clock.closed.set)
        # A background job ignores SIGINT, by which the clock stops a class.
        if guard.can_be_stopped and (
                signal.getsignal(signal.SIGINT) == signal.SIG_IGN):
            signal.signal(signal.SIGINT, signal.default_int_handler)
            ending.callback(signal.signal, signal.SIGINT, signal.SIG_IGN)
        ending.enter_context(redirect_stdout(ending.enter_context(
            open(os.devnull, "w", encoding="utf-8"))))
        ending.callback(setattr, sys, "stdin", sys.stdin)
        sys.stdin = io.StringIO()
        yield guard.new_player


class Guard:
    """A player that passes each call on to an instance of `cls`."""

    def __init__(self, name: str, cls: type, runner: Runner) -> None:
        self.name, self._runner = name, runner
        runner.may_vary = False
        self._class = _own_subclass(cls)
        self._bot = ClassAdapter(runner.options.game_type, Source(""), name, 0)
        self._moment = Moment()
        self._thinking = False
        self.can_be_stopped = current_thread() is main_thread()
        self.clock = Clock(runner.options, self._moment, self._interrupt)

    def new_player(self, seed: int) -> "Guard":
        for module in _modules_of_chance():
            module.seed(seed)
        self._chance = _shared_chance()
        if hasattr(self._class, "rng"):  # in time for __init__ to use it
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
        _restore(self._chance)
        try:
            self._thinking = True
            self.clock.start()
            answer = None if self.clock.expired else self._watching(
                method, *arguments)
            self._thinking = False
            self.clock.stop()
            if self.clock.check():  # C code cannot be interrupted
                raise KeyboardInterrupt
        except KeyboardInterrupt as interrupt:
            if not self.clock.expired:
                raise
            fault = self._moment.fault(
                "timeout", self.clock.complaint,
                *locate(list(walk_tb(interrupt.__traceback__))))
        except BaseException as error:  # noqa: BLE001
            fault = blame(error, self._moment, self._bot)
        else:
            before, self._chance = self._chance, _shared_chance()
            self._runner.may_vary = self._runner.may_vary or (
                pickle.dumps(before[1:]) != pickle.dumps(self._chance[1:])
                or before[0] != self._chance[0])
            return answer
        raise BotFailed(self.name, fault)

    def _watching(self, method: Callable[..., Any], *arguments: Any) -> Any:
        """See if a call reads a clock, an address or a new generator."""
        def see(frame: object, event: str, function: Any) -> None:
            if event == "c_call" and function.__qualname__ in VARY_IN_C:
                self._runner.may_vary = True

        if self._runner.may_vary or sys.getprofile():  # which is the user's
            self._runner.may_vary = True
            return method(*arguments)
        # A garbage collection runs other code, which may also read a clock.
        was_collecting = gc.isenabled()
        gc.disable()
        sys.setprofile(see)
        try:
            return method(*arguments)
        finally:
            sys.setprofile(None)
            if was_collecting:
                gc.enable()

    def _interrupt(self) -> None:
        if not (self._thinking and self.can_be_stopped):
            return  # the next call will find that the time is up
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:  # a real signal, which also ends a sleep()
            os.kill(os.getpid(), signal.SIGINT)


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
