"""Sending requests to a bot's process, and reporting its failures."""

import os
import signal
from contextlib import ExitStack, closing
from time import sleep

from rps.bots.faults import BotFailed, Fault, Moment
from rps.bots.limits import OVER_MEMORY, SMALL_READ_BYTES
from rps.bots.runner import launch
from rps.bots.runner.bot_output import BotOutput, DebugOutput
from rps.bots.runner.clock import CAN_SEE_ACTIVITY, ProcessClock
from rps.bots.runner.missing_files import with_missing_file
from rps.bots.runner.run_options import RunOptions
from rps.bots.runner.sandbox import Sandbox
from rps.rules import MOVES

MAX_ANSWER_BYTES = 2**16
USUAL_ANSWERS = {f"{move}\n".encode(): move.encode() for move in MOVES}
# How long rps waits for a bot to exit, or to report where it ran out of time.
GRACE_SECONDS = 0.25
MIN_WINDOWS_CRASH_STATUS = 0xC0000000
POLL_SECONDS = 0.001 if CAN_SEE_ACTIVITY else 0.02


class Runner(ExitStack):
    """Holds the state that is shared by one bot's matches.

    Anything that is slow to start, such as a sandbox or a Java process, is
    kept until the Runner is closed. The Runner also records what the bot did,
    such as printing or using randomness.
    """

    idle_process: "BotProcess | None" = None  # a process to reuse
    has_printed = False
    # True if, in this match, the bot read something that rps has not hashed,
    # such as a file outside the bot's folder.
    has_read_outside = False
    # False if the bot is known to have used no randomness in this match.
    may_vary = True

    def __init__(self, options: RunOptions,
                 sharing: "Runner | None" = None) -> None:
        """`sharing` is another open Runner, whose sandbox this one reuses."""
        super().__init__()
        self.options, self.launcher = options, launch.launcher
        if sharing:
            self.launcher = sharing.launcher
        elif options.sandbox:
            self.launcher = self.enter_context(closing(Sandbox()))
        self.warnings: set[str] = set()


class BotProcess:
    """A running bot. Its methods raise BotFailed if the bot misbehaves.

    Reads and writes are blocking, because that works on every system. If the
    bot hangs, the clock's thread kills the bot, so the blocked call returns.
    """

    max_answer_bytes = MAX_ANSWER_BYTES

    def __init__(self, name: str, job: launch.Job, runner: Runner) -> None:
        self.name, self.runner, self._job = name, runner, job
        self.options, self.launcher = runner.options, runner.launcher
        # Lines that need no answer are held here, and sent with the next
        # request.
        self.unsent = b""
        self.unread = b""
        self.is_writing = self.has_ended = False
        self._status: int | None = None
        self._failure: BotFailed | None = None
        its_input, self._input = os.pipe()
        self.output, its_output = os.pipe()
        prints, its_prints = os.pipe()
        self.moment = Moment()
        self.prints = (DebugOutput(prints, its_prints, self._label)
                       if runner.options.debug else BotOutput(prints))
        self._open_streams = {self._input, self.output}
        its_streams = (its_input, its_output, its_prints)
        try:
            self.pid = self.launcher.start(job, its_streams)
        except BaseException as error:
            self._close_streams(self._input, self.output)
            if not isinstance(error, OSError):
                raise
            raise BotFailed(name, Fault(
                "exit", "", f"it cannot be run: {error.strerror}")) from None
        finally:
            for stream in its_streams:
                os.close(stream)
        self.start_clock(has_history=runner.options.sandbox)

    def start_clock(self, has_history: bool) -> None:
        self.clock = ProcessClock(self.options, self.moment, self.time_up,
                                  self.launcher.clocked(self.pid), has_history)

    def ask(self, line: bytes) -> bytes:
        """Send `line`, and return the bot's answer, stripped of whitespace."""
        # If the bot has already failed, raise the same error again. An earlier
        # caller may have caught the error and carried on.
        if self._failure:
            raise self._failure
        if self.unread:
            self.check_unread()
        self.clock.start()
        if line or self.unsent:
            self.send(line)
        # Look up a plain answer such as "rock" directly, without parsing it.
        # This is for speed, as a tournament spends most of its time here.
        self.unread = self.unread or os.read(self.output, SMALL_READ_BYTES)
        if answer := USUAL_ANSWERS.get(self.unread):
            self.unread = b""
        else:
            answer = self.read_answer()
        self.clock.stop()
        if self.options.debug:
            self.prints.flush()
        return answer

    def tell(self, line: bytes) -> None:
        """Send `line` without waiting. A later ask(b"") reads the answer."""
        if self.unread:
            self.check_unread()
        self.clock.start()
        self.send(line)
        self.clock.stop()

    def check_unread(self) -> None:
        """Do nothing. ProgramProcess overrides this to reject extra output."""

    def explain(self) -> str:
        return ""

    def wait_for_learning(self) -> None:
        """Send the pending `learn` line, and wait for the bot to handle it.

        Under --debug, this makes the bot's output appear in the right round.
        """
        self.send(b"")
        # A bot does not answer `learn`, so wait until its process is idle.
        for _ in range(int(GRACE_SECONDS / POLL_SECONDS)):
            sleep(POLL_SECONDS)
            if not self.clock.is_working():
                break
        self.prints.flush()

    def send(self, line: bytes) -> None:
        data, self.unsent = self.unsent + line, b""
        self.is_writing = True
        try:
            while data:
                data = data[os.write(self._input, data):]
        except OSError:
            # The process has ended. The next read will find out why.
            return
        self.is_writing = False

    def read_answer(self) -> bytes:
        """Return the next line that is not blank."""
        while b"\n" not in (unread := self.unread.lstrip()):
            if len(self.unread) >= self.max_answer_bytes:
                raise self.failure(
                    "endless line", f"it wrote {self.max_answer_bytes:,} "
                    "bytes without ending its answer")
            more = os.read(self.output, MAX_ANSWER_BYTES)
            if not more:
                self.end()
                raise self.failed_by(self.why_it_ended(self._status or 0))
            self.unread += more
        line, _, self.unread = unread.partition(b"\n")
        return line.strip()

    def failure(self, kind: str, cause: str) -> BotFailed:
        """End the bot, and return the error to raise."""
        return self.failed_by(self.moment.fault(kind, cause))

    def failed_by(self, fault: Fault) -> BotFailed:
        self.end()
        if self.clock.excess:
            fault = self.moment.fault(*self.clock.excess)
        elif self.clock.expired:
            fault = fault._replace(kind="timeout",
                                   cause=self.why_time_ran_out())
        details = f"{fault.details}\n{self.prints.shown()}".strip()
        fault = with_missing_file(fault._replace(details=details), self._job,
                                  self.options.sandbox)
        self._failure = BotFailed(self.name, fault)
        return self._failure

    def check_limits(self) -> None:
        if self.clock.is_over_a_limit():
            # The kind and cause are left empty, because failed_by() takes them
            # from the clock.
            raise self.failure("", "")

    def finish(self) -> None:
        """Send any pending lines, and give the bot a moment to exit."""
        self.clock.start()
        self.send(b"")
        self.clock.closed.set()
        self._close_streams(self._input)
        self.prints.finish(GRACE_SECONDS)
        self.end()

    def close(self) -> None:
        self.clock.closed.set()
        self.end()
        self._close_streams(self._input, self.output)
        self.runner.has_printed |= bool(self.prints.shown())

    def end(self) -> None:
        if not self.has_ended:
            self._status = self.launcher.end(self.pid)
            self.has_ended = True
            self.prints.finish(GRACE_SECONDS)

    def time_up(self) -> None:
        self.end()

    def why_it_ended(self, status: int) -> Fault:
        fault = self.moment.fault
        if self.prints.ran_out_of_memory():
            return fault("memory", OVER_MEMORY)
        if status < 0:
            return fault("crash", f"it was ended: {signal.strsignal(-status)}")
        if status >= MIN_WINDOWS_CRASH_STATUS:
            return fault("crash", f"it was ended: error {status:#x}")
        return fault("exit", f"it ended early, with status {status}")

    def why_time_ran_out(self) -> str:
        return self.clock.complaint

    def _label(self) -> str:
        if self.moment.position or not self.moment.round:
            return self.name
        return f"{self.name}, round {self.moment.round}"

    def _close_streams(self, *streams: int) -> None:
        for stream in self._open_streams.intersection(streams):
            self._open_streams.remove(stream)
            os.close(stream)
