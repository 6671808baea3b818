"""Ordinary players whose moves come over the line protocol."""

from rps import nim
from rps.bots.process import BotProcess
from rps.console.text import brief
from rps.nim.rules import Move, Rows, check_move
from rps.players import Player
from rps.rules import MOVES

NOMINAL_ROUNDS = 1_000  # what a bot is told of a match with no set length
ANSWERS = {move.encode(): move for move in MOVES}
LESSONS = {mine: {theirs: f"learn {mine} {theirs}\n".encode()
                  for theirs in MOVES} for mine in MOVES}


class RemotePlayer(Player):
    """Plays Rock Paper Scissors as a process says."""

    def __init__(self, process: BotProcess, seed: int,
                 rounds: int | None) -> None:
        self._process = process
        _start(process, f"start rps {seed} {rounds or NOMINAL_ROUNDS}\n")
        process.progress.round = 1

    def move(self) -> str:
        answer = self._process.ask(b"move\n")
        try:
            return ANSWERS[answer.lower()]
        except KeyError:
            raise self._process.failure(
                "illegal move", f"it answered {_shown(answer)}, but must "
                "answer rock, paper or scissors, and print the rest to "
                "standard error") from None

    def learn(self, my_move: str, their_move: str) -> None:
        self._process.unsent += LESSONS[my_move][their_move]
        self._process.progress.round += 1
        self._process.progress.has_learned = True


class RemoteNimPlayer(nim.Player):
    """Plays one game of Nim as a process says."""

    def __init__(self, process: BotProcess, seed: int) -> None:
        self._process = process
        _start(process, f"start nim {seed}\n")

    def move(self, rows: Rows) -> Move:
        self._process.progress.round += 1
        self._process.progress.position = rows
        request = f"move {' '.join(map(str, rows))}\n"
        answer = self._process.ask(request.encode())
        try:
            pair = [int(word) for word in answer.split()]
        except ValueError:
            pair = []
        try:
            return check_move(rows, pair)
        except ValueError as why:
            raise self._process.failure(
                "illegal move",
                f"it answered {_shown(answer)}, but {why}") from None


def _start(process: BotProcess, line: str) -> None:
    answer = process.ask(line.encode())
    if answer.removeprefix(b"\xef\xbb\xbf").lower() != b"ready":
        raise process.failure(
            "not ready", f"it answered {_shown(answer)} to start, but must "
            "answer ready, and print the rest to standard error")


def _shown(answer: bytes) -> str:
    return brief(answer.decode(errors="replace"))
