"""Connects the host and the guest, and reconnects them after a drop.

The host uses a Listener, and the guest uses a Connector.
"""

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
    Connection,
    NotRps,
    VersionMismatch,
    new_code,
)
from rps.network.messages import GUEST, HOST, ProtocolError
from rps.network.protocol import StopReason
from rps.network.session import Session
from rps.support.errors import UserError
from rps.support.text import one_line

CONNECT_SECONDS, RETRY_SECONDS = 10, 0.1
# How many times the guest tries to join, if the connection keeps dropping
# before the host has said hello.
MAX_JOIN_ATTEMPTS = 5
# The host shows each kind of notice, such as "Someone tried a wrong code", at
# most once in this many seconds.
NOTICE_INTERVAL_SECONDS = 30
# The limit on unauthenticated connections. Beyond it, the oldest is dropped.
MAX_PENDING_CONNECTIONS = 100
# These addresses mean "listen on every address, both IPv4 and IPv6".
WILDCARD_ADDRESSES = ("", "::")


class HostBusy(ConnectionError):
    """The host already has a different guest connected."""


class Listener:
    """Listens for connections, and admits a guest who has the join code."""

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
        self._pending: deque[Connection] = deque()
        self._last_notice_times: dict[type, float] = {}

    def start(self, session: Session, notify: Callable[[str], object]) -> None:
        """Accept and serve connections on background threads.

        `notify` is called with a message for the user when someone tries to
        join with a wrong code or protocol version.
        """
        self._session, self._notify = session, notify
        Thread(target=self._keep_accepting, daemon=True).start()

    def _keep_accepting(self) -> None:
        while not self._session.side.is_closed:
            try:
                sock, (client_ip, *_) = self.socket.accept()
            except OSError:  # For example, the client has already gone.
                sleep(RETRY_SECONDS)
                continue
            connection = Connection(sock, HOST)
            self._pending.append(connection)
            if len(self._pending) > MAX_PENDING_CONNECTIONS:
                with suppress(IndexError):
                    self._pending.popleft().hang_up()
            client_ip = client_ip.removeprefix("::ffff:")
            Thread(target=self._admit, daemon=True,
                   args=[connection, client_ip]).start()

    def _admit(self, connection: Connection, client_ip: str) -> None:
        """Authenticate a new connection, and serve it until it ends."""
        try:
            connection.handshake(self.code)
            guest_id = _read_hello(connection)
            self._pending.remove(connection)
            if self._session.claim(connection, guest_id):
                self._session.serve(connection)
            else:
                connection.write({"type": "busy"})
        except BadSignature as error:
            self._notify_throttled(
                error, f"Someone at {client_ip} tried a wrong code.")
            connection.refuse_code()
        except VersionMismatch as error:
            self._notify_throttled(error, (
                f"Someone at {client_ip} tried to join with version {error} "
                f"of the protocol. This rps has version {VERSION}."))
        except (OSError, ValueError):
            pass
        finally:
            connection.close()

    def _notify_throttled(self, error: Exception, notice: str) -> None:
        """Show `notice`, unless this type of error was reported recently."""
        last = self._last_notice_times.get(type(error), -inf)
        if monotonic() - last > NOTICE_INTERVAL_SECONDS:
            self._last_notice_times[type(error)] = monotonic()
            self._notify(notice)


class Connector:
    """Connects the guest to the host at the address that the user typed."""

    def __init__(self, name: str, port: int, code: str) -> None:
        self._name, self._port, self._code = name, port, code

    def start(self, session: Session, notify: Callable[[str], object]) -> None:
        """Connect to the host, or raise UserError.

        A background thread then serves the connection, and reconnects whenever
        it drops.
        """
        self._session = session
        connection = self._first_connection(notify)
        Thread(target=self._keep_connected, args=[connection],
               daemon=True).start()

    def _first_connection(self, notify: Callable[[str], object]) -> Connection:
        address = one_line(f"{self._name}, port {self._port}")
        # The host may reply "busy" because it has not noticed that an earlier
        # guest's connection has died. Noticing takes up to SILENCE_SECONDS, so
        # keep trying for longer than that.
        deadline = monotonic() + 1.5 * connection_module.SILENCE_SECONDS
        drops, was_busy = 0, False
        while drops < MAX_JOIN_ATTEMPTS and monotonic() < deadline:
            try:
                return self._connect(self._open_socket_or_fail(address))
            except NotRps:
                raise UserError(f"what answers at {address} is not rps host. "
                                "Check the address.") from None
            except VersionMismatch as other:
                raise UserError(
                    f"the host speaks version {other} of the protocol, and "
                    f"this rps version {VERSION}. Upgrade the older one."
                ) from None
            except CodeRefused:
                raise UserError("the host has refused that code. Check it "
                                "against the line that your friend was shown."
                                ) from None
            except HostBusy:
                if not was_busy:
                    notify("The host still has a guest. Waiting for a place.")
                was_busy = True
            except (OSError, ProtocolError):
                drops += 1
            sleep(RETRY_SECONDS)
        if was_busy:
            raise UserError("someone else has joined with that code, and is "
                            "still playing.")
        raise UserError(f"the connection to {address} was cut before rps host "
                        "answered. Check the address, and try again.")

    def _keep_connected(self, connection: Connection) -> None:
        session = self._session
        session.serve(connection)
        while not session.side.is_closed:
            try:
                session.serve(self._connect(self._open_socket()))
            except (CodeRefused, VersionMismatch):
                # A different host process has taken over the port.
                session.apply(lambda: session.side.abandon(StopReason.LOST))
            except (OSError, ProtocolError):
                pass
            sleep(RETRY_SECONDS)

    def _open_socket_or_fail(self, address: str) -> socket.socket:
        try:
            return self._open_socket()
        except (OSError, UnicodeError) as error:
            raise UserError(
                f"cannot reach {address} ({_cause(error)}). Check the "
                "address, that your friend's rps host is waiting, and their "
                "firewall.") from None

    def _open_socket(self) -> socket.socket:
        return socket.create_connection((self._name, self._port),
                                        CONNECT_SECONDS)

    def _connect(self, sock: socket.socket) -> Connection:
        connection = Connection(sock, GUEST)
        try:
            connection.handshake(self._code)
            connection.write({"type": "hello", "id": self._session.side.id})
            host_id = _read_hello(connection)
        except BaseException:
            connection.close()
            raise
        self._session.claim(connection, host_id)
        return connection


def _listen(address: str, port: int) -> socket.socket:
    if address in WILDCARD_ADDRESSES and socket.has_dualstack_ipv6():
        return socket.create_server(("", port), family=socket.AF_INET6,
                                    dualstack_ipv6=True)
    family, _, _, _, sockaddr = socket.getaddrinfo(
        address or "0.0.0.0", port, type=socket.SOCK_STREAM)[0]
    return socket.create_server(sockaddr, family=family)


def _read_hello(connection: Connection) -> str:
    """Read the other side's "hello" message, and return the id in it."""
    hello = connection.read()
    if hello["type"] == "busy":
        raise HostBusy
    if hello["type"] != "hello":
        raise ProtocolError("no hello")
    return str(hello["id"])


def _cause(error: Exception) -> str:
    cause = getattr(error, "strerror", None) or str(error)
    return cause.partition(" (")[0]
