"""Runs a Python bot behind the line protocol, in a process of its own.

Between rps and this host the protocol has two more lines. "survey" asks what
the file holds, and any request may be answered by "fault" and its JSON.
"""

import io
import json
import os
import random
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from traceback import walk_stack
from types import FrameType
from typing import Any, NoReturn

from rps.bots.faults import Fault, Progress
from rps.bots.inside.adapters import ADAPTERS, Adapter
from rps.bots.inside.blame import blame, blame_input, locate
from rps.bots.inside.formats import survey
from rps.bots.inside.source import Source
from rps.bots.limits import SMALL_READ, confine
from rps.rules import MOVES

ANSWERS = {move: f"{move}\n".encode() for move in MOVES}
LESSONS = {f"learn {mine} {theirs}".encode(): (mine, theirs)
           for mine in MOVES for theirs in MOVES}
PLAIN_SEED = random.Random.seed


def main(job: str) -> NoReturn:
    """Host a bot in a new interpreter."""
    host(json.loads(job))


def host(job: dict[str, Any]) -> NoReturn:
    """Host a bot on standard input and output, until the input ends."""
    confine()
    Host(job).run()


class Host:
    """Keeps the protocol's streams, and the keyboard, away from the bot."""

    def __init__(self, job: dict[str, Any]) -> None:
        self._job = job
        self._progress = Progress()
        self._bot: Adapter | None = None
        self._source = Source(Path(job.get("path", "")))
        self._requests, self._answers = lines_of(os.dup(0)), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._prints = sys.stdout = sys.stderr = os.fdopen(
            1, "w", encoding="utf-8", errors="replace", closefd=False)
        sys.stdin = io.TextIOWrapper(io.BufferedReader(NoKeyboard(self)))
        sys.argv = [str(self._source.path)]
        tempfile.tempdir = None  # forget the fork server's
        signal.signal(signal.SIGTERM, self._time_up)

    def run(self) -> NoReturn:
        reserve = bytes(2**23)  # room to report that memory has run out
        try:
            self._serve()
        except BaseException as error:  # noqa: BLE001
            del reserve
            self.report(blame(error, self._progress, self._bot))
        os._exit(0)

    def report(self, fault: Fault) -> NoReturn:
        """Tell rps, and exit at once, so no `except:` can swallow it."""
        with suppress(Exception):
            self._prints.flush()
        self._say("fault", fault)
        os._exit(1)

    def refuse_input(self) -> NoReturn:
        self.report(blame_input(list(walk_stack(sys._getframe()))[::-1],
                                self._progress))

    def _time_up(self, _: int, frame: FrameType | None) -> NoReturn:
        frames = list(walk_stack(frame))[::-1]
        self.report(self._progress.fault("timeout", "it was told to stop",
                                         *locate(frames)))

    def _say(self, word: str, content: object) -> None:
        os.write(self._answers, f"{word} {json.dumps(content)}\n".encode())

    def _serve(self) -> None:
        for line in self._requests:
            match line.split():
                case [b"survey"]:
                    seed_everything(0)
                    self._say("survey", survey(self._source, self._job))
                case [b"start", b"rps", seed, rounds]:
                    self._play_rps(self._start(int(seed), int(rounds)))
                case [b"start", b"nim", seed]:
                    bot = self._start(int(seed), 0)
                case [b"move", *sizes]:
                    rows = self._progress.position = tuple(map(int, sizes))
                    os.write(self._answers, b"%d %d\n" % bot.nim_move(rows))

    def _start(self, seed: int, rounds: int) -> Adapter:
        seed_everything(seed)
        adapter = ADAPTERS[self._job["format"]]
        self._bot = adapter(self._source, self._job.get("name", ""), rounds)
        self._bot.start()
        os.write(self._answers, b"ready\n")
        return self._bot

    def _play_rps(self, bot: Adapter) -> None:
        self._progress.round = 1
        moved = False
        for line in self._requests:
            if line == b"move":
                os.write(self._answers, ANSWERS[bot.move()])
                moved = True
            elif line in LESSONS:
                if not moved:  # a resumed game: most bots learn as they move
                    bot.move()
                self._progress.has_learned = True
                bot.learn(*LESSONS[line])
                self._progress.round += 1
                moved = False


class NoKeyboard(io.RawIOBase):
    """Standard input, for a bot: reading it is a fault."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object, /) -> NoReturn:
        self._host.refuse_input()


def lines_of(stream: int) -> Iterator[bytes]:
    """Yield each line, bare. This costs less than a file object does."""
    unfinished = b""
    while received := os.read(stream, SMALL_READ):
        lines = (unfinished + received).split(b"\n")
        unfinished = lines.pop()
        yield from lines


def seed_everything(seed: int) -> None:
    """Make every generator repeatable, those made later included."""
    entropy = random.Random(seed)

    def repeatable_seed(self: random.Random, a: Any = None,
                        version: int = 2) -> None:
        PLAIN_SEED(self, entropy.getrandbits(64) if a is None else a, version)

    # numpy's generators and `secrets` draw their entropy through _urandom.
    random._urandom = entropy.randbytes  # type: ignore[attr-defined]
    random.Random.seed = repeatable_seed  # type: ignore[method-assign]
    random.seed = random._inst.seed
    random.seed()
