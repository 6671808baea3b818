"""A conversation with one bot's process, which may go wrong in any way."""

import json
import os
import signal
from contextlib import suppress

from rps.bots import launch
from rps.bots.clock import Clock
from rps.bots.entrant import Entrant
from rps.bots.faults import BotFailed, Fault, Progress
from rps.bots.limits import OVER_MEMORY, SMALL_READ
from rps.bots.prints import Prints
from rps.console.text import brief
from rps.rules import MOVES

LONGEST_ANSWER = 2**16  # bytes
USUAL_ANSWERS = {f"{move}\n".encode(): move.encode() for move in MOVES}
GRACE = 0.25  # seconds in which to report a timeout, or to exit


class BotProcess:
    """Starts an entrant, and raises BotFailed for whatever it does wrong.

    Reads and writes block, which works on any system. The clock's thread
    frees them by killing the bot.
    """

    def __init__(self, entrant: Entrant, rounds: int | None,
                 seconds: float | None) -> None:
        self._name, self._hosted = entrant.name, entrant.runs == "hosted"
        self.progress = Progress()
        self.unsent = b""  # lines that need no answer go with the next ask
        self._writing = self._ended = False
        self._status: int | None = None
        its_input, self._input = os.pipe()
        self._output, its_output = os.pipe()
        prints, its_prints = os.pipe()
        self._prints = Prints(prints)
        its_streams = (its_input, its_output, its_prints)
        try:
            self._pid = launch.launcher.start(entrant.target, its_streams)
        except OSError as error:
            os.close(self._input)
            os.close(self._output)
            raise BotFailed(self._name, Fault(
                "exit", "", f"it cannot be run: {error.strerror}")) from None
        finally:
            for stream in its_streams:
                os.close(stream)
        self._clock = Clock(seconds, rounds, self.progress, self._time_up)

    def ask(self, line: bytes) -> bytes:
        """Send `line`, and return the line that answers it, stripped."""
        self._clock.start()
        self._send(line)
        received = os.read(self._output, SMALL_READ)
        if received in USUAL_ANSWERS:  # a tournament's time goes here
            self._clock.stop()
            return USUAL_ANSWERS[received]
        while not received.endswith(b"\n") or received.isspace():
            received += self._more(received)
        self._clock.stop()
        answer, _, surplus = received.strip().partition(b"\n")
        if self._hosted and answer.startswith(b"fault "):
            raise self._failure(Fault(*json.loads(answer[6:])))
        if surplus:
            raise self._unasked(received)
        return answer

    def failure(self, kind: str, cause: str) -> BotFailed:
        """End the bot, and return the error to raise."""
        return self._failure(self.progress.fault(kind, cause))

    def close(self, politely: bool = False) -> None:
        """End the bot; if `politely`, let it hear the rest and exit first."""
        try:
            if politely:
                self._clock.start()
                self._send(b"")
        finally:
            self._clock.closed.set()
            os.close(self._input)
            if politely:
                self._prints.join(GRACE)
            self._end()
            os.close(self._output)

    def _send(self, line: bytes) -> None:
        data, self.unsent = self.unsent + line, b""
        self._writing = True
        try:
            while data:
                data = data[os.write(self._input, data):]
        except OSError:
            return  # it has gone, and reading will tell why
        self._writing = False

    def _more(self, received: bytes) -> bytes:
        """Read on, after an answer that is not a whole line yet."""
        if b"\n" in received.strip():
            raise self._unasked(received)
        if len(received) >= LONGEST_ANSWER:
            raise self.failure("endless line", f"it wrote {LONGEST_ANSWER:,} "
                               "bytes without ending its answer")
        more = os.read(self._output, LONGEST_ANSWER)
        if not more:
            raise self._failure(self._why_it_ended())
        return more

    def _unasked(self, received: bytes) -> BotFailed:
        text = received.decode(errors="replace")
        return self.failure(
            "unasked answer", f"it wrote {brief(text)}. Read each request, "
            "answer only start and move, and print the rest to standard "
            "error.")

    def _why_it_ended(self) -> Fault:
        self._end()
        status, fault = self._status or 0, self.progress.fault
        if self._prints.ran_out_of_memory():
            return fault("memory", OVER_MEMORY)
        if status < 0:
            return fault("crash", f"it was ended: {signal.strsignal(-status)}")
        if status and not self._hosted and (error := self._prints.error()):
            return fault(*error)
        return fault("exit", f"it ended early, with status {status}")

    def _failure(self, fault: Fault) -> BotFailed:
        self._end()
        if self._clock.expired:
            cause = self._clock.complaint
            if self._writing and not self._hosted:
                cause = "it has stopped reading its input"
            elif not self._hosted:
                cause += " Does it flush each answer?"
            fault = fault._replace(kind="timeout", cause=cause)
        details = f"{fault.details}\n{self._prints.shown()}".strip()
        return BotFailed(self._name, fault._replace(details=details))

    def _end(self) -> None:
        if not self._ended:
            self._status = launch.launcher.end(self._pid)
            self._ended = True
            self._prints.join(GRACE)

    def _time_up(self) -> None:
        if self._hosted and not self._ended:
            with suppress(OSError):
                os.kill(self._pid, signal.SIGTERM)  # the host reports a line
            self._clock.closed.wait(GRACE)
        self._end()
