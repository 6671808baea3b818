"""Games in which both players show a hand at once, by any Rulebook."""

from collections.abc import Collection, Iterable, Sequence
from enum import Enum
from typing import Any

from rps.catalogue import BuiltIn
from rps.classroom.games.base import (
    MOST_ROUNDS_KEPT,
    BotGame,
    Findings,
    NewPlayer,
    Position,
    Replay,
    RunBot,
    Script,
    Totals,
)
from rps.seats import advice_on
from rps.summary import OTHER_SEAT
from rps.support.errors import UsageError
from rps.support.text import counted, either

USUAL_ROUNDS = 1_000


def enum_word(value: object, words: Collection[str]) -> object:
    """Return an Enum member's value or name, if either is in `words`."""
    if isinstance(value, Enum):
        for word in (value.value, value.name):
            if isinstance(word, str) and word.lower() in words:
                return word
    return value


class HandGame(BotGame):
    """Rock Paper Scissors, and its variants."""

    unit = "net wins per 100 rounds"
    bounds = (-100, 100)
    has_draws = True
    default_rounds = USUAL_ROUNDS
    first_position = ()
    move_usage = "def move(self)"

    def __init__(self, name: str, title: str, class_name: str,
                 players: dict[str, BuiltIn]) -> None:
        super().__init__(name, title, class_name, players)
        self._lines = {move: f"{move}\n".encode() for move in self.moves}
        self._answers = {move.encode(): move for move in self.moves}
        self.bot_needs = (
            "a class with move(), move(my_history, their_history), "
            "player(prev_play), a Kaggle agent or an rpscontest script"
            if self.has_three_moves else
            "a class with move(). The formats of functions and scripts "
            "have only three moves, so they do not apply")

    def start_line(self, seed: int, rounds: int | None) -> str:
        return f"start {self.name} {seed} {rounds or USUAL_ROUNDS}\n"

    def check_move(self, value: object, position: Position) -> str:
        word = enum_word(value, self.moves)
        move = word.strip().lower() if isinstance(word, str) else ""
        if move not in self.moves:
            raise ValueError(advice_on(move, self.moves))
        return move

    def write_move(self, move: str) -> bytes:
        return self._lines[move]

    def read_move(self, answer: bytes, position: Position) -> str:
        try:
            return self._answers[answer.lower()]
        except KeyError:
            raise ValueError(f"must answer {either(self.moves)}, and print "
                             "the rest to standard error") from None

    def arrange(self, rounds: int, rows: Iterable[Iterable[int]] | None
                ) -> tuple[int, tuple[Position, ...]]:
        if rows is not None:
            raise UsageError("rows are for Nim: choose that game, with "
                             "--game nim")
        return rounds, ()

    def describe_match(self, rounds: int, rows: Sequence[Position]) -> str:
        return counted(rounds, "round")

    def play_match(self, one: NewPlayer, two: NewPlayer, rounds: int,
                   rows: Sequence[Position], games: list[Any]) -> Totals:
        game = self.game(one(), two(), output=None)
        games.append(game.rounds)
        game.play_game(rounds)
        wins, losses = game.score
        return Totals(wins, losses, rounds - wins - losses)

    def write_games(self, games: list[Any]) -> str:
        """Give two letters a round, such as "rp"."""
        letter = dict(zip(self.moves, self.game.rulebook.letters))
        return "".join([letter[one] + letter[two] for rounds in games
                        for one, two, _ in rounds[:MOST_ROUNDS_KEPT]])

    def replay(self, moves: str, names: dict[int, str], seat: int) -> Replay:
        """Tell every round, with the bot in `seat` as player 1."""
        rulebook = self.game.rulebook
        if len(moves) % 2 or not set(moves) <= set(rulebook.letters):
            raise ValueError("these are not rounds")
        played = [rulebook.spellings[letter] for letter in moves]
        lines: list[str] = []
        scripts = {1: Script(names[1], played[::2]),
                   2: Script(names[2], played[1::2])}
        game = self.game(scripts[seat], scripts[OTHER_SEAT[seat]],
                         output=lines.append)
        for _ in played[::2]:
            game.play_round()
        if len(game.rounds) == MOST_ROUNDS_KEPT:
            lines.append(f"No more than the first {MOST_ROUNDS_KEPT:,} rounds "
                         "of a match are kept.")
        return Replay(lines, game.rounds)

    def score(self, totals: Totals) -> float:
        return 100 * (totals.wins - totals.losses) / sum(totals)

    def check(self, run_bot: RunBot, seed: int) -> Findings:
        from rps.classroom.games.coach import Coach  # which no match needs

        return Coach(self, run_bot, seed, USUAL_ROUNDS).findings()
