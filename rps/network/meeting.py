"""Making a connection, at first and after each loss, with the friend alone."""

import errno
import socket
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from select import select
from threading import Thread
from time import sleep

from rps.console.seal import new_nonce
from rps.network.wire import (
    GUEST,
    HOST,
    VERSION,
    Message,
    Nonsense,
    OtherVersion,
    Wire,
    new_code,
)
from rps.support.errors import UserError
from rps.support.text import one_line

GLANCE = 0.02  # seconds between looks at whether to stop waiting
CONNECTING_TIME, RETRY_PAUSE = 10, 0.1  # seconds
MOST_STRANGERS = 100  # at the door at once; the earliest then makes room
READ_ADDRESS = 0x8915  # Linux's SIOCGIFADDR

Met = tuple[Wire, Message]  # and the other side's hello


class Host:
    """Listens at an address, or with "" at them all, but only to `meet`."""

    side = HOST

    def __init__(self, address: str, port: int) -> None:
        self.code, self.id, self.friend_id = new_code(), new_nonce(), ""
        self._address, self._port = address, port
        try:
            self._listener: socket.socket | None = self._listen()
        except (OSError, UnicodeError) as error:
            if getattr(error, "errno", 0) == errno.EADDRINUSE:
                raise UserError(f"port {port} is in use. Choose another, or "
                                "add --port 0 for any free one.") from None
            raise UserError(one_line(
                f"cannot listen at {address or 'this computer'}, port {port} "
                f"({_cause(error)}). Try another --listen or --port.")
            ) from None
        self._port = self._listener.getsockname()[1]

    @property
    def place(self) -> str:
        """HOST:PORT, for the friend."""
        is_everywhere = self._address in ("", "0.0.0.0", "::")
        name = own_address() if is_everywhere else self._address
        return f"[{name}]:{self._port}" if ":" in name else (
            f"{name}:{self._port}")

    def meet(self, heard: int, keep_waiting: Callable[[], bool]) -> Met | None:
        """Wait for the friend. Strangers are heard out side by side."""
        strangers: deque[Wire] = deque()
        vetted: SimpleQueue[Met] = SimpleQueue()
        try:
            while keep_waiting():
                with suppress(OSError):  # another program may have the port
                    self._listener = self._listener or self._listen()
                    if select([self._listener], [], [], 0)[0]:
                        wire = Wire(self._listener.accept()[0], HOST)
                        strangers.append(wire)
                        Thread(target=self._vet, args=[wire, vetted],
                               daemon=True).start()
                        if len(strangers) > MOST_STRANGERS:
                            strangers.popleft().hang_up()
                        if vetted.empty():
                            continue
                with suppress(Empty, OSError, ValueError):
                    wire, hello = vetted.get(timeout=GLANCE)
                    strangers.remove(wire)
                    wire.write({"type": "hello", "id": self.id,
                                "heard": heard})
                    self.friend_id = hello["id"]
                    return wire, hello
            return None
        finally:
            if self._listener:
                self._listener.close()
            self._listener = None
            for stranger in strangers:
                stranger.hang_up()

    def _vet(self, wire: Wire, vetted: SimpleQueue[Met]) -> None:
        with suppress(OSError, Nonsense):
            wire.greet(self.code)
            vetted.put((wire, _hello_of(self.friend_id, wire)))
            return
        wire.close()

    def _listen(self) -> socket.socket:
        if not self._address and socket.has_dualstack_ipv6():
            listener = socket.create_server(
                ("", self._port), family=socket.AF_INET6, dualstack_ipv6=True)
        else:
            family, _, _, _, place = socket.getaddrinfo(
                self._address or "0.0.0.0", self._port,
                type=socket.SOCK_STREAM)[0]
            listener = socket.create_server(place, family=family)
        listener.setblocking(False)  # a caller may go before it is accepted
        return listener


class Guest:
    """Connects to the one address that was typed."""

    side = GUEST

    def __init__(self, name: str, port: int, code: str) -> None:
        self._name, self._port, self._code = name, port, code
        self.id, self.friend_id = new_nonce(), ""

    def meet(self, heard: int, keep_waiting: Callable[[], bool]) -> Met | None:
        """Connect. Once the friend has answered, keep trying."""
        while keep_waiting():
            try:
                return self._connect(heard)
            except UserError:
                if not self.friend_id:
                    raise
            sleep(RETRY_PAUSE)
        return None

    def _connect(self, heard: int) -> Met:
        place = one_line(f"{self._name}, port {self._port}")
        try:
            wire = Wire(socket.create_connection(
                (self._name, self._port), CONNECTING_TIME), GUEST)
        except (OSError, UnicodeError) as error:
            raise UserError(
                f"cannot reach {place} ({_cause(error)}). Check the address, "
                "that your friend's rps host is waiting, and their firewall."
            ) from None
        trouble = f"what answers at {place} is not rps host. Check the address"
        try:
            wire.greet(self._code)
            trouble = ("the host has refused that code. Check it against the "
                       "line that your friend was shown. If a game was under "
                       "way, they must host a new one")
            wire.write({"type": "hello", "id": self.id, "heard": heard})
            hello = _hello_of(self.friend_id, wire)
            self.friend_id = hello["id"]
            return wire, hello
        except OtherVersion as other:
            trouble = (f"the host speaks version {other} of the protocol, and "
                       f"this rps version {VERSION}. Upgrade the older one")
        except (OSError, Nonsense):
            pass
        wire.close()
        raise UserError(f"{trouble}.")


def _hello_of(friend_id: str, wire: Wire) -> Message:
    """Read a hello. Once there is a friend, it must be theirs."""
    hello = wire.read()
    if hello["type"] != "hello" or friend_id not in ("", hello["id"]):
        raise Nonsense("no hello of the friend's")
    return hello


def own_address() -> str:
    """Find this computer's address on its network, and contact nobody."""
    with suppress(OSError, IndexError):
        if sys.platform != "linux":
            return socket.gethostbyname(socket.gethostname())
        import fcntl  # Linux's own name often leads only to 127.0.1.1

        routes = Path("/proc/net/route").read_text().splitlines()[1:]
        # The default route's destination is all zeros, so it sorts first.
        interface = min(map(str.split, routes), default=[],
                        key=lambda route: route[1])[0]
        with socket.socket() as any_socket:
            return socket.inet_ntoa(fcntl.ioctl(
                any_socket, READ_ADDRESS,
                interface.encode().ljust(40, b"\0"))[20:24])
    return "localhost"


def _cause(error: Exception) -> str:
    cause = getattr(error, "strerror", None) or str(error)
    return cause.partition(" (")[0]
