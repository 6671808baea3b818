"""A conversation with one bot's process, which may go wrong in any way."""

import json
import os
import signal
from contextlib import suppress
from typing import Any

from rps.console.text import brief
from rps.host.faults import BotFailed, Fault, Progress
from rps.host.limits import OVER_MEMORY, SMALL_READ
from rps.rules import MOVES
from rps.runner import launch
from rps.runner.clock import Clock
from rps.runner.prints import Prints

LONGEST_ANSWER = 2**16  # bytes
USUAL_ANSWERS = {f"{move}\n".encode(): move.encode() for move in MOVES}
GRACE = 0.25  # seconds in which to report a timeout, or to exit


class BotProcess:
    """Starts a job, and raises BotFailed for whatever it does wrong.

    Reads and writes block, which works on any system. The clock's thread
    frees them by killing the bot.
    """

    def __init__(self, name: str, job: launch.Job, rounds: int | None,
                 seconds: float | None) -> None:
        self._name = name
        self.progress = Progress()
        self.unsent = b""  # lines that need no answer go with the next ask
        self._writing = self._ended = False
        self._status: int | None = None
        its_input, self._input = os.pipe()
        self._output, its_output = os.pipe()
        prints, its_prints = os.pipe()
        self._prints = Prints(prints)
        self._open_streams = {self._input, self._output}
        its_streams = (its_input, its_output, its_prints)
        try:
            self._pid = launch.launcher.start(job, its_streams)
        except OSError as error:
            self._close_streams(self._input, self._output)
            raise BotFailed(name, Fault(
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
        return self._answer_in(received)

    def failure(self, kind: str, cause: str) -> BotFailed:
        """End the bot, and return the error to raise."""
        return self._failure(self.progress.fault(kind, cause))

    def finish(self) -> None:
        """Let the bot hear the rest, and give it a moment to exit."""
        self._clock.start()
        self._send(b"")
        self._clock.closed.set()
        self._close_streams(self._input)
        self._prints.join(GRACE)

    def close(self) -> None:
        self._clock.closed.set()
        self._end()
        self._close_streams(self._input, self._output)

    def _close_streams(self, *streams: int) -> None:
        for stream in self._open_streams.intersection(streams):
            self._open_streams.remove(stream)
            os.close(stream)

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
            self._end()
            raise self._failure(self._why_it_ended(self._status or 0))
        return more

    def _answer_in(self, received: bytes) -> bytes:
        answer, _, surplus = received.strip().partition(b"\n")
        if surplus:
            raise self._unasked(received)
        return answer

    def _unasked(self, received: bytes) -> BotFailed:
        text = received.decode(errors="replace")
        return self.failure(
            "unasked answer", f"it wrote {brief(text)}. Read each request, "
            "answer only start and move, and print the rest to standard "
            "error.")

    def _why_it_ended(self, status: int) -> Fault:
        fault = self.progress.fault
        if self._prints.ran_out_of_memory():
            return fault("memory", OVER_MEMORY)
        if status < 0:
            return fault("crash", f"it was ended: {signal.strsignal(-status)}")
        return fault("exit", f"it ended early, with status {status}")

    def _why_time_ran_out(self) -> str:
        return self._clock.complaint

    def _failure(self, fault: Fault) -> BotFailed:
        self._end()
        if self._clock.expired:
            fault = fault._replace(kind="timeout",
                                   cause=self._why_time_ran_out())
        details = f"{fault.details}\n{self._prints.shown()}".strip()
        return BotFailed(self._name, fault._replace(details=details))

    def _time_up(self) -> None:
        self._end()

    def _end(self) -> None:
        if not self._ended:
            self._status = launch.launcher.end(self._pid)
            self._ended = True
            self._prints.join(GRACE)


class HostProcess(BotProcess):
    """rps.host, which describes its bot's faults itself."""

    def survey(self) -> Any:
        """Ask what the job's file holds."""
        return json.loads(self.ask(b"survey\n").partition(b" ")[2])

    def _answer_in(self, received: bytes) -> bytes:
        word, _, content = received.strip().partition(b"\n")[0].partition(b" ")
        if word == b"fault":
            raise self._failure(Fault(*json.loads(content)))
        return super()._answer_in(received)

    def _time_up(self) -> None:
        if not self._ended:
            with suppress(OSError):
                os.kill(self._pid, signal.SIGTERM)  # the host reports a line
            self._clock.closed.wait(GRACE)
        self._end()


class ProgramProcess(BotProcess):
    """Someone else's program, whose faults are read from what it prints."""

    def _why_it_ended(self, status: int) -> Fault:
        error = self._prints.error()
        if status > 0 and error and not self._prints.ran_out_of_memory():
            return self.progress.fault(*error)
        return super()._why_it_ended(status)

    def _why_time_ran_out(self) -> str:
        if self._writing:
            return "it has stopped reading its input"
        return f"{self._clock.complaint} Does it flush each answer?"
