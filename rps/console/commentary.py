"""Everything that a game says."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rps.console.prompt import Quit
from rps.console.screen import columns, show
from rps.rules import Round, Rulebook
from rps.summary import summarize
from rps.support.text import YOU, does, width_of

if TYPE_CHECKING:
    from rps.endings import Ending
    from rps.game import Game

SHORTEST_STREAK = 3  # that is worth a mention


def unadorned(verdict: str, winner: int | None) -> str:
    return verdict


class Voice:
    """Speaks of two players, `names` by seat, to `output`; None is silent.

    `highlight` may be replaced, to make each verdict stand out.
    """

    def __init__(self, names: dict[int, str],
                 output: Callable[[str], object] | None) -> None:
        self.names = names
        self.output = output
        self.winner: int | None = None  # the last to be announced
        self.highlight: Callable[[str, int | None], str] = unadorned

    def say(self, commentary: str) -> None:
        if self.output is not None:
            self.answer(commentary)

    def answer(self, text: str) -> None:
        """Show what was asked for, even in a silent game."""
        if self.output is None or self.output is print:
            show(text)
        else:
            self.output(text)

    def announce_winner(self, seat: int) -> None:
        self.winner = seat
        verdict = f"{does(self.names[seat], 'win')} the game!"
        self.say(self.highlight(verdict, seat))


class Commentator(Voice):
    """Follows a Game, round by round and match by match."""

    _ending: "Ending | None" = None  # of the match in progress
    _last_winner: int | None = None
    _streak = 0  # how many rounds running have gone that way

    def announce_round(self, game: "Game", round_: Round) -> None:
        names, winner = self.names, round_.winner
        verdict = does(names[winner], "win") if winner else "Draw"
        score = self._ending.score if self._ending else game.score
        self._say_in_halves(
            f"Round {len(game.rounds)}: {does(names[1], 'play')} "
            f"{round_.move1},", f" {does(names[2], 'play')} {round_.move2}.")
        self._say_in_halves(
            f"  {self.highlight(verdict, winner)}: "
            f"{reason(round_, game.rulebook)}.",
            f"  Score: {self.tally(score)}")
        if self._is_on_terminal():
            self._announce_streak(winner)

    @contextmanager
    def covering(self, game: "Game", ending: "Ending") -> Iterator[None]:
        """Keep one match's score, and give its result however it is left."""
        self._ending = ending
        try:
            yield
        except Quit as leaving:
            for seat in game.prompts or [leaving.seat]:
                self.say(self.summary(game, seat))
            if ending.is_set:
                self.say("The match was left early, so its score so far "
                         "decides.")
            self._announce_result(game, ending)
            raise
        except KeyboardInterrupt:
            self.say("")
            self._announce_result(game, ending)
            raise
        finally:
            self._ending = None
        self._announce_result(game, ending)

    def summary(self, game: "Game", seat: int) -> str:
        """Return a player's totals, headed by a person's name."""
        totals, name = str(summarize(game.rounds, seat)), self.names[seat]
        if seat in game.prompts and (name != YOU or len(game.prompts) > 1):
            return f"Summary for {name}:\n{totals}"
        return totals

    def tally(self, score: tuple[int, int]) -> str:
        """Return "You 1, cycle 2", but "Player 1: 1, Player 2: 2"."""
        return ", ".join(
            f"{name}: {wins}" if name[-1:].isdigit() else f"{name} {wins}"
            for name, wins in zip(self.names.values(), score))

    def _is_on_terminal(self) -> bool:
        return self.output is print and sys.stdout.isatty()

    def _say_in_halves(self, start: str, end: str) -> None:
        """Say one line, or two if the terminal is too narrow for it."""
        if self._is_on_terminal() and width_of(start + end) > columns():
            end = f"\n  {end.lstrip()}"
        self.say(start + end)

    def _announce_streak(self, winner: int | None) -> None:
        self._streak = self._streak + 1 if winner == self._last_winner else 1
        self._last_winner = winner
        if winner and self._streak >= SHORTEST_STREAK:
            name = self.names[winner]
            self.say(f"  Streak: {self._streak} in a row for "
                     f"{'you' if name == YOU else name}.")

    def _announce_result(self, game: "Game", ending: "Ending") -> None:
        if ending.stalemate:
            self.say(f"Stopped at the limit of {ending.stalemate:,} rounds: "
                     "these players may never settle it.")
        if ending.score != game.score:
            self.say(f"With the earlier rounds: {self.tally(game.score)}")
        if any(game.inherited):
            self.say(f"  (That counts all earlier opponents as "
                     f"{self.names[2]}.)")
        self.say(f"Final score: {self.tally(ending.score)}")
        one, two = ending.score
        if one == two:
            self.say("The game is a tie.")
        else:
            self.announce_winner(1 if one > two else 2)


def reason(round_: Round, rulebook: Rulebook) -> str:
    """Say why a round was won, such as "paper covers rock"."""
    one, two, winner = round_
    if winner is None:
        return f"{one} against {two}"
    if winner == 2:
        one, two = two, one
    return f"{one} {rulebook.verbs[one, two]} {two}"
