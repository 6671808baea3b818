"""Games like Rock Paper Scissors, in which both players move at once."""

from collections.abc import Collection, Iterable, Sequence
from enum import Enum
from functools import cached_property
from typing import Any

from rps.bots.games import base
from rps.bots.games.base import NewPlayer, Position, Replay, Totals
from rps.catalogue import DEFAULT_GAME, GameType
from rps.console.spellings import moves_by_letter
from rps.game import Game
from rps.seats import illegal_move_advice
from rps.summary import OTHER_SEAT
from rps.support.errors import UsageError
from rps.support.text import counted, either, folded

DEFAULT_ROUNDS = 1_000
# A match is stored as one character per move, such as "r" for rock. If a
# game's moves have no such letters, they are stored as chr(FIRST_LETTER),
# chr(FIRST_LETTER + 1) and so on.
FIRST_LETTER = 0x100


def enum_word(value: object, words: Collection[str]) -> object:
    """Return an Enum member's value or name, if either is in `words`."""
    if isinstance(value, Enum):
        for word in (value.value, value.name):
            if isinstance(word, str) and word.lower() in words:
                return word
    return value


class HandGame(GameType):
    """Runs bots in Rock Paper Scissors, or in a variant of it."""

    unit = "net wins per 100 rounds"  # the unit of a score
    bounds = (-100, 100)  # the lowest and highest possible scores
    has_draws = True
    default_rounds = DEFAULT_ROUNDS
    first_position = ()
    move_usage = "def move(self)"  # how a Python bot defines move()
    # Completes the sentence "The test is whether a bot can ..." in a student's
    # feedback. It is empty here, because only Nim has a pass-or-fail test.
    pass_mark = ""

    @property
    def bot_needs(self) -> str:
        """Text for an error message, listing the ways to write a bot."""
        if self.has_classic_rules:
            return (
                "a class with move(), move(my_history, their_history), "
                "player(prev_play), a Kaggle agent or an rpscontest script")
        return ("a class with move(). The formats of functions and scripts "
                "have only three moves, so they do not apply")

    def start_line(self, seed: int, rounds: int | None) -> str:
        """Return the lines that rps sends to a bot to start a match.

        In a variant of Rock Paper Scissors, the rules come first, as lines
        such as "beats rock lizard".
        """
        wins = () if self.name == DEFAULT_GAME else self.rulebook.wins
        return ("".join(f"beats {winner} {loser}\n" for winner, loser in wins)
                + f"start {self.name} {seed} {rounds or DEFAULT_ROUNDS}\n")

    def check_move(self, value: object, position: Position) -> str:
        """Convert a Python bot's answer to a move, or raise ValueError."""
        word = enum_word(value, self._named)
        name = folded(word.strip()) if isinstance(word, str) else ""
        if name not in self._named:
            raise ValueError(illegal_move_advice(name, self.moves))
        return self._named[name]

    def write_move(self, move: str) -> bytes:
        return f"{move}\n".encode()

    def read_move(self, answer: bytes, position: Position) -> str:
        """Convert a line of a bot's output to a move, or raise ValueError."""
        try:
            return self._named[folded(answer.decode(errors="replace"))]
        except KeyError:
            raise ValueError(f"must answer {either(self.moves)}, and print "
                             "the rest to standard error") from None

    @cached_property
    def _named(self) -> dict[str, str]:
        return {folded(move): move for move in self.moves}

    @cached_property
    def _by_letter(self) -> dict[str, str]:
        """The move that each letter stands for in a stored match."""
        return moves_by_letter(self.rulebook) or {
            chr(FIRST_LETTER + place): move
            for place, move in enumerate(sorted(self.moves))}

    def arrange(self, rounds: int, rows: Iterable[Iterable[int]] | None
                ) -> tuple[int, tuple[Position, ...]]:
        """Check a match's options, and return (rounds, starting positions).

        Only Nim has starting positions, so `rows` must be None here.
        """
        if rows is not None:
            raise UsageError("rows are for Nim: choose that game, with "
                             "--game nim")
        return rounds, ()

    def describe_match(self, rounds: int, rows: Sequence[Position]) -> str:
        return counted(rounds, "round")

    def play_match(self, one: NewPlayer, two: NewPlayer, rounds: int,
                   rows: Sequence[Position], games: list[Any]) -> Totals:
        """Play a tournament match, and return the first bot's totals.

        The game's list of rounds is appended to `games` before play starts, so
        that the caller has the rounds even if a bot fails.
        """
        game = Game(one(), two(), output=None, rulebook=self.rulebook)
        games.append(game.rounds)
        game.play_game(rounds)
        wins, losses = game.score
        return Totals(wins, losses, rounds - wins - losses)

    def write_games(self, games: list[Any]) -> str:
        """Encode each round as two letters, such as "rp" for rock-paper."""
        letter = {move: letter for letter, move in self._by_letter.items()}
        return "".join([letter[one] + letter[two] for rounds in games
                        for one, two, _ in rounds[:base.MAX_ROUNDS_KEPT]])

    def replay(self, moves: str, names: dict[int, str], seat: int) -> Replay:
        """Replay the text from write_games(), or raise ValueError.

        The match is shown from the point of view of bot `seat` (1 or 2).
        """
        if len(moves) % 2 or not set(moves) <= set(self._by_letter):
            raise ValueError("these are not rounds")
        played = [self._by_letter[letter] for letter in moves]
        lines: list[str] = []
        scripts = {1: base.Script(names[1], played[::2]),
                   2: base.Script(names[2], played[1::2])}
        game = Game(scripts[seat], scripts[OTHER_SEAT[seat]],
                    output=lines.append, rulebook=self.rulebook)
        for _ in played[::2]:
            game.play_round()
        if len(game.rounds) == base.MAX_ROUNDS_KEPT:
            lines.append(f"No more than the first {base.MAX_ROUNDS_KEPT:,} "
                         "rounds of a match are kept.")
        return Replay(lines, game.rounds)

    def score(self, totals: Totals) -> float:
        return 100 * (totals.wins - totals.losses) / sum(totals)

    def check(self, trial: base.Trial) -> base.Findings:
        """Test one bot, for `rps check`."""
        # Import lazily, because a bot's own process never needs this.
        from rps.bots.games.coach import Coach

        return Coach(self, trial, DEFAULT_ROUNDS).findings()
