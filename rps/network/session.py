"""Runs one side of the protocol, across any number of reconnections.

Background threads read from the connection and send pings. The protocol
therefore keeps running while the main thread waits for a person or a bot.
"""

from collections.abc import Callable
from threading import Condition, Thread
from time import monotonic, sleep

from rps.network.connection import Connection
from rps.network.messages import HOST, ProtocolError
from rps.network.protocol import Event, Reaction, Side, StopReason

PING_SECONDS = 3.0


class Session:
    """Connects a protocol `side` to the network, and makes it thread-safe.

    `report` is called with each Event, and may be called on any thread.
    """

    def __init__(self, side: Side, report: Callable[[Event], object]) -> None:
        self.side, self._report = side, report
        # Hold this Condition's lock when using `side` or `_connection`.
        self._changed = Condition()
        self._connection: Connection | None = None
        self._friend_id = ""  # The Side.id of the process at the other end.
        self._last_ready = monotonic()
        Thread(target=self._keep_pinging, daemon=True).start()

    def apply(self, step: Callable[[], Reaction]) -> None:
        """Run `step`, then send its messages and report its events.

        `step` calls a method of the Side, and runs with the lock held.
        """
        with self._changed:
            if self.side.is_ready:
                self._last_ready = monotonic()
            messages, events = step()
            for message in messages:
                self._write(message)
            self._changed.notify_all()
        for event in events:
            self._report(event)

    def wait_for(self, condition: Callable[[], object],
                 seconds: float) -> bool:
        """Wait until `condition()` is true, or this side has closed.

        `seconds` is the timeout. Return False if the wait timed out.
        """
        with self._changed:
            return bool(self._changed.wait_for(
                lambda: condition() or self.side.is_closed, seconds))

    def seconds_offline(self) -> float:
        return 0 if self.side.is_ready else monotonic() - self._last_ready

    def claim(self, connection: Connection, friend_id: str) -> bool:
        """Make `connection` the current connection, and return True.

        `friend_id` identifies the process at the other end. Return False if a
        different process is already connected. If the same process is already
        connected, replace its old connection, which may have failed unnoticed.
        """
        with self._changed:
            if self._connection and friend_id != self._friend_id:
                return False
            while self._connection:
                self._connection.hang_up()
                # Wait for the reading thread to release the old connection.
                self._changed.wait()
            self._connection, self._friend_id = connection, friend_id
            if self.side.role == HOST:
                self._write({"type": "hello", "id": self.side.id})
            for message in self.side.connect().messages:
                self._write(message)
            return True

    def serve(self, connection: Connection) -> None:
        """Handle incoming messages until the connection or the side closes.

        The caller must first pass the connection to claim().
        """
        try:
            while not self.side.is_closed:
                self._receive(connection)
        except ProtocolError as error:
            # The other side broke the protocol, so abandon the match. But if
            # it is a guest who has not finished joining, just drop the
            # connection.
            if self.side.is_ready or self.side.role != HOST:
                offence = f"sent {error}"
                self.apply(
                    lambda: self.side.abandon(StopReason.VIOLATION, offence))
        except OSError:
            pass
        finally:
            self.apply(self._release)

    def hang_up(self) -> None:
        self.apply(lambda: self.side.abandon(StopReason.I_LEFT))
        if connection := self._connection:
            connection.hang_up()

    def _receive(self, connection: Connection) -> None:
        message = connection.read()
        if message["type"] != "ping":
            self.apply(lambda: self.side.receive(message))

    def _release(self) -> Reaction:
        assert self._connection
        self._connection.hang_up()
        self._connection.close()
        self._connection = None
        return self.side.disconnect()

    def _keep_pinging(self) -> None:
        while not self.side.is_closed:
            sleep(PING_SECONDS)
            with self._changed:
                self._write({"type": "ping"})

    def _write(self, message: dict[str, object]) -> None:
        if self._connection:
            try:
                self._connection.write(message)
            except OSError:
                # Drop the broken connection. The message can safely be lost,
                # because the protocol catches up after reconnecting.
                self._connection.hang_up()
