"""A Dask cluster, in the shape of rps.tournament.workers.Workers."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from rps.errors import Refusal, require

PATIENCE = 10  # seconds to wait for the scheduler, and for its first worker


class Cluster:
    """Runs functions on the workers of the scheduler at `address`."""

    def __init__(self, address: str) -> None:
        require("--scheduler", "distributed", extra="cluster")
        import distributed

        self._address = address
        connect: Any = distributed.Client
        try:
            # A Client that is given nonsense takes long to give up.
            distributed.comm.addressing.resolve_address(address)
            self._client = connect(address, timeout=PATIENCE,
                                   set_as_default=False)
        except (OSError, ValueError, AssertionError) as error:
            raise self._failure(error) from None
        try:
            self._client.wait_for_workers(1, timeout=PATIENCE)
        except distributed.TimeoutError:
            self._client.close()
            raise self._failure("it has no workers") from None
        # One match in hand for each thread hides the network's delay.
        self.capacity = 2 * sum(self._client.nthreads().values())
        self._executor = self._client.get_executor(pure=False)

    def submit(self, function: Callable[..., Any], /, *arguments: Any
               ) -> Future[Any]:
        """Start function(*arguments), which must be picklable."""
        future: Future[Any] = self._executor.submit(function, *arguments)
        return future

    def result(self, future: Future[Any]) -> Any:
        try:
            return future.result()
        except Refusal:
            raise
        except Exception as error:  # noqa: BLE001
            raise self._failure(repr(error)) from None

    def close(self) -> None:
        """Cancel what is unfinished, and leave the cluster running."""
        self._client.close()

    def _failure(self, cause: object) -> Refusal:
        """Return the error for a cluster that cannot do the work."""
        return Refusal(f"cannot use the cluster at {self._address}: {cause}")
