"""A conversation with someone else's program, in any language."""

import os
import sys
from contextlib import suppress

from rps.host.faults import BotFailed, Fault
from rps.host.limits import IN_THE_SANDBOX
from rps.runner.process import BotProcess

PIPE_SIZE = 2**16 if sys.platform == "linux" else 2**12  # bytes, at least
NEVER_SPOKE = ("it ended, and never spoke the line protocol. A bot must read "
               "requests on standard input, and answer start with ready: "
               "rps new writes one that does")


class ProgramProcess(BotProcess):
    """A program, whose faults are read from what it prints."""

    def check_unread(self) -> None:
        if self.unread.strip():
            raise self._unasked()

    def finish(self) -> None:
        """Also fail a program that is still answering, having fallen behind.

        One that answers learn too is seldom caught with two lines at once.
        Others say a move at the end of input: once, or without end.
        """
        super().finish()
        if sys.platform != "win32":  # a child may have escaped with the pipe
            os.set_blocking(self.output, False)
        with suppress(OSError):
            rest = os.read(self.output, PIPE_SIZE)
            moves = sum(map(self._is_a_move, rest.splitlines()))
            if 1 < moves < self.progress.round and len(rest) < PIPE_SIZE // 2:
                raise self._unasked()
        self.check_unread()

    def why_it_ended(self, status: int) -> Fault:
        error = self.prints.error()
        if status > 0 and error and not self.prints.ran_out_of_memory():
            return self._with_advice(self.progress.fault(*error))
        if status == 0 and not self.progress.round:
            return Fault("no bot", "", NEVER_SPOKE)
        return self._with_advice(super().why_it_ended(status))

    def why_time_ran_out(self) -> str:
        if self.is_writing:
            return "it has stopped reading its input"
        advice = "Does it flush each answer?"
        if not self.progress.round:
            advice += (" It never spoke the line protocol; rps new writes a "
                       "bot that does.")
        return f"{self.clock.complaint} {advice}"

    def _with_advice(self, fault: Fault) -> Fault:
        """Mention the sandbox, as there is no telling what the cause was."""
        if self.terms.sandbox and fault.kind in ("exception", "exit", "crash"):
            return fault.noting(IN_THE_SANDBOX)
        return fault

    def _is_a_move(self, line: bytes) -> bool:
        try:
            self.terms.kind.read_move(line.strip(), self.progress.position)
        except ValueError:
            return False
        return True

    def _unasked(self) -> BotFailed:
        # No round is named: when this shows depends on the machine's load.
        return self.failed_by(Fault(
            "unasked answer", "", "it wrote more lines than it was asked "
            "for. Read each request, answer only start and move, never "
            "learn, and print the rest to standard error."))


class LabProcess(ProgramProcess):
    """Lab.java, which describes its player's faults itself."""

    def read_answer(self) -> bytes:
        line = super().read_answer()
        match line.decode(errors="replace").split("\t"):
            case ["fault", kind, cause, place, *frames]:
                fault = self.progress.fault(kind, cause, place,
                                            "\n".join(frames))
                raise self.failed_by(self._with_advice(fault))
        return line

    def why_time_ran_out(self) -> str:
        return self.clock.complaint
