"""One connection: a greeting each way, and then signed lines of JSON."""

import hmac
import json
import re
import secrets
import socket
from contextlib import suppress
from unicodedata import category

from rps.console.commitment import new_nonce
from rps.network.messages import GUEST, HOST, OTHER_SIDE, Message, parse

VERSION = 2
LONGEST_LINE = 4096  # bytes
SILENCE_SECONDS = 15.0  # after this, a connection counts as lost
GREETING = re.compile(rb"rps ([0-9]{1,9}) (.*)\n")
WRONG_CODE = b"wrong code\n"  # unsigned, as the two sides share no key
# The letters i, l, o and u are left out, because people misread them. Sixteen
# characters make 80 bits.
ALPHABET, CODE_LENGTH = "0123456789abcdefghjkmnpqrstvwxyz", 16


class NotRps(ConnectionError):
    """The other side is some other program."""


class OtherVersion(ConnectionError):
    """The other side speaks another version of the protocol."""


class BadSignature(ConnectionError):
    """A line is not signed with this side's code."""


class CodeRefused(ConnectionError):
    """The host has said that the guest's code is wrong."""


def new_code() -> str:
    letters = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
    return "-".join(re.findall("....", letters))


def plain_code(typed: str) -> str:
    """Return a code's letters, as they were meant, or raise ValueError."""
    # Chat programs change dashes and spaces, and people copy a full stop too.
    letters = "".join(each for each in typed.lower()
                      if category(each)[0] in "LN")
    code = letters.translate(str.maketrans("oil", "011"))
    if len(code) != CODE_LENGTH or not set(code) <= set(ALPHABET):
        raise ValueError(f"a code has {CODE_LENGTH} letters and digits")
    return code


class Wire:
    """Raises OSError for a lost connection, or a line that is not signed."""

    def __init__(self, connection: socket.socket, side: str) -> None:
        self._socket, self._side = connection, side
        self._lines = connection.makefile("rb")
        self._written = self._read = 0  # messages

    def greet(self, code: str) -> None:
        """Agree on a key that is for this connection alone."""
        self._socket.settimeout(SILENCE_SECONDS)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        mine = f"rps {VERSION} {new_nonce()}\n".encode()
        if self._side == GUEST:
            self._socket.sendall(mine)
        theirs = GREETING.fullmatch(self._line())
        if not theirs:
            raise NotRps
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
        line = self._line()
        if line == WRONG_CODE:
            raise CodeRefused
        tag, _, text = line[:-1].partition(b" ")
        if not hmac.compare_digest(tag, self._tag(OTHER_SIDE[self._side],
                                                  self._read, text)):
            raise BadSignature
        self._read += 1
        return parse(text)

    def refuse_code(self) -> None:
        with suppress(OSError):
            self._socket.sendall(WRONG_CODE)

    def hang_up(self) -> None:
        """End the connection, which wakes the thread that is reading it."""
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
