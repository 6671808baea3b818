"""rps puzzle: a new opponent to read, every day."""

from collections.abc import Mapping

from rps.cli.options import Parser, positive
from rps.console.prompt import Quit, RoundPrompt
from rps.console.screen import BOLD, GREEN, paint, show
from rps.game import Game
from rps.players import HumanPlayer
from rps.puzzle import (
    ROUNDS,
    RULES,
    Puzzle,
    PuzzlePlayer,
    is_solved,
    todays_number,
)

LAST_NUMBER = 1_000_000
EPILOG = """\
examples:
  rps puzzle       today's
  rps puzzle 12    any other
"""


class PuzzlePrompt(RoundPrompt):
    """The usual prompt, with the puzzle's own history and hint."""

    commands: Mapping[str, str] = {
        "history": "what followed each tell so far",
        "hint": "give away one tell; hints are counted",
        "summary": RoundPrompt.commands["summary"],
        "why": "ask your opponent, who will not tell"}
    footnote = RULES

    def __init__(self, game: Game, puzzle: Puzzle) -> None:
        super().__init__(1, game.console.names, False, game.rulebook,
                         game.rounds, print)
        self._puzzle = puzzle

    def history(self) -> str:
        lines = []
        for tell, seen in self._puzzle.by_tell(self._rounds).items():
            lines += [f"When it {tell}:", "  your last  its last   it played"
                      if seen else "  not seen yet"]
            lines += [f"  {last.move1:<11}{last.move2:<11}{move}"
                      for last, move in seen]
        return "\n".join([*lines, self.coming_tell()])

    def hint(self) -> str:
        return f"{self._puzzle.hint(self._rounds)}\n{self.coming_tell()}"

    def coming_tell(self) -> str:
        played = len(self._rounds)
        tell = paint(f"It {self._puzzle.tells[played]}.", BOLD)
        return f"\n{tell} (round {played + 1} of {ROUNDS})"


def run(arguments: list[str]) -> None:
    """Play one puzzle, and end with a line to share."""
    parser = Parser("rps puzzle", "Work out what an opponent's tells mean. "
                    "There is a new one every day.", EPILOG)
    parser.add("number NUMBER", "which (default: today's)", nargs="?",
               type=positive)
    number = parser.parse_args(arguments).number or todays_number()
    if number > LAST_NUMBER:
        parser.error(f"the puzzles are numbered from 1 to {LAST_NUMBER:,}")
    puzzle = Puzzle(number)
    game = Game(HumanPlayer(), PuzzlePlayer(puzzle))
    game.console.is_coloured = True
    game.console.prompts[1] = prompt = PuzzlePrompt(game, puzzle)
    show(f"{paint(f'Puzzle {number}', BOLD)}\n{RULES}\nType rock, paper or "
         "scissors (r, p, s), or history, hint, help or quit.")
    try:
        while len(game.rounds) < ROUNDS and not is_solved(game.rounds):
            show(prompt.coming_tell())
            game.play_round()
    except Quit:
        if not game.rounds:
            show("Goodbye!")
            return
    verdict = (paint(f"Solved in {len(game.rounds)} rounds!", GREEN)
               if is_solved(game.rounds) else "Not solved this time.")
    show(f"\n{verdict}\n{puzzle.rule()}\n\nTo share, with no spoiler:")
    print(puzzle.line_to_share(game.rounds))  # never broken into lines
