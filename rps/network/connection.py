"""One TCP connection: a handshake, followed by signed lines of JSON."""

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
MAX_LINE_BYTES = 4096
SILENCE_SECONDS = 15.0  # Drop a connection if nothing arrives for this long.
GREETING = re.compile(rb"rps ([0-9]{1,9}) (.*)\n")
# The host's reply to a wrong join code. The reply is unsigned, because two
# sides with different join codes have no signing key in common.
WRONG_CODE = b"wrong code\n"
# Join codes omit the letters i, l, o and u, because people misread them. A
# code of 16 characters has 80 bits of randomness.
ALPHABET, CODE_LENGTH = "0123456789abcdefghjkmnpqrstvwxyz", 16


class NotRps(ConnectionError):
    """The program at the other end is not rps."""


class VersionMismatch(ConnectionError):
    """The other side uses a different version of the protocol."""


class BadSignature(ConnectionError):
    """A received line was not signed with this side's join code."""


class CodeRefused(ConnectionError):
    """The host replied that the guest's join code is wrong."""


def new_code() -> str:
    """Return a random join code, such as k7m2-9xq4-d3fa-0wte."""
    letters = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
    return "-".join(re.findall("....", letters))


def normalise_code(typed: str) -> str:
    """Return a typed join code in canonical form, or raise ValueError.

    The result is in lower case, with no punctuation. The letters o, i and l
    are read as the digits that they resemble.
    """
    # Keep only letters and digits. Chat programs alter dashes and spaces, and
    # people sometimes copy a full stop along with the code.
    letters = "".join(each for each in typed.lower()
                      if category(each)[0] in "LN")
    code = letters.translate(str.maketrans("oil", "011"))
    if len(code) != CODE_LENGTH or not set(code) <= set(ALPHABET):
        raise ValueError(f"a code has {CODE_LENGTH} letters and digits")
    return code


class Connection:
    """Sends and receives signed messages over a socket.

    `side` is this end's role, HOST or GUEST. The methods raise OSError if the
    connection is lost or a line has a bad signature.
    """

    def __init__(self, sock: socket.socket, side: str) -> None:
        self._socket, self._side = sock, side
        self._reader = sock.makefile("rb")
        self._sent_count = self._received_count = 0

    def handshake(self, code: str) -> None:
        """Exchange greetings, and derive a signing key for this connection.

        The key depends on the join `code` and on a nonce from each side.
        """
        self._socket.settimeout(SILENCE_SECONDS)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        mine = f"rps {VERSION} {new_nonce()}\n".encode()
        if self._side == GUEST:
            self._socket.sendall(mine)
        theirs = GREETING.fullmatch(self._read_line())
        if not theirs:
            raise NotRps
        if self._side == HOST:
            self._socket.sendall(mine)
        if int(theirs[1]) != VERSION:
            raise VersionMismatch(int(theirs[1]))
        both = mine + theirs[0] if self._side == GUEST else theirs[0] + mine
        self._key = hmac.digest(normalise_code(code).encode(), both, "sha256")

    def write(self, message: Message) -> None:
        text = json.dumps(message).encode()
        signature = self._sign(self._side, self._sent_count, text)
        self._sent_count += 1
        self._socket.sendall(b"%s %s\n" % (signature, text))

    def read(self) -> Message:
        line = self._read_line()
        if line == WRONG_CODE:
            raise CodeRefused
        signature, _, text = line[:-1].partition(b" ")
        sender = OTHER_SIDE[self._side]
        expected = self._sign(sender, self._received_count, text)
        if not hmac.compare_digest(signature, expected):
            raise BadSignature
        self._received_count += 1
        return parse(text)

    def refuse_code(self) -> None:
        with suppress(OSError):
            self._socket.sendall(WRONG_CODE)

    def hang_up(self) -> None:
        """Shut down the socket, which wakes any thread that is reading it."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._reader.close()
        self._socket.close()

    def _sign(self, side: str, number: int, text: bytes) -> bytes:
        """Return the signature for a message.

        The signature covers the sender and the message's sequence number, so
        that a message cannot be replayed or reflected back to its sender.
        """
        return hmac.digest(self._key, f"{side} {number} ".encode() + text,
                           "sha256").hex().encode()

    def _read_line(self) -> bytes:
        line = self._reader.readline(MAX_LINE_BYTES)
        if not line.endswith(b"\n"):
            raise ConnectionError("the connection has ended")
        return line
