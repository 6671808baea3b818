"""Seeding a Python bot's chance, and seeing whether it draws on any."""

import os
import random
import sys
import time
from collections.abc import Callable
from typing import Any

from rps.classroom.python_host.observer import CHILDREN

CLOCKS = [name + unit for unit in ("", "_ns") for name in (
    "time", "monotonic", "perf_counter", "process_time")]
PLAIN_SEED = random.Random.seed


class Chance:
    """Seeds every generator, and sees if the bot in `copy` draws on any."""

    def __init__(self, copy: str) -> None:
        self._copy, self._is_drawn = copy, False
        self._state = random.getstate()
        sys.addaudithook(self._audit)
        for name in CLOCKS:
            setattr(time, name, self._noting(getattr(time, name), copy))
        os.getpid = self._noting(os.getpid, copy)
        os.urandom = self._noting(os.urandom, "")

    @property
    def is_drawn(self) -> bool:
        return self._is_drawn or random.getstate() != self._state

    def seed(self, seed: int) -> None:
        """Make every generator repeatable, those made later included."""
        is_drawn, entropy = self.is_drawn, random.Random(seed)

        def repeatable_seed(generator: random.Random, a: Any = None,
                            version: int = 2) -> None:
            # How many generators tempfile makes depends on the machine.
            maker = sys._getframe(2).f_globals.get("__name__")
            if a is None and maker != "tempfile":
                a, self._is_drawn = entropy.getrandbits(64), True
            PLAIN_SEED(generator, a, version)

        # numpy's generators and `secrets` draw their entropy through _urandom.
        vars(random)["_urandom"] = self._noting(entropy.randbytes, "")
        random.Random.seed = repeatable_seed  # type: ignore[assignment]
        random.seed = random._inst.seed
        random.seed()
        self._is_drawn, self._state = is_drawn, random.getstate()

    def _noting(self, function: Callable[..., Any], folder: str) -> Any:
        """Count a call as chance, if it comes from code in `folder`."""
        def noted(*arguments: Any) -> Any:
            if sys._getframe(1).f_code.co_filename.startswith(folder):
                self._is_drawn = True
            return function(*arguments)
        return noted

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        # datetime reads the clock in C, where no call can be seen.
        if event in CHILDREN or event == "compile" and (
                str(arguments[1]).startswith(self._copy)
                and "datetime" in str(arguments[0])):
            self._is_drawn = True
