"""An ordinary player, whose moves come over the line protocol."""

from codecs import BOM_UTF8
from typing import Any

from rps.console.text import brief
from rps.games.kind import Position
from rps.runner.hosted import HostProcess
from rps.runner.process import BotProcess


class RemotePlayer:
    """Plays one game as a process says."""

    def __init__(self, process: BotProcess, seed: int) -> None:
        self._process, self._kind = process, process.terms.kind
        self._is_debugging = process.terms.debug
        rounds = process.terms.rounds
        self._last_to_ask_ahead = 0
        if process.terms.asks_ahead and rounds:
            self._last_to_ask_ahead = rounds
        self._request = b"move\n"  # unless that has been sent already
        start = self._kind.start_line(seed, rounds)
        answer = process.ask(start.encode())
        if answer.removeprefix(BOM_UTF8).lower() != b"ready":
            raise process.failure(
                "not ready", f"it answered {_shown(answer)} to start, but "
                "must answer ready, and print the rest to standard error. "
                "rps new writes a bot that speaks the line protocol")
        process.progress.start()

    def move(self, position: Position = ()) -> Any:
        request, self._request = self._request, b"move\n"
        if position:
            self._process.progress.reach(position)
            request = f"move {' '.join(map(str, position))}\n".encode()
        answer = self._process.ask(request)
        try:
            return self._kind.read_move(answer, position)
        except ValueError as why:
            raise self._process.failure(
                "illegal move",
                f"it answered {_shown(answer)}, but {why}") from None

    def learn(self, my_move: str, their_move: str) -> None:
        process = self._process
        process.unsent += f"learn {my_move} {their_move}\n".encode()
        if self._is_debugging:
            process.wait_for_learning()
        process.progress.round += 1
        process.progress.has_learned = True
        if process.progress.round <= self._last_to_ask_ahead:
            process.tell(b"move\n")
            self._request = b""


class RemoteHostedPlayer(RemotePlayer):
    """A Python bot, which can be asked for more than its moves."""

    _process: HostProcess

    def explain(self) -> str:
        """Return what the bot's own explain() does, if it has one."""
        return str(self._process.enquire("explain"))


def _shown(answer: bytes) -> str:
    return brief(answer.decode(errors="replace"))
