"""Nim, as a kind of game."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

from rps.console.text import counted
from rps.errors import UsageError
from rps.games.kind import (
    MOST_ROUNDS_KEPT,
    Findings,
    Kind,
    NewPlayer,
    Position,
    Replay,
    RunBot,
    Totals,
)
from rps.games.nim_replays import NimGame, replay_nim
from rps.nim.rules import OPENING, Move, check_move, check_opening
from rps.nim.strategy import winning_moves

EVERY_POSITION = list(product(*(range(size + 1) for size in OPENING)))[1:]


class NimKind(Kind):
    """A match's `rounds` are the games from each opening in `rows`."""

    unit = "percentage of games won"
    bounds = (0, 100)
    has_draws = False
    default_rounds = 100
    first_position = OPENING
    move_usage = "def move(self, rows)"
    bot_needs = "a class with move(rows)"
    pass_mark = f"play legally in all {len(EVERY_POSITION)} positions"

    def start_line(self, seed: int, rounds: int | None) -> str:
        return f"start {self.name} {seed}\n"

    def check_move(self, value: object, position: Position) -> Move:
        return check_move(position, value)

    def write_move(self, move: Move) -> bytes:
        return b"%d %d\n" % move

    def read_move(self, answer: bytes, position: Position) -> Move:
        try:
            pair = [int(word) for word in answer.split()]
        except ValueError:
            pair = []
        return check_move(position, pair)

    def arrange(self, rounds: int, rows: Iterable[Iterable[int]] | None
                ) -> tuple[int, tuple[Position, ...]]:
        try:
            openings = set(map(check_opening, rows or [OPENING]))
        except TypeError:
            raise UsageError("rows is a list of openings, such as "
                             "[(3, 5, 7)]") from None
        except ValueError as why:
            raise UsageError(f"--rows: {why}") from None
        # An even number of games, so that each side starts equally often.
        return rounds + rounds % 2, tuple(sorted(openings))

    def describe_match(self, rounds: int, rows: Sequence[Position]) -> str:
        openings = " and ".join("-".join(map(str, each)) for each in rows)
        return f"{counted(rounds, 'game')} from {openings}"

    def play_match(self, one: NewPlayer, two: NewPlayer, rounds: int,
                   rows: Sequence[Position], games: list[Any]) -> Totals:
        wins = 0
        for place, (opening, number) in enumerate(
                product(rows, range(rounds)), start=1):
            ours, theirs = one(opening, number), two(opening, number)
            players = (theirs, ours) if number % 2 else (ours, theirs)
            game = self.game(*players, opening, output=None)
            # The latest is always kept, since a fault may end it.
            games[MOST_ROUNDS_KEPT - 1:] = [
                NimGame(place, number % 2 + 1, opening, game.moves)]
            game.play_game()
            wins += players[game.winner - 1] is ours
        return Totals(wins, len(rows) * rounds - wins, 0)

    def write_games(self, games: list[Any]) -> str:
        return "\n".join(map(str, games))

    def replay(self, moves: str, names: dict[int, str], seat: int) -> Replay:
        return replay_nim(moves, names, seat)

    def score(self, totals: Totals) -> float:
        return 100 * totals.wins / sum(totals)

    def check(self, run_bot: RunBot, seed: int) -> Findings:
        with run_bot(None) as new_player:
            played = {rows: new_player(rows).move(rows)
                      for rows in EVERY_POSITION}
        winnable = [rows for rows in played if winning_moves(rows)]
        missed = [rows for rows in winnable
                  if played[rows] not in winning_moves(rows)]
        remarks = [
            f"Its move is legal in all {len(played)} positions of 3-5-7.",
            (f"It finds a winning move in {len(winnable) - len(missed)} of "
             f"{len(winnable)} winnable positions.")]
        if missed:
            rows = min(missed, key=sum)
            remarks.append(
                f"One it missed: at {rows} it played {tuple(played[rows])}, "
                f"but {tuple(winning_moves(rows)[0])} wins. Rows count from "
                "0, at the top.")
        return Findings(
            f"is legal in all {len(played)} positions, and finds "
            f"{len(winnable) - len(missed)} of {len(winnable)} wins",
            remarks=remarks)
