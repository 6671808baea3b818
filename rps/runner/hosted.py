"""A conversation with rps.host, which says more than the protocol does."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rps.host.faults import BotFailed, Fault
from rps.runner import launch
from rps.runner.activity import children_of
from rps.runner.clock import CAN_SEE_ACTIVITY
from rps.runner.process import GRACE, BotProcess

REPORTING_TIME = GRACE if CAN_SEE_ACTIVITY else 2  # seconds, after a warning


class HostProcess(BotProcess):
    """A Python bot, whose host describes its faults itself."""

    def enquire(self, question: str) -> Any:
        """Ask one of the host's own questions, such as "survey"."""
        answer = self.ask(f"{question}\n".encode())
        with self._distrusting():
            return json.loads(answer.partition(b" ")[2])

    def read_answer(self) -> bytes:
        while True:
            line = super().read_answer()
            word, _, content = line.partition(b" ")
            with self._distrusting():
                if not self._hear(word, content):
                    return line

    def wait_for_learning(self) -> None:
        self.progress.has_learned = True
        self.ask(b"")  # which the host answers, under --debug

    def time_up(self) -> None:
        if not (self.has_ended or self.clock.is_crowded):
            hosts = [self.pid]
            if self.terms.sandbox:  # whose process that is
                hosts = children_of(f"/proc/{self.pid}/task/{self.pid}")
            for pid in hosts:
                launch.launcher.warn(pid)  # so that it reports a line
            self.clock.closed.wait(REPORTING_TIME)
        self.end()

    def _hear(self, word: bytes, content: bytes) -> bool:
        """Act on a line of the host's own, and say if this was one."""
        if word == b"fault":
            *texts, provoked, missing = json.loads(content)
            kind, where, cause, details = map(str, texts)
            raise self.failed_by(Fault(kind, where, cause, details,
                                       bool(provoked), (*map(str, missing),)))
        if word == b"read" and not self.terms.sandbox:
            path, stamp = json.loads(content)
            self.seen.read.setdefault(str(path), stamp)
        elif word == b"warning":
            self.seen.warnings.append(str(json.loads(content)))
        elif word == b"pdb" and self.terms.debug:
            self.send(f"{json.dumps(self._type_in_pdb())}\n".encode())
        else:
            return False
        return True

    @contextmanager
    def _distrusting(self) -> Iterator[None]:
        """A bot shares its host's process, and can write in its name."""
        try:
            yield
        except BotFailed:
            raise
        except (ValueError, TypeError, RecursionError):
            raise self.failure("unasked answer", "it wrote on the stream "
                               "that rps keeps for its answers") from None

    def _type_in_pdb(self) -> str:
        try:
            line = input(self.prints.catch_up())
        except EOFError:
            line = "continue"
        if not sys.stdin.isatty():
            print()  # nobody pressed Enter to end the prompt's line
        return f"{line}\n"
