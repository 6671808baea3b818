"""Running functions in worker processes, which exit as soon as rps does.

ProcessPoolExecutor is not used, because it would run the user's script again
in each worker, and its workers keep running if their parent is killed.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import suppress
from itertools import groupby
from queue import SimpleQueue
from threading import Thread
from typing import Any

from rps.bots.games.base import Coaching
from rps.bots.runner import launch
from rps.bots.runner.bot import Bot, ClassBot, HostedBot
from rps.bots.runner.checkup import Checkup, check_up
from rps.bots.runner.run_options import RunOptions
from rps.classroom.play.bot_match import (
    MatchResult,
    PlannedMatch,
    play_pairing,
)
from rps.classroom.play.cluster import Cluster
from rps.classroom.play.settings import Settings
from rps.support.errors import UserError

MAX_JOBS = 256


def cores() -> list[int]:
    """List the processors that this process may use."""
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


class Workers:
    """Runs functions in up to `capacity` processes, started as needed."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        # Each busy worker has a thread that waits for its answer.
        self._threads = ThreadPoolExecutor(capacity)
        self._started: list[subprocess.Popen[bytes]] = []
        self._idle: SimpleQueue[Any] = SimpleQueue()
        self._futures: set[Future[Any]] = set()

    def submit(self, function: Callable[..., Any], /, *arguments: Any
               ) -> Future[Any]:
        """Start function(*arguments). Both must be picklable."""
        self._futures = {each for each in self._futures if not each.done()}
        if len(self._started) <= min(len(self._futures), self.capacity - 1):
            self._start_worker()
        future = self._threads.submit(self._call, function, arguments)
        self._futures.add(future)
        return future

    def first_done(self, started: Collection[Future[Any]]) -> Future[Any]:
        return next(as_completed(started))

    def close(self) -> None:
        """Stop every worker, even if it is busy."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._started:
            with suppress(OSError):
                worker.stdin.close()  # type: ignore[union-attr]
        self._threads.shutdown()
        for worker in self._started:
            with worker:  # Closes the pipes, and waits for the worker to exit.
                pass

    def _start_worker(self) -> None:
        worker = launch.start_detached(
            launch.python_running(__name__),
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        if sys.platform == "linux":
            # Pin the worker and its bots to one core. Only one of them runs at
            # a time, and waking a process on another core takes longer than
            # playing a round. The index includes our process id, so that two
            # tournaments running at once tend to use different cores.
            index = (os.getpid() + len(self._started)) % len(cores())
            with suppress(OSError):
                os.sched_setaffinity(worker.pid, [cores()[index]])
        self._started.append(worker)
        self._idle.put(worker)

    def _call(self, function: Callable[..., Any], arguments: Any) -> Any:
        worker = self._idle.get()
        try:
            pickle.dump((function, arguments), worker.stdin)
            worker.stdin.flush()
            answer, error = pickle.load(worker.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise UserError("a worker process has died") from None
        finally:
            self._idle.put(worker)
        if error:
            raise error
        return answer


def main() -> None:
    """Run a worker process, until its parent closes its standard input.

    The work is done on another thread, so that the main thread notices the end
    of input at once.
    """
    requests: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_work, args=[requests], daemon=True).start()
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    with launch.launcher.halted():
        os._exit(0)


def _work(requests: SimpleQueue[Any]) -> None:
    outcome: tuple[object, Exception | None]
    while True:
        function, arguments = requests.get()
        try:
            outcome = function(*arguments), None
        except Exception as error:  # noqa: BLE001
            outcome = None, error
        with suppress(OSError):
            pickle.dump(outcome, sys.stdout.buffer)
            sys.stdout.buffer.flush()


def play_matches(pool: Workers | Cluster,
                 batches: Iterable[list[PlannedMatch]], settings: Settings
                 ) -> Iterator[tuple[PlannedMatch, MatchResult]]:
    """Play the batches, yielding (match, result) pairs as each batch ends."""
    started: dict[Future[list[MatchResult]], list[PlannedMatch]] = {}

    def next_to_end() -> Iterator[tuple[PlannedMatch, MatchResult]]:
        future = pool.first_done(started)
        return zip(started.pop(future), future.result())

    # Take the next batch only when a worker is free, so that the batch can be
    # skipped if one of its bots has failed in the meantime.
    for batch in batches:
        if not any(isinstance(bot, ClassBot) for bot in batch[0][:2]):
            started[pool.submit(play_pairing, batch, settings,
                                isinstance(pool, Workers))] = batch
        else:
            yield from zip(batch, play_pairing(batch, settings))
        while len(started) >= pool.capacity or any(map(Future.done, started)):
            yield from next_to_end()
    while started:
        yield from next_to_end()


def check_bots(pool: Workers | Cluster, bots: Sequence[Bot],
               options: RunOptions, seed: int = 0,
               coaching: Coaching = Coaching.ALL) -> Iterator[Checkup]:
    """Check each bot, and yield the results in the order of `bots`."""
    def batch_of(bot: Bot) -> object:
        # A sandbox is slow to start, so the bots in one file share a sandbox.
        if options.sandbox and isinstance(bot, HostedBot) and bot.path:
            return bot.path
        return bot

    how = options, seed, coaching
    batches = [list(batch) for _, batch in groupby(bots, batch_of)]
    futures = [None if isinstance(batch[0], ClassBot)
               else pool.submit(check_up, batch, *how) for batch in batches]
    for batch, future in zip(batches, futures):
        yield from (pool.first_done([future]).result() if future
                    else check_up(batch, *how))
