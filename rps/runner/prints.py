"""The end of what a bot has printed, and what it says of a failure."""

import re
from threading import Thread

KEPT_BYTES, SHOWN_LINES = 8_000, 12
# Lines from Java and Node themselves, which tell a bot's author nothing.
NOISE = re.compile(r"Picked up JAVA_TOOL_OPTIONS|Node\.js v\d"
                   r"|\s+at (.*\(?node:|java\.base/|jdk\.)")
OUT_OF_MEMORY = re.compile("MemoryError|out of memory|allocation failed|"
                           "bad_alloc|cannot allocate", re.IGNORECASE)
ERROR = re.compile(r'(?:\.java:\d+: error: |^Exception in thread "main" '
                   r"|^(?=\w*[Ee]rror: ))(.*)", re.MULTILINE)
SYNTAX = re.compile(r"\.java:\d+: error: |^SyntaxError", re.MULTILINE)
PLACE = re.compile(r"([^/\\(\n]{1,200}\.(?:java|js)):(\d+)")


class Prints(Thread):
    """Drains a bot's standard error, so that printing never blocks it."""

    def __init__(self, stream: int) -> None:
        super().__init__(daemon=True)
        self._stream = stream
        self._tail = b""
        self.start()

    def run(self) -> None:
        with open(self._stream, "rb", buffering=0) as stream:
            while block := stream.read(2**16):
                self._tail = (self._tail + block)[-KEPT_BYTES:]

    def shown(self) -> str:
        """Return the last lines under a heading, or nothing."""
        lines = self._text().strip().splitlines()[-SHOWN_LINES:]
        listed = "".join(f"\n    {line[:200]}" for line in lines)
        return listed and f"Its last prints:{listed}"

    def ran_out_of_memory(self) -> bool:
        return bool(OUT_OF_MEMORY.search(self._text()))

    def error(self) -> tuple[str, str, str] | None:
        """Return the kind, cause and place of a program's dying message."""
        text = self._text()
        error, place = ERROR.search(text), PLACE.search(text)
        if not error:
            return None
        return ("syntax error" if SYNTAX.search(text) else "exception",
                error[1][:300],
                f"{place[1]}, line {place[2]}" if place else "")

    def _text(self) -> str:
        lines = self._tail.decode(errors="replace").splitlines()
        return "\n".join(line for line in lines if not NOISE.match(line))
