"""Seeding a Python bot's chance, and seeing whether it draws on any."""

import os
import random
import re
import sys
import time
from typing import Any

from rps.bots.python_host.file_access import (
    CHILDREN,
    Watched,
    is_the_bots_doing,
)

# The functions whose answers differ from one match to the next, by module.
VARYING: dict[Any, list[str]] = {
    time: [*(name + unit for unit in ("", "_ns") for name in (
        "time", "monotonic", "perf_counter", "process_time", "thread_time",
        "clock_gettime")),
        "localtime", "gmtime", "strftime", "ctime", "asctime"],
    os: ["times", "getpid", "getppid", "urandom", "getrandom", "getloadavg"]}
# These read a clock or an address in C, where no call can be seen.
UNSEEN = re.compile(r"datetime|getrusage|get_ident|st_[acm]time|get[acm]time"
                    r"|\b(id|hash)\(")
# In bytes: of instances, and of the pools in which Python keeps them.
OBJECT_SIZES, POOL = range(48, 513, 16), 2**14
PLAIN_SEED = random.Random.seed


class Chance:
    """Seeds every generator, and sees if the bot in `copy` draws on any."""

    def __init__(self, copy: str) -> None:
        self._copy, self._is_drawn = copy, False
        self._state = random.getstate()
        sys.addaudithook(self._audit)
        self._ballast: list[object] = []
        for module, names in VARYING.items():
            for name in filter(vars(module).get, names):
                setattr(module, name, Watched(module, name, self._note))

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

        def repeatable_bytes(size: int) -> bytes:
            self._is_drawn = True
            return entropy.randbytes(size)

        # numpy's generators and `secrets` draw their entropy through _urandom.
        vars(random)["_urandom"] = repeatable_bytes
        random.Random.seed = repeatable_seed  # type: ignore[assignment]
        random.seed = random._inst.seed
        random.seed()
        self._is_drawn, self._state = is_drawn, random.getstate()

    def move_addresses(self, seed: int) -> None:
        """Take up some memory, as each fork would give the same addresses."""
        lengths = _ballast_lengths(seed)
        # Nothing may be freed after this, or its place is the next taken.
        self._ballast += [lengths, filler := map(bytes, lengths)]
        self._ballast.extend(filler)

    def _note(self, *_: object) -> None:
        self._is_drawn = self._is_drawn or is_the_bots_doing(self._copy)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in CHILDREN or event == "compile" and (
                str(arguments[1]).startswith(self._copy)
                and UNSEEN.search(str(arguments[0]))):
            self._is_drawn = True


def _ballast_lengths(seed: int) -> list[int]:
    rng, empty = random.Random(seed), sys.getsizeof(b"")
    return [size - empty for size in OBJECT_SIZES
            for _ in range(rng.randrange(POOL // size))]
