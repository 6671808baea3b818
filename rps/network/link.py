"""Messages that arrive once and in order, however often the connection drops.

Each side counts the messages that it has heard. On meeting again it says how
many, and the other sends the rest again.
"""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from math import inf
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread
from time import monotonic

from rps.network.meeting import Guest, Host
from rps.network.wire import Message, Nonsense, Wire
from rps.support.errors import UserError

PING_EVERY = 3.0  # seconds
PATIENCE = 40.0  # seconds for which a lost friend is waited for
MOST_UNHEARD = 6_000  # messages: enough for every rule of the largest game
# What `tell` is told, besides the type of each message.
LOST, BACK, ENDED = "lost", "back", "ended"


class Gone(Exception):
    """The friend has left, or has not come back."""


class Link:
    """Keeps in touch on threads of its own, while a person thinks."""

    def __init__(self, end: Host | Guest) -> None:
        self.end = end
        self.tell: Callable[[str], object] = lambda news: None
        self.ending: Exception | None = None  # once no more will come
        self._inbox: SimpleQueue[Message | Exception] = SimpleQueue()
        self._latest: deque[Message] = deque(maxlen=MOST_UNHEARD)
        self._sent = self._heard = 0
        self.is_holding_back = False  # its last message, for want of a wire
        self._wire: Wire | None = None
        self._writing = Lock()
        self._last = -1  # the number of our goodbye
        self._deadline = inf  # for the friend to come back
        self._done = Event()
        for job in (self._keep_in_touch, self._keep_pinging):
            Thread(target=job, daemon=True).start()

    def send(self, kind: str, **fields: object) -> None:
        with self._writing:
            self._latest.append(message := {"type": kind, **fields})
            self._sent += 1
            self.is_holding_back = self._wire is None
            self._write(message)

    def receive(self, seconds: float) -> Message | None:
        """Return the next message if it comes in time, or raise the ending."""
        try:
            message = self._inbox.get(timeout=seconds)
        except Empty:
            return None
        if isinstance(message, Exception):
            self._inbox.put(message)
            raise message
        return message

    @property
    def unread(self) -> int:
        return self._inbox.qsize() - bool(self.ending)

    def close(self, seconds: float) -> None:
        """Say goodbye, and wait a while for the friend to have heard all."""
        self.tell = lambda news: None
        if self.end.friend_id:
            self._last = self._sent + 1
            self.send("bye")  # which is answered at once, by a ping
            self._done.wait(seconds)
        self._done.set()
        if wire := self._wire:
            wire.hang_up()

    def _keep_in_touch(self) -> None:
        try:
            while met := self.end.meet(self._heard, self._keeps_waiting):
                self._converse(*met, is_back=self._deadline < inf)
                self._deadline = monotonic() + PATIENCE
                self.tell(LOST)
            raise Gone("has not come back")
        except (Gone, Nonsense, UserError) as ending:
            self._inbox.put(ending)
            self.ending = ending
            self._done.set()
            self.tell(ENDED)

    def _keeps_waiting(self) -> bool:
        return monotonic() < self._deadline and not self._done.is_set()

    def _converse(self, wire: Wire, hello: Message, is_back: bool) -> None:
        """Hear messages until this connection is lost."""
        try:
            with self._writing:
                missed = self._sent - hello["heard"]
                if not 0 <= missed <= len(self._latest):
                    raise Nonsense("a false count of the messages")
                self._wire, self.is_holding_back = wire, False
                for message in list(self._latest)[len(self._latest) - missed:]:
                    self._write(message)
            if is_back:
                self.tell(BACK)
            with suppress(OSError):
                while True:
                    self._hear(wire.read())
        finally:
            wire.hang_up()
            with self._writing:
                self._wire = None
                wire.close()

    def _hear(self, message: Message) -> None:
        if message["type"] == "ping":
            if message["heard"] == self._last:
                raise Gone("has heard all")
            return
        self._heard += 1
        if message["type"] == "bye":
            self._ping()
            raise Gone("has left")
        if self._inbox.qsize() > MOST_UNHEARD:
            raise Nonsense("a flood of messages")
        self._inbox.put(message)
        self.tell(message["type"])

    def _keep_pinging(self) -> None:
        while not self._done.wait(PING_EVERY):
            self._ping()

    def _ping(self) -> None:
        with self._writing:
            self._write({"type": "ping", "heard": self._heard})

    def _write(self, message: Message) -> None:
        if self._wire:
            try:
                self._wire.write(message)
            except OSError:  # it is sent again on the next connection
                self._wire.hang_up()
