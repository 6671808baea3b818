"""rps puzzle: work out the secret rule of a new opponent each day.

Before each round the opponent shows a "tell", a gesture that hints at its
next move.
"""

import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable

from rps.cli.options import Parser, positive_number
from rps.console.commentary import Console, reason
from rps.console.prompt import ConsoleOptions, Quit
from rps.console.round_prompt import RoundPrompt
from rps.console.screen import BOLD, GREEN, has_symbols, paint, show
from rps.console.spellings import shortcuts
from rps.game import Game
from rps.players import HumanPlayer
from rps.puzzle.daily import (
    LAST_NUMBER,
    ROUNDS,
    Puzzle,
    PuzzlePlayer,
    todays_number,
)
from rps.puzzle.record import OVERTAKEN, Try, describe_puzzles
from rps.savefile.data_folder import default_file
from rps.savefile.progress import Progress
from rps.savefile.saving_game import SavingGame
from rps.support.advice import rps_command
from rps.support.text import counted, either, one_line

EPILOG = """\
examples:
  rps puzzle          today's
  rps puzzle 12       any other
  rps puzzle --hard   today's second one, with a twist
  rps puzzle stats    your streak and your scores
"""


class GiveUp(Quit):
    """Raised when the user types `give up` to see the answer."""


class PuzzlePrompt(RoundPrompt):
    """A prompt with the puzzle's commands: `history`, `hint` and `give up`."""

    def __init__(self, game: Game, attempt: Try, can_pause: bool,
                 new_file_warning: Callable[[], str]) -> None:
        super().__init__(game, seat=1)
        self._attempt, self._puzzle = attempt, attempt.puzzle
        self._new_file_warning = new_file_warning
        self.commands = {
            "history": "what followed each tell so far",
            "hint": "give away one tell; hints are counted",
            "summary": RoundPrompt.commands["summary"],
            "why": "ask your opponent, who will not tell"}
        if can_pause:
            self.commands["give up"] = "end this try, and see the rule"
        self.footnote = self._puzzle.opening

    def rules(self) -> str:
        # In a hard puzzle, `help` does not say which move beats which. The
        # player is meant to know only what the puzzle's introduction says.
        return "" if self._puzzle.is_hard else super().rules()

    def history(self) -> str:
        return "\n".join([*self.evidence(), self.describe_next_tell()])

    def evidence(self) -> list[str]:
        """Return a table of the opponent's moves so far, as a list of lines.

        Each condition that might decide the opponent's move gets a heading,
        such as "When it grins:", followed by the rounds that met it.
        """
        puzzle, rounds = self._puzzle, self._game.rounds
        headings = ["your last", "its last"]
        if puzzle.twist.memory == 2:
            headings = ["you before", "your last", "it before", "its last"]
        lines = []
        for case, seen in puzzle.by_case(rounds).items():
            if puzzle.is_hard and not seen:
                # Put "not seen yet" on the same line as its heading, to save
                # space. A hard puzzle's table has many headings.
                lines.append(f"When it {case}: not seen yet")
                continue
            lines += [f"When it {case}:", _row(headings, "it played") if seen
                      else "  not seen yet"]
            lines += [_row(yours + its, move) for yours, its, move in seen]
        if puzzle.twist.hides_who_wins:
            wins = {reason(round_, puzzle.rulebook) for round_ in rounds
                    if round_.winner}
            lines.append(f"Seen so far: {', '.join(sorted(wins)) or 'none'}.")
        return lines

    def hint(self) -> str:
        self._attempt.take_hint()
        return (f"{self._puzzle.rule(self._attempt.hinted)}\n"
                f"{self._new_file_warning()}{self.describe_next_tell()}")

    def give_up(self) -> str:
        raise GiveUp

    def describe_next_tell(self) -> str:
        """Describe the gesture that the opponent makes before this round."""
        played = len(self._game.rounds)
        tell = paint(f"It {self._puzzle.tells[played]}.", BOLD)
        return f"\n{tell} (round {played + 1} of {ROUNDS})"


def _row(cells: list[str], last: str) -> str:
    return "  " + "".join(f"{cell:<11}" for cell in cells) + last


def run(arguments: list[str]) -> bool:
    """Play a puzzle or show statistics. Return False if the user quits."""
    options = _parse(arguments)
    is_piped = not (sys.stdin.isatty() and sys.stdout.isatty())
    if options.save:
        progress = Progress(options.save)
    elif options.no_save or (is_piped and options.number != "stats"):
        progress = Progress(None)
    else:
        progress = Progress(str(default_file()), make_folder=True)
    if options.number == "stats":
        show(one_line(progress.trouble) or describe_puzzles(progress)
             or f"You have not played a puzzle yet. Try: "
             f"{rps_command('puzzle')}")
        return True
    puzzle = Puzzle(options.number or todays_number(), options.hard)
    return TypedPuzzle(puzzle, progress, is_piped and not options.save,
                       options.save).play()


class TypedPuzzle:
    """Plays one attempt at a puzzle, at the text prompt.

    `is_a_script` is true if input or output is piped and --save is not given.
    A person's attempt can be paused, and it ends early once too few rounds
    remain to solve the puzzle. A script's attempt does neither.
    """

    def __init__(self, puzzle: Puzzle, progress: Progress, is_a_script: bool,
                 save: str | None) -> None:
        self._puzzle, self._is_a_script = puzzle, is_a_script
        self._resume_options = ["--hard"] if puzzle.is_hard else []
        if save:
            self._resume_options += ["--save", save]
        self._attempt, self._progress = Try(puzzle, progress), progress
        self._last_problem = ""

    def play(self) -> bool:
        """Play the attempt. Return False if the user leaves it unfinished."""
        prompt, game = self._begin()
        attempt, puzzle = self._attempt, self._puzzle
        try:
            while not self._is_over():
                show(self._new_file_warning() + prompt.describe_next_tell())
                was_overtaken = attempt.is_overtaken
                game.play_round()
                if attempt.is_overtaken and not was_overtaken:
                    show(OVERTAKEN)
        except GiveUp:
            pass
        except KeyboardInterrupt:
            if not self._is_a_script:
                show(f"\n{self._goodbye_message()}")
            raise
        except Quit:
            if not (self._is_a_script and attempt.rounds):
                show(self._goodbye_message())
                return False
        attempt.finish()
        verdict = (paint(f"Solved in {len(attempt.rounds)} rounds!", GREEN)
                   if puzzle.is_solved(attempt.rounds)
                   else "Not solved this time.")
        show(f"{self._new_file_warning()}\n{verdict}\n{puzzle.rule()}")
        self._show_line_to_share()
        return True

    def _begin(self) -> tuple[PuzzlePrompt, Game]:
        """Set up the game, and show the introduction and any past rounds."""
        puzzle = self._puzzle
        title = ": ".join(filter(None, [puzzle.name.capitalize(),
                                        puzzle.twist.title]))
        if self._attempt.is_finished:
            show(f"You have finished {puzzle.name}.")
            self._show_line_to_share()
            self._attempt = self._attempt.again()
            title = f"\n{title}, again for practice"
        attempt = self._attempt
        game = SavingGame(HumanPlayer(), PuzzlePlayer(puzzle, attempt.rounds),
                          rulebook=puzzle.rulebook)
        game.resume(attempt.rounds, save=lambda: attempt.add(game.rounds[-1]))
        prompt = PuzzlePrompt(game, attempt, not self._is_a_script,
                              self._new_file_warning)
        # On a terminal, show the number of wins in a row after each round. In
        # a pipe, pass 0 to show the score instead, because scripts read it.
        needed = puzzle.twist.streak if sys.stdout.isatty() else 0
        game.console = Console(game, prompt=prompt, options=ConsoleOptions(
            is_coloured=True, streak_needed=needed))
        show(f"{paint(title, BOLD)}\n{puzzle.opening}\nType "
             f"{either(puzzle.rulebook.moves)} ({shortcuts(puzzle.rulebook)})"
             f", or history, hint, {'' if self._is_a_script else 'give up, '}"
             "help or quit.")
        if attempt.is_begun:
            show("\n".join(filter(None, [
                f"\nCarrying on, after {counted(len(game.rounds), 'round')}.",
                puzzle.rule(attempt.hinted),
                *prompt.evidence()])))
        return prompt, game

    def _is_over(self) -> bool:
        rounds = self._attempt.rounds
        if self._is_a_script:
            return len(rounds) == ROUNDS or self._puzzle.is_solved(rounds)
        return self._puzzle.is_over(rounds)

    def _new_file_warning(self) -> str:
        """Return a warning if the progress file cannot be read or saved.

        Return "" if there is no problem, or the problem was already reported.
        """
        problem = one_line(self._progress.trouble)
        is_new = problem not in ("", self._last_problem)
        self._last_problem = problem
        return f"{problem} You can play on.\n" if is_new else ""

    def _goodbye_message(self) -> str:
        attempt = self._attempt
        if attempt.is_practice or not (self._progress.is_kept
                                       and attempt.is_begun):
            return "Goodbye!"
        if not self._progress.is_all_saved():
            return "Goodbye! What could not be saved is lost."
        return "Paused. To carry on, today or later: " + rps_command(
            "puzzle", self._puzzle.number, *self._resume_options)

    def _show_line_to_share(self) -> None:
        if not self._is_a_script:
            show(self._attempt.afterword())
        show("\nTo share, with no spoiler:")
        # The user will copy this line, so use print(). show() might wrap it.
        print(one_line(self._attempt.line_to_share(has_symbols())))


def _number_or_stats(word: str) -> int | str:
    if word.lower() == "hard":
        raise ArgumentTypeError("for the hard puzzle, write --hard")
    return word if word == "stats" else positive_number(word)


def _parse(arguments: list[str]) -> Namespace:
    parser = Parser("rps puzzle", "Work out what an opponent's tells mean. "
                    "There is a new one every day.", EPILOG)
    parser.add("number NUMBER", "which (default: today's); or stats",
               nargs="?", type=_number_or_stats)
    parser.add("--hard", "the day's second puzzle, with a twist for each day "
               "of the week")
    parser.add_save_options("your first try beside this saved game")
    options = parser.parse_intermixed_args(arguments)
    if isinstance(options.number, int) and options.number > LAST_NUMBER:
        parser.error(f"the puzzles are numbered from 1 to {LAST_NUMBER:,}")
    if options.save and options.no_save:
        parser.error("--save is not allowed with --no-save")
    return options
