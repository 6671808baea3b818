"""Everything that a game says."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rps.console.prompt import Quit
from rps.console.text import does
from rps.rules import Round, Rulebook
from rps.summary import summarize

if TYPE_CHECKING:
    from rps.endings import Ending
    from rps.game import Game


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
        self.highlight: Callable[[str, int | None], str] = unadorned

    def say(self, commentary: str) -> None:
        if self.output is not None:
            self.output(commentary)

    def answer(self, text: str) -> None:
        """Show what was asked for, even in a silent game."""
        (self.output or print)(text)

    def announce_winner(self, seat: int) -> None:
        verdict = f"{does(self.names[seat], 'win')} the game!"
        self.say(self.highlight(verdict, seat))


class Commentator(Voice):
    """Follows a Game, round by round and match by match."""

    _ending: "Ending | None" = None  # of the match in progress

    def announce_round(self, game: "Game", round_: Round) -> None:
        names, winner = self.names, round_.winner
        verdict = does(names[winner], "win") if winner else "Draw"
        score = self._ending.score if self._ending else game.score
        self.say(f"Round {len(game.rounds)}: "
                 f"{does(names[1], 'play')} {round_.move1}, "
                 f"{does(names[2], 'play')} {round_.move2}.")
        self.say(f"  {self.highlight(verdict, winner)}: "
                 f"{reason(round_, game.rulebook)}.  "
                 f"Score: {self.tally(score)}")

    @contextmanager
    def covering(self, game: "Game", ending: "Ending") -> Iterator[None]:
        """Keep one match's score, and give its result however it is left."""
        self._ending = ending
        try:
            yield
        except Quit as leaving:
            self.say(str(summarize(game.rounds, leaving.seat)))
            self._announce_result(game, ending)
            raise
        except KeyboardInterrupt:
            self.say("")
            self._announce_result(game, ending)
            raise
        finally:
            self._ending = None
        self._announce_result(game, ending)

    def tally(self, score: tuple[int, int]) -> str:
        """Return "You 1, cycle 2", but "Player 1: 1, Player 2: 2"."""
        return ", ".join(
            f"{name}: {wins}" if name[-1:].isdigit() else f"{name} {wins}"
            for name, wins in zip(self.names.values(), score))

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
