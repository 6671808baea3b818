"""Making a connection, at first and after each loss, with the friend alone."""

import errno
import socket
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from math import inf
from threading import Thread
from time import monotonic, sleep

from rps.network import connection as connection_module
from rps.network.connection import (
    VERSION,
    BadSignature,
    CodeRefused,
    NotRps,
    OtherVersion,
    Wire,
    new_code,
)
from rps.network.messages import GUEST, HOST, ProtocolError
from rps.network.protocol import Stop
from rps.network.session import Session
from rps.support.errors import UserError
from rps.support.text import one_line

CONNECT_SECONDS, RETRY_SECONDS = 10, 0.1
FIRST_TRIES = 5  # if the connection keeps being cut before the first hello
NOTICE_SECONDS = 30  # between two notices of one kind, to the host
MOST_STRANGERS = 100  # connected at once; the earliest then makes room
EVERYWHERE = ("", "::")  # these listen at every address, IPv4 and IPv6


class Busy(ConnectionError):
    """Another rps is connected to the host."""


class Listener:
    """Waits at an `address`, and lets in whoever has the `code`."""

    def __init__(self, address: str, port: int) -> None:
        self.code = new_code()
        try:
            self.socket = _listen(address, port)
        except (OSError, UnicodeError) as error:
            if getattr(error, "errno", 0) == errno.EADDRINUSE:
                raise UserError(f"port {port} is in use. Choose another, or "
                                "add --port 0 for any free one.") from None
            raise UserError(one_line(
                f"cannot listen at {address or 'this computer'}, port {port} "
                f"({_cause(error)}). Try another --listen or --port.")
            ) from None
        self._strangers: deque[Wire] = deque()
        self._last_notices: dict[type, float] = {}

    def start(self, session: Session, notify: Callable[[str], object]) -> None:
        """Serve the friend on other threads, and `notify` of failed tries."""
        self._session, self._notify = session, notify
        Thread(target=self._keep_accepting, daemon=True).start()

    def _keep_accepting(self) -> None:
        while not self._session.side.is_closed:
            try:
                connection, (caller, *_) = self.socket.accept()
            except OSError:  # such as a caller who has already gone
                sleep(RETRY_SECONDS)
                continue
            self._strangers.append(wire := Wire(connection, HOST))
            if len(self._strangers) > MOST_STRANGERS:
                with suppress(IndexError):
                    self._strangers.popleft().hang_up()
            Thread(target=self._admit, daemon=True,
                   args=[wire, caller.removeprefix("::ffff:")]).start()

    def _admit(self, wire: Wire, caller: str) -> None:
        try:
            wire.greet(self.code)
            guest_id = _read_hello(wire)
            self._strangers.remove(wire)
            if self._session.claim(wire, guest_id):
                self._session.serve(wire)
            else:
                wire.write({"type": "busy"})
        except BadSignature as error:
            self._tell_of(error, f"Someone at {caller} tried a wrong code.")
            wire.refuse_code()
        except OtherVersion as error:
            self._tell_of(error, (
                f"Someone at {caller} tried to join with version {error} of "
                f"the protocol. This rps has version {VERSION}."))
        except (OSError, ValueError):
            pass
        finally:
            wire.close()

    def _tell_of(self, error: Exception, notice: str) -> None:
        last = self._last_notices.get(type(error), -inf)
        if monotonic() - last > NOTICE_SECONDS:
            self._last_notices[type(error)] = monotonic()
            self._notify(notice)


class Connector:
    """Connects to the one address that was typed."""

    def __init__(self, name: str, port: int, code: str) -> None:
        self._name, self._port, self._code = name, port, code

    def start(self, session: Session, notify: Callable[[str], object]) -> None:
        """Connect, or refuse. Then keep connected, on another thread."""
        self._session = session
        wire = self._first_connection(notify)
        Thread(target=self._keep_connected, args=[wire], daemon=True).start()

    def _first_connection(self, notify: Callable[[str], object]) -> Wire:
        place = one_line(f"{self._name}, port {self._port}")
        # That is time enough for the host to notice that a guest has gone.
        deadline = monotonic() + 1.5 * connection_module.SILENCE_SECONDS
        cuts, notice = 0, "The host still has a guest. Waiting for a place."
        while cuts < FIRST_TRIES and monotonic() < deadline:
            try:
                return self._connect(self._dial_or_refuse(place))
            except NotRps:
                raise UserError(f"what answers at {place} is not rps host. "
                                "Check the address.") from None
            except OtherVersion as other:
                raise UserError(
                    f"the host speaks version {other} of the protocol, and "
                    f"this rps version {VERSION}. Upgrade the older one."
                ) from None
            except CodeRefused:
                raise UserError("the host has refused that code. Check it "
                                "against the line that your friend was shown."
                                ) from None
            except Busy:
                if notice:
                    notify(notice)
                notice = ""
            except (OSError, ProtocolError):
                cuts += 1
            sleep(RETRY_SECONDS)
        if not notice:
            raise UserError("someone else has joined with that code, and is "
                            "still playing.")
        raise UserError(f"the connection to {place} was cut before rps host "
                        "answered. Check the address, and try again.")

    def _keep_connected(self, wire: Wire) -> None:
        session = self._session
        session.serve(wire)
        while not session.side.is_closed:
            try:
                session.serve(self._connect(self._dial()))
            except (CodeRefused, OtherVersion):  # a new host has that port
                session.do(lambda: session.side.abandon(Stop.LOST))
            except (OSError, ProtocolError):
                pass
            sleep(RETRY_SECONDS)

    def _dial_or_refuse(self, place: str) -> socket.socket:
        try:
            return self._dial()
        except (OSError, UnicodeError) as error:
            raise UserError(
                f"cannot reach {place} ({_cause(error)}). Check the address, "
                "that your friend's rps host is waiting, and their firewall."
            ) from None

    def _dial(self) -> socket.socket:
        return socket.create_connection((self._name, self._port),
                                        CONNECT_SECONDS)

    def _connect(self, connection: socket.socket) -> Wire:
        wire = Wire(connection, GUEST)
        try:
            wire.greet(self._code)
            wire.write({"type": "hello", "id": self._session.side.id})
            host_id = _read_hello(wire)
        except BaseException:
            wire.close()
            raise
        self._session.claim(wire, host_id)
        return wire


def _listen(address: str, port: int) -> socket.socket:
    if address in EVERYWHERE and socket.has_dualstack_ipv6():
        return socket.create_server(("", port), family=socket.AF_INET6,
                                    dualstack_ipv6=True)
    family, _, _, _, place = socket.getaddrinfo(
        address or "0.0.0.0", port, type=socket.SOCK_STREAM)[0]
    return socket.create_server(place, family=family)


def _read_hello(wire: Wire) -> str:
    """Return the other side's id."""
    hello = wire.read()
    if hello["type"] == "busy":
        raise Busy
    if hello["type"] != "hello":
        raise ProtocolError("no hello")
    return str(hello["id"])


def _cause(error: Exception) -> str:
    cause = getattr(error, "strerror", None) or str(error)
    return cause.partition(" (")[0]
