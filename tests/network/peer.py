"""A client that is written from the manual alone, and a relay that cuts."""

import hmac
import json
import re
import socket
from contextlib import contextmanager, suppress
from hashlib import sha256
from threading import Thread

from tests.helpers import start

NONCE = "0" * 32


@contextmanager
def hosting(*arguments, listen="127.0.0.1", **options):
    """Start rps host on loopback. Give it, its HOST:PORT, and its code."""
    with start("host", "--listen", listen, "--port", 0, *arguments,
               **options) as host:
        try:
            host.stdout.readline()
            yield host, *re.search(r'join "?([^\s"]+)"? (\S+)$',
                                   host.stdout.readline()).groups()
        finally:
            host.kill()


def connect(place):
    name, _, port = place.rpartition(":")
    return socket.create_connection((name.strip("[]"), int(port)), 30)


class Peer:
    """A guest, which sends whatever it is told to."""

    def __init__(self, place, code, id_="guest"):
        self.socket, self.id, self.count = connect(place), id_, 0
        self.lines = self.socket.makefile("rb")
        self.socket.sendall(mine := f"rps 2 {NONCE}\n".encode())
        self.key = hmac.digest(code.replace("-", "").encode(),
                               mine + self.lines.readline(), "sha256")
        self.send("hello", id=id_)
        self.host_id = self.hear().get("id")

    def send(self, kind, **fields):
        text = json.dumps({"type": kind, **fields})
        tag = hmac.digest(self.key, f"guest {self.count} {text}".encode(),
                          "sha256").hex()
        self.count += 1
        self.socket.sendall(f"{tag} {text}\n".encode())

    def hear(self):
        """Return the next message but a ping, or {} at the end."""
        with suppress(ConnectionError):
            for line in self.lines:
                message = json.loads(line.partition(b" ")[2])
                if message["type"] != "ping":
                    return message
        return {}

    def join(self, name="cheat"):
        self.send("ask")
        assert self.hear()["type"] == "offer"
        self.send("join", id=self.id, name=name, person=False, match=0,
                  rounds=0)
        while self.hear()["type"] != "ready":
            pass
        return self

    def hash_of(self, move, round_=1, match=1, side="guest"):
        return sha256(f"{self.host_id} {match} {round_} {side} {move} "
                      f"{NONCE}".encode()).hexdigest()

    def close(self):
        self.lines.close()
        self.socket.close()


class Relay:
    """Passes lines on, but cuts each connection at its `nth` line."""

    def __init__(self, place, nth):
        self._place, self._nth = place, nth
        self.lines, self.cuts = [], 0
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.place = f"127.0.0.1:{self._listener.getsockname()[1]}"
        Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        while True:
            near, _ = self._listener.accept()
            try:
                ends, passed = (near, connect(self._place)), []
            except OSError:
                near.close()
                continue
            for each in (ends, ends[::-1]):
                Thread(target=self._pass_on, args=[*each, passed],
                       daemon=True).start()

    def _pass_on(self, source, sink, passed):
        with suppress(OSError):
            for line in source.makefile("rb"):
                passed.append(line)
                self.lines.append(line)
                if len(passed) == self._nth:
                    self.cuts += 1
                    break
                sink.sendall(line)
        for each in (source, sink):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
