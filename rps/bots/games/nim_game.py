"""Running bots in Nim."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple

from rps.bots.games import base
from rps.bots.games.base import NewPlayer, Position, Replay, Totals
from rps.catalogue import GameType
from rps.nim import rules
from rps.nim.game import Game
from rps.nim.lessons import format_position, post_mortem, turns
from rps.nim.rules import OPENING, Move, Rows, winning_moves
from rps.summary import OTHER_SEAT
from rps.support.errors import UsageError
from rps.support.text import counted, one_line

EVERY_POSITION = list(product(*(range(size + 1) for size in OPENING)))[1:]


class PlayedGame(NamedTuple):
    """One game in a Nim match, which may be unfinished."""

    number: int
    starter: int  # which of the two bots moved first: 1 or 2
    opening: Rows
    moves: list[Move]

    def __str__(self) -> str:
        moves = (f"{row},{count}" for row, count in self.moves)
        return " ".join([str(self.number), str(self.starter),
                         ",".join(map(str, self.opening)), *moves])

    @classmethod
    def read(cls, line: str) -> "PlayedGame":
        (number,), (starter,), opening, *moves = (
            tuple(map(int, word.split(","))) for word in line.split())
        if starter not in (1, 2):
            raise ValueError("there is no such seat")
        return cls(number, starter, opening,
                   [Move(row, count) for row, count in moves])

    @property
    def loser(self) -> int | None:
        """The losing bot (1 or 2), or None if the game is unfinished.

        The bot that makes the last move loses.
        """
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


class NimGame(GameType):
    """Runs bots in Nim, with the same methods as HandGame.

    In these methods, `rows` lists the starting positions, such as [(3, 5, 7)],
    and `rounds` is the number of games to play from each one.
    """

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
        return rules.check_move(position, value)

    def write_move(self, move: Any) -> bytes:
        return b"%d %d\n" % move

    def read_move(self, answer: bytes, position: Position) -> Move:
        try:
            pair = [int(word) for word in answer.split()]
        except ValueError:
            pair = []
        return rules.check_move(position, pair)

    def arrange(self, rounds: int, rows: Iterable[Iterable[int]] | None
                ) -> tuple[int, tuple[Position, ...]]:
        try:
            openings = set(map(rules.check_opening, rows or [OPENING]))
        except TypeError:
            raise UsageError("rows is a list of openings, such as "
                             "[(3, 5, 7)]") from None
        except ValueError as why:
            raise UsageError(f"--rows: {why}") from None
        # Round up to an even number of games, so that each bot starts equally
        # often.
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
            game = Game(players[0], players[1], opening, output=None)
            # Append this game. If the list is full, replace its last item, so
            # that this game can still be replayed if a bot fails during it.
            games[base.MAX_ROUNDS_KEPT - 1:] = [
                PlayedGame(place, number % 2 + 1, opening, game.moves)]
            game.play_game()
            if game.winner == 1 + number % 2:
                wins += 1
        return Totals(wins, len(rows) * rounds - wins, 0)

    def write_games(self, games: list[Any]) -> str:
        return "\n".join(map(str, games))

    def replay(self, moves: str, names: dict[int, str], seat: int) -> Replay:
        """Replay the most instructive game for bot number `seat` (1 or 2).

        If either bot failed (by crashing, say), show the unfinished game.
        Otherwise show a game that this bot lost, preferably from a winning
        position. If it never lost, show one of its opponent's losses.
        """
        games = list(map(PlayedGame.read, moves.splitlines()))
        if not games:
            return Replay([])
        if games[-1].loser is None:
            return Replay(_describe_game(games[-1], names))
        has_lost = any(game.loser == seat for game in games)
        loser = seat if has_lost else OTHER_SEAT[seat]
        lost = [game for game in games if game.loser == loser]
        thrown = list(filter(PlayedGame.was_thrown_away, lost))
        shown = (thrown or lost)[0]
        name = one_line(names[loser])
        return Replay([
            *_describe_game(shown, names),
            post_mortem(shown.opening, shown.moves, shown.losers_turn), "",
            (f"{name} lost {len(lost):,} of {counted(len(games), 'game')}, "
             f"and had a won position in {len(thrown):,} of those.")])

    def score(self, totals: Totals) -> float:
        return 100 * totals.wins / sum(totals)

    def check(self, trial: base.Trial) -> base.Findings:
        with trial.run_bot() as new_player:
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
            made, best = (
                f"({trial.row_names[row] if trial.row_names else row}, "
                f"{count})"
                for row, count in (played[rows], winning_moves(rows)[0]))
            note = "" if trial.row_names else " Rows count from 0, at the top."
            remarks.append(f"One it missed: at {rows} it played {made}, but "
                           f"{best} wins.{note}")
        return base.Findings(
            f"is legal in all {len(played)} positions, and finds "
            f"{len(winnable) - len(missed)} of {len(winnable)} wins",
            remarks=remarks)


def _describe_game(kept: PlayedGame, names: dict[int, str]) -> list[str]:
    lines = [f"Game {kept.number:,}, from {format_position(kept.opening)}:"]
    game = Game(base.Script(names[kept.starter], kept.moves[::2]),
                base.Script(names[OTHER_SEAT[kept.starter]], kept.moves[1::2]),
                kept.opening, output=lines.append)
    for number, _ in enumerate(kept.moves, start=1):
        game.play_turn()
        lines[-1] = f"Move {number}: {lines[-1]}"
    if not game.winner:
        game.console.show_board(game.rows)
    game.console.announce_result(game.winner)
    return lines
