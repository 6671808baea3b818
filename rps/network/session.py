"""Running one side of the protocol over one connection after another.

Other threads read the connection and ping it, so the protocol goes on whatever
the person or the bot on the main thread is doing.
"""

from collections.abc import Callable
from threading import Condition, Thread
from time import monotonic, sleep

from rps.network.connection import Wire
from rps.network.messages import HOST, ProtocolError
from rps.network.protocol import Event, Reaction, Side, Stop

PING_SECONDS = 3.0


class Session:
    """Owns a `side`, and calls `report` with each event, on any thread."""

    def __init__(self, side: Side, report: Callable[[Event], object]) -> None:
        self.side, self._report = side, report
        self._changed = Condition()  # its lock guards the side and the wire
        self._wire: Wire | None = None
        self._friend_id = ""  # of whoever is on the wire
        self._last_ready = monotonic()
        Thread(target=self._keep_pinging, daemon=True).start()

    def do(self, step: Callable[[], Reaction]) -> None:
        """Call one of the side's methods, and carry out its reaction."""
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
        """Wait until a condition holds or the side is closed. Say if so."""
        with self._changed:
            return bool(self._changed.wait_for(
                lambda: condition() or self.side.is_closed, seconds))

    def seconds_offline(self) -> float:
        return 0 if self.side.is_ready else monotonic() - self._last_ready

    def claim(self, wire: Wire, friend_id: str) -> bool:
        """Make a new connection the current one, unless another rps has it.

        The same rps may come back before its old connection is seen to fail.
        """
        with self._changed:
            if self._wire and friend_id != self._friend_id:
                return False
            while self._wire:
                self._wire.hang_up()
                self._changed.wait()  # for its reader to release it
            self._wire, self._friend_id = wire, friend_id
            if self.side.role == HOST:
                self._write({"type": "hello", "id": self.side.id})
            for message in self.side.connect().messages:
                self._write(message)
            return True

    def serve(self, wire: Wire) -> None:
        """Read a claimed connection until it is lost, or the side closes."""
        try:
            while not self.side.is_closed:
                self._receive(wire)
        except ProtocolError as error:
            # A guest who has not joined cannot end the host's match.
            if self.side.is_ready or self.side.role != HOST:
                offence = f"sent {error}"
                self.do(lambda: self.side.abandon(Stop.VIOLATION, offence))
        except OSError:
            pass
        finally:
            self.do(self._release)

    def hang_up(self) -> None:
        self.do(lambda: self.side.abandon(Stop.I_LEFT))
        if wire := self._wire:
            wire.hang_up()

    def _receive(self, wire: Wire) -> None:
        message = wire.read()
        if message["type"] != "ping":
            self.do(lambda: self.side.receive(message))

    def _release(self) -> Reaction:
        assert self._wire
        self._wire.hang_up()
        self._wire.close()
        self._wire = None
        return self.side.disconnect()

    def _keep_pinging(self) -> None:
        while not self.side.is_closed:
            sleep(PING_SECONDS)
            with self._changed:
                self._write({"type": "ping"})

    def _write(self, message: dict[str, object]) -> None:
        if self._wire:
            try:
                self._wire.write(message)
            except OSError:  # the protocol makes up for it on reconnecting
                self._wire.hang_up()
