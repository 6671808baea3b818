"""Running matches on a Dask cluster.

The Cluster class has the same methods as the Workers class in workers.py.
"""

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
# How long to wait for the scheduler, and then for its first worker.
CONNECT_SECONDS = 10
# How long to wait for a new worker after the last worker has gone.
WORKER_WAIT_SECONDS = 30
# The timeout for fetching a result. After a timeout, rps checks that the
# cluster still has workers.
FETCH_SECONDS = 5


class ClusterFailed(UserError):
    """The cluster could not be reached, or stopped working."""


class Cluster:
    """Runs functions on the workers of the scheduler at `address`."""

    def __init__(self, address: str, notify: Callable[[str], object]) -> None:
        require("--scheduler", "distributed", extra="cluster")
        import distributed

        self._dask: Any = distributed
        self._address, self._notify = address, notify
        # Silence Dask's loggers, which would print a traceback for failures
        # that this class already reports.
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
        """Start function(*arguments). Both must be picklable."""
        future: Future[Any] = Future()
        try:
            # Without pure=False, Dask would merge tasks that have the same
            # arguments.
            self._tasks[future] = self._client.submit(function, *arguments,
                                                      pure=False)
        except Exception:  # noqa: BLE001
            raise self._failure("its scheduler has gone") from None
        return future

    def first_done(self, futures: Collection[Future[Any]]) -> Future[Any]:
        """Wait for one of `futures` to finish, and return that future.

        Raise ClusterFailed if the cluster has had no workers for too long.
        """
        no_workers_since = None
        while not (future := self._fetch(futures)):
            if self._count_threads():
                no_workers_since = None
            elif no_workers_since is None:
                no_workers_since = monotonic()
                self._notify("The cluster's last worker has gone. Waiting "
                             f"{WORKER_WAIT_SECONDS} s for another.")
            elif monotonic() - no_workers_since > WORKER_WAIT_SECONDS:
                raise self._failure("it has no workers left")
        return future

    def _fetch(self, futures: Collection[Future[Any]]) -> Future[Any] | None:
        """Return a finished future, or None if none finishes in a few seconds.

        This avoids Dask's executor interface, which reports an error if a
        worker dies while holding a result. Waiting on the tasks directly lets
        Dask compute the lost result again.
        """
        owners = {self._tasks[future]: future for future in futures}
        try:
            with self._client.as_current():
                [task, *_], _ = self._dask.wait([*owners], 1, FIRST_COMPLETED)
            owners[task].set_result(task.result(FETCH_SECONDS))
        except self._dask.TimeoutError:
            return None
        except UserError:
            raise
        except Exception as error:  # noqa: BLE001
            # The cause may be that the scheduler has gone. If so,
            # _count_threads() raises an error that says that clearly.
            self._count_threads()
            raise self._failure(repr(error)) from None
        del self._tasks[owners[task]]
        return owners[task]

    def close(self) -> None:
        """Cancel any unfinished tasks, and disconnect from the cluster."""
        if self._client:
            # Closing fails if the scheduler has already gone.
            with suppress(Exception):
                self._client.close(timeout=2)
        self._client = None
        self._tasks.clear()
        # Abandoned tasks log errors when they are garbage collected, so
        # collect them while the logs are still silenced.
        gc.collect()
        for log, level in self._log_levels.items():
            log.setLevel(level)

    def _connect(self) -> None:
        try:
            # Check the address first, because Client is slow to reject a bad
            # address.
            self._dask.comm.addressing.resolve_address(self._address)
            if self._address.startswith(("tls:", "wss:")) and not (
                    self._dask.Security().get_connection_args("client")[
                        "ssl_context"]):
                raise ValueError("Dask has no TLS certificates. Set them in "
                                 "its distributed.comm.tls configuration")
            self._client = self._dask.Client(
                self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, AssertionError) as error:
            raise self._failure(error) from None
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except (self._dask.TimeoutError, OSError):
            raise self._failure("it has no workers") from None
        # Allow two tasks per thread, one running and one queued, so that no
        # thread sits idle while its next task crosses the network.
        self.capacity = 2 * self._count_threads()

    def _count_threads(self) -> int:
        # Dask raises many types of exception for a lost scheduler.
        with suppress(Exception):
            return sum(self._client.nthreads().values())
        raise self._failure("its scheduler has gone")

    def _failure(self, cause: object) -> ClusterFailed:
        return ClusterFailed(
            f"cannot use the cluster at {self._address}: {cause}")
