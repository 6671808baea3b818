"""Telling a match of Nim again: the one game that has most to teach."""

from typing import NamedTuple

from rps.console.text import counted, one_line
from rps.games.kind import Replay
from rps.games.replays import Names, Script
from rps.nim.game import Game
from rps.nim.lessons import position, post_mortem, turns
from rps.nim.rules import Move, Rows
from rps.nim.strategy import winning_moves
from rps.summary import OTHER_SEAT


class NimGame(NamedTuple):
    """One game of a match, whether finished or not."""

    number: int
    starter: int  # the seat in the match of the bot that moved first
    opening: Rows
    moves: list[Move]

    def __str__(self) -> str:
        moves = (f"{row},{count}" for row, count in self.moves)
        return " ".join([str(self.number), str(self.starter),
                         ",".join(map(str, self.opening)), *moves])

    @classmethod
    def read(cls, line: str) -> "NimGame":
        (number,), (starter,), opening, *moves = (
            tuple(map(int, word.split(","))) for word in line.split())
        if starter not in (1, 2):
            raise ValueError("there is no such seat")
        return cls(number, starter, opening,
                   [Move(row, count) for row, count in moves])

    @property
    def loser(self) -> int | None:
        """The seat in the match of whoever took the last tally."""
        if sum(move.count for move in self.moves) < sum(self.opening):
            return None
        is_starter = len(self.moves) % 2 == 1
        return self.starter if is_starter else OTHER_SEAT[self.starter]

    @property
    def losers_turn(self) -> int:
        """1 if the loser moved first, and otherwise 2."""
        return 1 if self.loser == self.starter else 2

    def was_thrown_away(self) -> bool:
        return any(turn.seat == self.losers_turn and winning_moves(turn.rows)
                   for turn in turns(self.opening, self.moves))


def replay_nim(text: str, names: Names, seat: int) -> Replay:
    """Tell the game that has most to teach the bot in `seat`."""
    games = list(map(NimGame.read, text.splitlines()))
    if not games:
        return Replay([])
    if games[-1].loser is None:
        return Replay(_tell(games[-1], names))
    has_lost = any(game.loser == seat for game in games)
    loser = seat if has_lost else OTHER_SEAT[seat]
    lost = [game for game in games if game.loser == loser]
    thrown = list(filter(NimGame.was_thrown_away, lost))
    shown = (thrown or lost)[0]
    name = one_line(names[loser])
    return Replay([
        *_tell(shown, names),
        post_mortem(shown.opening, shown.moves, shown.losers_turn), "",
        (f"{name} lost {len(lost):,} of {counted(len(games), 'game')}, and "
         f"had a won position in {len(thrown):,} of those.")])


def _tell(kept: NimGame, names: Names) -> list[str]:
    lines = [f"Game {kept.number:,}, from {position(kept.opening)}:"]
    game = Game(Script(names[kept.starter], kept.moves[::2]),
                Script(names[OTHER_SEAT[kept.starter]], kept.moves[1::2]),
                kept.opening, output=lines.append)
    for number, _ in enumerate(kept.moves, start=1):
        game.play_turn()
        lines[-1] = f"Move {number}: {lines[-1]}"
    if not game.winner:
        game.commentator.show_board(game.rows)
    game.commentator.announce_result(game)
    return lines
