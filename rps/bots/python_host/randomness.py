"""Seeding a Python bot's random numbers, and detecting whether it uses any."""

import os
import random
import re
import sys
import time
from typing import Any

from rps.bots.python_host.file_access import (
    CHILDREN,
    Watched,
    is_called_by_bot,
)

# Functions whose results differ between matches, as {module: function names}.
VARYING: dict[Any, list[str]] = {
    time: [*(name + unit for unit in ("", "_ns") for name in (
        "time", "monotonic", "perf_counter", "process_time", "thread_time",
        "clock_gettime")),
        "localtime", "gmtime", "strftime", "ctime", "asctime"],
    os: ["times", "getpid", "getppid", "urandom", "getrandom", "getloadavg"]}
# A bot can also get varying values, such as the time or a memory address, from
# datetime, id() and the like. These are written in C, and rps cannot intercept
# calls to them. So it searches the bot's source code for this pattern instead.
UNWATCHABLE = re.compile(r"datetime|getrusage|get_ident|st_[acm]time"
                         r"|get[acm]time|\b(id|hash)\(")
# Python stores small objects in blocks of memory called pools. Each pool is
# POOL_BYTES long, and holds objects of one size. move_addresses() adds padding
# for each size in OBJECT_SIZES, which is also in bytes.
OBJECT_SIZES, POOL_BYTES = range(48, 513, 16), 2**14
PLAIN_SEED = random.Random.seed


class Randomness:
    """Seeds a bot's random numbers, and records whether the bot uses any.

    `copy` is the folder that contains the bot's files.
    """

    def __init__(self, copy: str) -> None:
        self._copy, self._is_used = copy, False
        self._state = random.getstate()
        sys.addaudithook(self._audit)
        self._padding: list[object] = []
        for module, names in VARYING.items():
            for name in filter(vars(module).get, names):
                setattr(module, name, Watched(module, name, self._note))

    @property
    def is_used(self) -> bool:
        return self._is_used or random.getstate() != self._state

    def seed(self, seed: int) -> None:
        """Seed the `random` module, and any generator that is made later."""
        is_used, entropy = self.is_used, random.Random(seed)

        def repeatable_seed(generator: random.Random, a: Any = None,
                            version: int = 2) -> None:
            # Give each unseeded generator the next seed from `entropy`. Skip
            # those that tempfile creates: it creates more on some machines
            # than on others, which would change the seeds left for the bot.
            caller = sys._getframe(2).f_globals.get("__name__")
            if a is None and caller != "tempfile":
                a, self._is_used = entropy.getrandbits(64), True
            PLAIN_SEED(generator, a, version)

        def repeatable_bytes(size: int) -> bytes:
            self._is_used = True
            return entropy.randbytes(size)

        # numpy's generators and `secrets` draw their entropy through _urandom.
        vars(random)["_urandom"] = repeatable_bytes
        random.Random.seed = repeatable_seed  # type: ignore[assignment]
        random.seed = random._inst.seed
        random.seed()
        self._is_used, self._state = is_used, random.getstate()

    def move_addresses(self, seed: int) -> None:
        """Allocate random padding, so that later objects' addresses vary.

        Otherwise every forked process would use the same memory addresses. A
        bot whose moves depend on addresses would then seem deterministic.
        """
        lengths = _padding_lengths(seed)
        # Keep references to the padding, and to `lengths` and `filler`. If any
        # of them were freed, Python would put one of the bot's objects in the
        # freed memory, so that object would have a predictable address.
        self._padding += [lengths, filler := map(bytes, lengths)]
        self._padding.extend(filler)

    def _note(self, *_: object) -> None:
        self._is_used = self._is_used or is_called_by_bot(self._copy)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in CHILDREN or event == "compile" and (
                str(arguments[1]).startswith(self._copy)
                and UNWATCHABLE.search(str(arguments[0]))):
            self._is_used = True


def _padding_lengths(seed: int) -> list[int]:
    rng, empty = random.Random(seed), sys.getsizeof(b"")
    return [size - empty for size in OBJECT_SIZES
            for _ in range(rng.randrange(POOL_BYTES // size))]
