"""Making a bot's process act as a player, by exchanging lines of text."""

import json
import os
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from rps.bots.faults import BotFailed, Fault, Moment
from rps.bots.games.base import Position
from rps.bots.limits import IN_THE_SANDBOX
from rps.bots.runner.clock import CAN_SEE_ACTIVITY
from rps.bots.runner.process import GRACE_SECONDS, BotProcess
from rps.support.text import brief

# When a Python bot runs out of time, rps waits this long for it to report
# which line of its code was running.
REPORT_SECONDS = GRACE_SECONDS if CAN_SEE_ACTIVITY else 2

# The number of bytes that a pipe is assumed to hold on this system.
PIPE_BYTES = 2**16 if sys.platform == "linux" else 2**12
PLAIN_BUGS = re.compile("ReferenceError|ArithmeticException|OutOfBounds")
NEVER_SPOKE = ("it ended, and never spoke the line protocol. A bot must read "
               "requests on standard input, and answer start with ready: "
               "rps new writes one that does")


class HostProcess(BotProcess):
    """A process that runs a Python bot, and tells rps if the bot fails."""

    _reads_what_varies = False

    def enquire(self, question: str) -> Any:
        """Send a request such as "explain", and parse the JSON reply."""
        answer = self.ask(f"{question}\n".encode())
        with self._checking_json():
            return json.loads(answer.partition(b" ")[2])

    def read_answer(self) -> bytes:
        while True:
            line = super().read_answer()
            word, _, content = line.partition(b" ")
            with self._checking_json():
                if not (content and self._handle_host_message(word, content)):
                    return line

    def finish(self) -> None:
        if self.options.is_scored or self.options.is_a_check:
            # The match is over, so a failure now does not count as a fault.
            with suppress(BotFailed):
                self.runner.may_vary = bool(self.enquire("chance")
                                            or self._reads_what_varies)
        super().finish()

    def explain(self) -> str:
        return str(self.enquire("explain"))

    def wait_for_learning(self) -> None:
        self.moment.has_learned = True
        # Send the pending `learn` line, and wait for a reply. Under --debug,
        # the process replies as soon as the bot's learn() has returned.
        self.ask(b"")

    def time_up(self) -> None:
        if not (self.has_ended or self.clock.excess):
            # Let the bot report which line it was running.
            self.launcher.warn(self.pid)
            self.clock.closed.wait(REPORT_SECONDS)
        self.end()

    def _handle_host_message(self, word: bytes, content: bytes) -> bool:
        """Handle a message from python_host, such as a fault or a warning.

        Return False if the line is an ordinary answer instead.
        """
        if word == b"fault":
            *texts, provoked, missing = json.loads(content)
            kind, where, cause, details = map(str, texts)
            raise self.failed_by(Fault(kind, where, cause, details,
                                       bool(provoked), (*map(str, missing),)))
        if word == b"reached":
            self.runner.has_read_outside = True
            self._reads_what_varies |= content == b"true"
        elif word == b"warning":
            self.runner.warnings.add(str(json.loads(content)))
        elif word == b"pdb" and self.options.debug:
            self.send(f"{json.dumps(self._read_pdb_command())}\n".encode())
        else:
            return False
        return True

    @contextmanager
    def _checking_json(self) -> Iterator[None]:
        """Turn a malformed message into a fault.

        Messages should come only from python_host. But the bot runs in the
        same process, so the bot can write anything to the same pipe.
        """
        try:
            yield
        except BotFailed:
            raise
        except (ValueError, TypeError, RecursionError):
            raise self.failure("unasked answer", "it wrote on the stream "
                               "that rps keeps for its answers") from None

    def _read_pdb_command(self) -> str:
        try:
            line = input(self.prints.catch_up())
        except EOFError:
            line = "continue"
        if not sys.stdin.isatty():
            # End the prompt's line. A terminal would do that by echoing Enter,
            # but piped input is not echoed.
            print()
        return f"{line}\n"


class ProgramProcess(BotProcess):
    """A process that runs a non-Python bot.

    It does not report its own faults, so rps works them out from its exit
    status and its output.
    """

    def check_unread(self) -> None:
        if self.unread.strip():
            raise self._unasked()

    def finish(self) -> None:
        """End the program, and raise BotFailed if it wrote too many answers.

        A program must not answer `learn` requests. If several moves are left
        unread after the match, it has been answering them. But some programs
        write one extra move, or write moves endlessly, when their input
        closes, so those two cases are allowed.
        """
        super().finish()
        # Don't block, because a child process may still have the pipe open.
        if sys.platform != "win32":
            os.set_blocking(self.output, False)
        with suppress(OSError):
            rest = os.read(self.output, PIPE_BYTES)
            moves = sum(map(self._is_a_move, rest.splitlines()))
            if 1 < moves < self.moment.round and len(rest) < PIPE_BYTES // 2:
                raise self._unasked()
        self.check_unread()

    def why_it_ended(self, status: int) -> Fault:
        error = self.prints.error()
        if status > 0 and error and not self.prints.ran_out_of_memory():
            return self._with_advice(self.moment.fault(*error))
        if status == 0 and not self.moment.round:
            return Fault("no bot", "", NEVER_SPOKE)
        return self._with_advice(super().why_it_ended(status))

    def why_time_ran_out(self) -> str:
        if self.is_writing:
            return "it has stopped reading its input"
        advice = "Does it flush each answer?"
        if not self.moment.round:
            advice += (" It never spoke the line protocol; rps new writes a "
                       "bot that does.")
        return f"{self.clock.complaint} {advice}"

    def _with_advice(self, fault: Fault) -> Fault:
        """Add a note to `fault` if the sandbox could have caused it."""
        is_unexplained = (fault.kind in ("exception", "exit", "crash")
                          and not PLAIN_BUGS.search(fault.cause))
        if self.options.sandbox and is_unexplained:
            return fault.noting(IN_THE_SANDBOX)
        return fault

    def _is_a_move(self, line: bytes) -> bool:
        try:
            self.options.game_type.read_move(line.strip(),
                                             self.moment.position)
        except ValueError:
            return False
        return True

    def _unasked(self) -> BotFailed:
        # Leave the round number out of the fault. The round in which rps
        # notices the extra lines depends on how busy the machine is.
        return self.failed_by(Fault(
            "unasked answer", "", "it wrote more lines than it was asked "
            "for. Read each request, answer only start and move, never "
            "learn, and print the rest to standard error."))


class LabProcess(ProgramProcess):
    """A process that runs a LabBot. Lab.java tells rps if the bot fails."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._initial_fingerprint = self.launcher.fingerprint(self.pid)

    def begin_again(self) -> bool:
        """Reset the process for another match, and return True on success.

        Return False if the last match left anything behind, such as a file.
        """
        with suppress(BotFailed):
            if self.ask(b"end\n") == b"ready" and (
                    self.launcher.fingerprint(self.pid)
                    == self._initial_fingerprint):
                self.clock.closed.set()
                self.runner.has_printed |= self.prints.forget()
                self.moment = Moment()
                self.start_clock(has_history=True)
                return True
        return False

    def read_answer(self) -> bytes:
        line = super().read_answer()
        match line.decode(errors="replace").split("\t"):
            case ["fault", kind, cause, place, *frames]:
                fault = self.moment.fault(kind, cause, place,
                                          "\n".join(frames))
                raise self.failed_by(self._with_advice(fault))
        return line

    def why_time_ran_out(self) -> str:
        return self.clock.complaint


class RemotePlayer:
    """A player for one game, which gets its moves from a bot's process."""

    def __init__(self, process: BotProcess, seed: int) -> None:
        self._process, self._game_type = process, process.options.game_type
        rounds = process.options.rounds
        self._last_to_ask_ahead = (
            rounds if rounds and process.options.asks_ahead else 0)
        # The next request to send, or b"" if it was sent in advance.
        self._request = b"move\n"
        start = self._game_type.start_line(seed, rounds)
        answer = process.ask(start.encode())
        if answer.removeprefix(BOM_UTF8).lower() != b"ready":
            raise process.failure(
                "not ready", f"it answered {_shown(answer)} to start, but "
                "must answer ready, and print the rest to standard error. "
                "rps new writes a bot that speaks the line protocol")
        process.moment.start()

    def move(self, position: Position = ()) -> Any:
        request, self._request = self._request, b"move\n"
        if position:
            self._process.moment.reach(position)
            request = f"move {' '.join(map(str, position))}\n".encode()
        answer = self._process.ask(request)
        try:
            return self._game_type.read_move(answer, position)
        except ValueError as why:
            raise self._process.failure(
                "illegal move",
                f"it answered {_shown(answer)}, but {why}") from None

    def learn(self, my_move: str, their_move: str) -> None:
        process = self._process
        process.unsent += f"learn {my_move} {their_move}\n".encode()
        if process.options.debug:
            process.wait_for_learning()
        process.moment.round += 1
        process.moment.has_learned = True
        if process.moment.round <= self._last_to_ask_ahead:
            process.tell(b"move\n")
            self._request = b""

    def explain(self) -> str:
        """Return the result of a Python bot's explain(), if it has one."""
        return self._process.explain()


def _shown(answer: bytes) -> str:
    return brief(answer.decode(errors="replace"))
