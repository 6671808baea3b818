"""A conversation with rps.host, which says more than the protocol does."""

import json
import os
import signal
import sys
from contextlib import suppress
from typing import Any

from rps.host.faults import Fault
from rps.runner.process import GRACE, BotProcess


class HostProcess(BotProcess):
    """A Python bot, whose host describes its faults itself."""

    def enquire(self, question: str) -> Any:
        """Ask one of the host's own questions, such as "survey"."""
        answer = self.ask(f"{question}\n".encode())
        return json.loads(answer.partition(b" ")[2])

    def read_answer(self) -> bytes:
        while True:
            line = super().read_answer()
            match line.partition(b" "):
                case b"fault", _, content:
                    *fields, missing = json.loads(content)
                    raise self.failed_by(
                        Fault(*fields)._replace(missing=tuple(missing)))
                case b"read", _, content:
                    path, stamp = json.loads(content)
                    self.seen.read.setdefault(path, stamp)
                case b"warning", _, content:
                    self.seen.warnings.append(json.loads(content))
                case b"pdb", _, _:
                    self.send(f"{json.dumps(self._type_in_pdb())}\n".encode())
                case _:
                    return line

    def wait_for_learning(self) -> None:
        self.progress.has_learned = True
        self.ask(b"")  # which the host answers, under --debug

    def time_up(self) -> None:
        if not self.has_ended:
            with suppress(OSError):
                os.kill(self.pid, signal.SIGTERM)  # the host reports a line
            self.clock.closed.wait(GRACE)
        self.end()

    def _type_in_pdb(self) -> str:
        try:
            line = input(self.prints.catch_up())
        except EOFError:
            line = "continue"
        if not sys.stdin.isatty():
            print()  # nobody pressed Enter to end the prompt's line
        return f"{line}\n"
