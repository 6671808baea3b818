"""One connection: a greeting each way, and then signed lines of JSON."""

import hmac
import json
import re
import secrets
import socket
from contextlib import suppress
from typing import Any

from rps.console.seal import new_nonce

VERSION = 1
HOST, GUEST = "host", "guest"
OTHER_SIDE = {HOST: GUEST, GUEST: HOST}
LONGEST_LINE = 4096  # bytes
SILENCE = 15.0  # seconds, after which a connection counts as lost
GREETING = re.compile(rb"rps ([0-9]{1,9}) (.*)\n")
# No i, l, o or u, which are misread. Sixteen of these make 80 bits.
ALPHABET, CODE_LENGTH = "0123456789abcdefghjkmnpqrstvwxyz", 16
# The fields of each type of message. Any others are ignored.
FIELDS: dict[str, dict[str, type]] = {
    "hello": {"id": str, "heard": int}, "ping": {"heard": int},
    "player": {"name": str, "person": bool}, "rule": {"text": str},
    "start": {"game": str, "rounds": int, "best_of": int, "lead": int},
    "seal": {"hash": str}, "open": {"move": str, "nonce": str},
    "again": {}, "bye": {}}

Message = dict[str, Any]


class OtherVersion(ConnectionError):
    """The other side speaks another version of the protocol."""


class Nonsense(ValueError):
    """One who has the code has sent what the protocol does not allow."""


def new_code() -> str:
    letters = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
    return "-".join(re.findall("....", letters))


def plain_code(typed: str) -> str:
    """Return a code's letters, as they were meant, or raise ValueError."""
    code = typed.lower().translate(str.maketrans("oil", "011", "- "))
    if len(code) != CODE_LENGTH or not set(code) <= set(ALPHABET):
        raise ValueError(f"a code has {CODE_LENGTH} letters and digits")
    return code


def parse(text: bytes) -> Message:
    """Read a message as plain data, or raise Nonsense."""
    try:
        message = json.loads(text.decode())
        fields = FIELDS[message["type"]]
        if all(type(message[name]) is kind for name, kind in fields.items()):
            return {name: message[name] for name in ("type", *fields)}
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise Nonsense("a message that is not in the protocol")


class Wire:
    """Raises OSError for a lost connection, or a line that is not signed."""

    def __init__(self, connection: socket.socket, side: str) -> None:
        self._socket, self._side = connection, side
        self._lines = connection.makefile("rb")
        self._written = self._read = 0  # messages

    def greet(self, code: str) -> None:
        """Agree on a key that is for this connection alone."""
        self._socket.settimeout(SILENCE)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        mine = f"rps {VERSION} {new_nonce()}\n".encode()
        if self._side == GUEST:
            self._socket.sendall(mine)
        theirs = GREETING.fullmatch(self._line())
        if not theirs:
            raise ConnectionError("it is not rps")
        if self._side == HOST:
            self._socket.sendall(mine)
        if int(theirs[1]) != VERSION:
            raise OtherVersion(int(theirs[1]))
        both = mine + theirs[0] if self._side == GUEST else theirs[0] + mine
        self._key = hmac.digest(plain_code(code).encode(), both, "sha256")

    def write(self, message: Message) -> None:
        text = json.dumps(message).encode()
        tag = self._tag(self._side, self._written, text)
        self._written += 1
        self._socket.sendall(b"%s %s\n" % (tag, text))

    def read(self) -> Message:
        tag, _, text = self._line()[:-1].partition(b" ")
        if not hmac.compare_digest(tag, self._tag(OTHER_SIDE[self._side],
                                                  self._read, text)):
            raise ConnectionError("a line is not signed with the code")
        self._read += 1
        return parse(text)

    def hang_up(self) -> None:
        """Wake the thread that reads it, which then closes it."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._lines.close()
        self._socket.close()

    def _tag(self, side: str, number: int, text: bytes) -> bytes:
        """Sign a message, so that it cannot be repeated or sent back."""
        return hmac.digest(self._key, f"{side} {number} ".encode() + text,
                           "sha256").hex().encode()

    def _line(self) -> bytes:
        line = self._lines.readline(LONGEST_LINE)
        if not line.endswith(b"\n"):
            raise ConnectionError("the connection has ended")
        return line
