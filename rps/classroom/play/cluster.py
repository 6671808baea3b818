"""A Dask cluster, with the same methods as Workers."""

import gc
import logging
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future
from contextlib import suppress
from time import monotonic
from typing import Any

from rps.support.errors import UserError, require

NOISY_LOGS = ("distributed", "distributed.client", "asyncio",
              "tornado.application")
PATIENCE = 10  # seconds to wait for the scheduler, and for its first worker
PATIENCE_MID_RUN = 30  # seconds to wait for a worker, once the last has gone
FETCHING_TIME = 5  # seconds, before looking whether any worker is left


class ClusterFailed(UserError):
    """The cluster cannot do the work, or no longer can."""


class Cluster:
    """Runs functions on the workers of the scheduler at `address`."""

    def __init__(self, address: str, tell: Callable[[str], object]) -> None:
        require("--scheduler", "distributed", extra="cluster")
        import distributed

        self._dask: Any = distributed
        self._address, self._tell = address, tell
        # Dask logs a traceback for each failure that is explained here.
        self._log_levels = {log: log.level for log in map(
            logging.getLogger, NOISY_LOGS)}
        for log in self._log_levels:
            log.setLevel(logging.CRITICAL + 1)
        self._client: Any = None
        self._tasks: dict[Future[Any], Any] = {}
        try:
            self._connect()
        except BaseException:
            self.close()
            raise

    def submit(self, function: Callable[..., Any], /, *arguments: Any
               ) -> Future[Any]:
        """Start function(*arguments), which must be picklable."""
        future: Future[Any] = Future()
        try:
            # Dask would merge tasks that look alike, unless they are impure.
            self._tasks[future] = self._client.submit(function, *arguments,
                                                      pure=False)
        except Exception:  # noqa: BLE001
            raise self._failure("its scheduler has gone") from None
        return future

    def first_done(self, futures: Collection[Future[Any]]) -> Future[Any]:
        """Wait for one of `futures`, for as long as anyone is working."""
        deserted_since = None
        while not (future := self._fetch(futures)):
            if self._threads():
                deserted_since = None
            elif deserted_since is None:
                deserted_since = monotonic()
                self._tell("The cluster's last worker has gone. Waiting "
                           f"{PATIENCE_MID_RUN} s for another.")
            elif monotonic() - deserted_since > PATIENCE_MID_RUN:
                raise self._failure("it has no workers left")
        return future

    def _fetch(self, futures: Collection[Future[Any]]) -> Future[Any] | None:
        """Fetch a result, if one is soon to be had.

        If a worker dies holding one, Dask works it out again. Its own executor
        would report an error.
        """
        owners = {self._tasks[future]: future for future in futures}
        try:
            with self._client.as_current():
                [task, *_], _ = self._dask.wait([*owners], 1, FIRST_COMPLETED)
            owners[task].set_result(task.result(FETCHING_TIME))
        except self._dask.TimeoutError:
            return None
        except UserError:
            raise
        except Exception as error:  # noqa: BLE001
            self._threads()  # which says so, if the scheduler is the cause
            raise self._failure(repr(error)) from None
        del self._tasks[owners[task]]
        return owners[task]

    def close(self) -> None:
        """Cancel what is unfinished, and leave the cluster running."""
        if self._client:
            with suppress(Exception):  # its scheduler may have gone
                self._client.close(timeout=2)
        self._client = None
        self._tasks.clear()
        gc.collect()  # while quiet: an abandoned task complains as it goes
        for log, level in self._log_levels.items():
            log.setLevel(level)

    def _connect(self) -> None:
        try:
            # A Client that is given nonsense takes long to give up.
            self._dask.comm.addressing.resolve_address(self._address)
            if self._address.startswith(("tls:", "wss:")) and not (
                    self._dask.Security().get_connection_args("client")[
                        "ssl_context"]):
                raise ValueError("Dask has no TLS certificates. Set them in "
                                 "its distributed.comm.tls configuration")
            self._client = self._dask.Client(self._address, timeout=PATIENCE,
                                             set_as_default=False)
        except (OSError, ValueError, AssertionError) as error:
            raise self._failure(error) from None
        try:
            self._client.wait_for_workers(1, timeout=PATIENCE)
        except (self._dask.TimeoutError, OSError):
            raise self._failure("it has no workers") from None
        # One match in hand for each thread hides the network's delay.
        self.capacity = 2 * self._threads()

    def _threads(self) -> int:
        with suppress(Exception):  # Dask has many ways to say it
            return sum(self._client.nthreads().values())
        raise self._failure("its scheduler has gone")

    def _failure(self, cause: object) -> ClusterFailed:
        return ClusterFailed(
            f"cannot use the cluster at {self._address}: {cause}")
