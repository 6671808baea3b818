"""Standard input, for a bot: only a debugger may read it."""

import io
import sys
from collections.abc import Callable
from traceback import walk_stack
from typing import Any

from rps.host.blame import Frames


class Keyboard(io.RawIOBase):
    """Calls `read` with the stack, and with whether that is pdb's."""

    def __init__(self, read: Callable[[Frames, bool], str]) -> None:
        super().__init__()
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        stack = list(walk_stack(sys._getframe()))[::-1]
        is_pdb = any(frame.f_globals.get("__name__") == "pdb"
                     for frame, _ in stack)
        line = self._read(stack, is_pdb).encode()[:len(buffer)]
        buffer[:len(line)] = line
        return len(line)
