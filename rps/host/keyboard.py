"""Standard input, for a bot: only a debugger may read it."""

import io
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any


class Keyboard(io.RawIOBase):
    """Calls `read` with its frame, and with whether pdb is asking."""

    def __init__(self, read: Callable[[FrameType, bool], str]) -> None:
        super().__init__()
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_globals.get("__name__") != "pdb":
            frame = frame.f_back
        line = self._read(sys._getframe(), bool(frame)).encode()[:len(buffer)]
        buffer[:len(line)] = line
        return len(line)
