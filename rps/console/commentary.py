"""A game's commentary: its rounds, scores, summaries and result."""

import sys
from collections.abc import Mapping
from typing import Any

from rps.console.prompt import (
    DEFAULT_OPTIONS,
    QUIT_REQUESTS,
    ConsoleOptions,
    Prompt,
    UsesKeyboard,
    seats_of_people,
)
from rps.console.round_prompt import RoundPrompt
from rps.console.screen import (
    BOLD,
    GREEN,
    RED,
    YELLOW,
    Output,
    columns,
    has_symbols,
    paint,
    tell,
)
from rps.match import Match, streak
from rps.rules import Round, Rulebook
from rps.seats import AnyGame, name_players
from rps.summary import summarize
from rps.support.text import YOU, does, width_of

MIN_STREAK = 3  # the shortest winning streak that is announced
# Some terminals draw the scissors symbol extra wide, so a space follows it.
SYMBOLS = {"rock": "✊", "paper": "✋", "scissors": "✌\ufe0f ", "lizard": "🦎",
           "spock": "🖖"}


class BaseConsole:
    """The base class for the console of every game, including Nim."""

    # Maps each player number (1 or 2) to a prompt. A bot's prompt is unused.
    prompts: Mapping[int, Prompt]

    def __init__(self, game: Any, output: Output,
                 options: ConsoleOptions) -> None:
        self._game, self._options = game, options
        if isinstance(output, bool):
            output = print if output else None
        self._output = output

    @property
    def names(self) -> dict[int, str]:
        """The players' names, keyed by player number (1 or 2)."""
        return name_players(self._game.p1, self._game.p2)

    def request(self) -> str:
        """Return the command that a person used to end the game, if any."""
        return next((prompt.request for prompt in self.prompts.values()
                     if prompt.request), "")

    def say(self, commentary: str) -> None:
        if self._output is not None:
            tell(self._output, commentary)

    def announce_winner(self, seat: int) -> None:
        verdict = f"{does(self.names[seat], 'win')} the game!"
        self.say(self._coloured(verdict, seat))

    def _coloured(self, verdict: str, winner: int | None) -> str:
        if not self._options.is_coloured:
            return verdict
        if winner is None:
            return paint(verdict, YELLOW)
        people = seats_of_people(self._game)
        if len(people) != 1:
            # Green means "you won" and red means "you lost". With two people
            # or two bots there is no single "you", so use bold instead.
            return paint(verdict, BOLD)
        return paint(verdict, GREEN if winner in people else RED)


class Console(BaseConsole):
    """Shows a game's commentary, and asks human players for their moves.

    If `prompt` is given, it replaces player 1's default prompt.
    """

    _game: AnyGame
    prompts: dict[int, RoundPrompt]

    def __init__(self, game: AnyGame, output: Output = print,
                 options: ConsoleOptions = DEFAULT_OPTIONS,
                 prompt: RoundPrompt | None = None) -> None:
        super().__init__(game, output, options)
        self.prompts = {1: prompt or RoundPrompt(game, 1, output, options),
                        2: RoundPrompt(game, 2, output, options)}
        self.shows_rounds = self._output is not None and not options.is_quiet
        self._last_winner: int | None = None
        self._streak = 0  # consecutive rounds with the same result

    def prepare_prompts(self) -> None:
        """Give each human player this game's prompt, before a round.

        This is repeated every round, because the same player object may also
        be playing in another game.
        """
        if isinstance(self._game.p1, UsesKeyboard):
            self.prompts[1].start_round()
            self._game.p1.move_prompt = self.prompts[1]
        if isinstance(self._game.p2, UsesKeyboard):
            self.prompts[2].start_round()
            self._game.p2.move_prompt = self.prompts[2]

    def announce_round(self, round_: Round, match: Match | None) -> None:
        """Show a round's moves, its winner and the score.

        If `match` is given, the score is for that match. Otherwise the score
        is for the whole game.
        """
        game, names = self._game, self.names
        number = len(game.rounds)
        one, two, winner = round_
        if self._output is print and has_symbols() and (
                SYMBOLS.keys() >= set(game.rulebook.moves)):
            self.say(f"Round {number}: {names[1]} {SYMBOLS[one]} "
                     f"vs {SYMBOLS[two]} {names[2]}")
        else:
            self._say_wrapped(
                f"Round {number}: {does(names[1], 'play')} {one},",
                f" {does(names[2], 'play')} {two}.")
        verdict = does(names[winner], "win") if winner else "Draw"
        outcome = (f"  {self._coloured(verdict, winner)}: "
                   f"{reason(round_, game.rulebook)}.")
        if needed := self._options.streak_needed:
            self._say_wrapped(outcome, f"  Wins in a row: "
                              f"{streak(game.rounds)} of {needed}")
            return
        score = match.score() if match else game.score
        self._say_wrapped(outcome, f"  Score: {self._labelled_tally(score)}")
        if self._is_on_terminal():
            self._announce_streak(winner)

    def announce_quit(self, match: Match) -> None:
        if not self._game.rounds or self._was_skipped(match):
            return
        for seat in seats_of_people(self._game) or [1]:
            if seat == 2 or not self._options.is_quiet:
                self.say(self._summary(seat))
        if match.ending.is_set():
            self.say("The match was left early, so its score so far decides.")

    def announce_result(self, match: Match) -> None:
        if self._was_skipped(match):
            return
        if not self._game.rounds:
            self.say("Goodbye!")
            return
        if match.is_a_stalemate():
            self.say(f"Stopped at the limit of {match.rounds_played():,} "
                     "rounds: these players may never settle it.")
        if match.score() != self._game.score:
            self._announce_whole_score()
        self.say(f"Final score: {self._labelled_tally(match.score())}")
        if winner := match.winner():
            self.announce_winner(winner)
        elif match.rounds_played():
            self.say("The game is a tie.")

    def print_summary(self, seat: int) -> None:
        tell(self._output, self._summary(seat))

    def tally(self, score: tuple[int, int], opponent: str = "") -> str:
        """Format a score with the players' names, as in "You 1, cycle 2".

        A name that ends in a digit gets a colon, as in "Player 1: 3". If
        `opponent` is given, it replaces player 2's name.
        """
        one, two = self.names.values()
        return ", ".join(
            f"{name}: {wins}" if name[-1:].isdigit() else f"{name} {wins}"
            for name, wins in zip((one, opponent or two), score))

    def _was_skipped(self, match: Match) -> bool:
        """Return True if the person left `match` unplayed for another game.

        For example, they typed `best of 3` instead of making a first move.
        """
        return (not match.rounds_played()
                and self.request() not in ("", *QUIT_REQUESTS))

    def _labelled_tally(self, score: tuple[int, int]) -> str:
        if self._options.is_resumed and score != self._game.score:
            return f"{self.tally(score)} (this game)"
        return self.tally(score)

    def _announce_whole_score(self) -> None:
        title = "With the earlier rounds"
        if self._options.is_resumed:
            title = "Whole file"
        others = "all opponents" if self._options.has_other_opponents else ""
        self.say(f"{title}: {self.tally(self._game.score, others)}")

    def _summary(self, seat: int) -> str:
        people = seats_of_people(self._game)
        if seat in people:
            return self.prompts[seat].summary()
        totals = f"{self._options.heading}{summarize(self._game.rounds, seat)}"
        if seat == 1 and not people:
            return totals
        return f"Summary for {self.names[seat]}:\n{totals}"

    def _is_on_terminal(self) -> bool:
        return self._output is print and sys.stdout.isatty()

    def _say_wrapped(self, start: str, end: str) -> None:
        """Show `start + end`, on two lines if the terminal is too narrow."""
        if self._is_on_terminal() and width_of(start + end) > columns():
            end = f"\n  {end.lstrip()}"
        self.say(start + end)

    def _announce_streak(self, winner: int | None) -> None:
        self._streak = self._streak + 1 if winner == self._last_winner else 1
        self._last_winner = winner
        if winner and self._streak >= MIN_STREAK:
            name = self.names[winner]
            self.say(f"  Streak: {self._streak} in a row for "
                     f"{'you' if name == YOU else name}.")


def reason(round_: Round, rulebook: Rulebook) -> str:
    """Return the reason for a round's result, such as "paper covers rock"."""
    one, two, winner = round_
    if winner is None:
        return f"{one} against {two}"
    if winner == 2:
        one, two = two, one
    return f"{one} {rulebook.wins[one, two]} {two}"
