"""SaveFile: resumes a game, and writes each round before it is shown."""

from rps.game import Game
from rps.rules import Round
from rps.savefile.keeper import Keeper
from rps.seats import seed_players
from rps.support.text import YOU, counted

ROUNDS_RELEARNED = 1_000  # the latest, which players hear again on resuming


class SaveFile:
    """Gives a new `game` the rounds in a file, and watches it for more."""

    def __init__(self, path: str, game: Game, seed: int | None) -> None:
        self._game = game
        name, say = game.console.names[2], game.console.say
        self._opponent = "human" if name == YOU else name
        self._keeper = keeper = Keeper(path, game.rulebook, say)
        try:
            self._resume(seed)
        except BaseException:
            keeper.close()
            raise
        self._heard = len(game.rounds)  # of the game's, which the keeper has
        # First, so that no round that has been shown can be lost.
        game.watchers.insert(0, self._watch)
        say(f"Resuming {keeper.name} after "
            f"{counted(len(keeper.rounds), 'round')}." if keeper.rounds
            else f"Saving every round to {keeper.name}.")

    @property
    def rounds(self) -> list[Round]:
        """All that the file should hold, with any edits made to it."""
        return self._keeper.rounds

    @property
    def opponents(self) -> list[str]:
        """Who played each of `rounds`; empty, if the file does not say."""
        return self._keeper.opponents if self._keeper.names_opponents else []

    def close(self) -> None:
        """Try once more to save, and say what could not be."""
        if len(self._game.rounds) > self._heard:
            self._save()
        self._keeper.close()

    def _watch(self, game: Game, _: Round) -> None:
        # Programs would retry too often.
        if self._keeper.is_saving or game.console.prompts:
            self._save()

    def _save(self) -> None:
        new = self._game.rounds[self._heard:]
        self._heard += len(new)
        self._keeper.add(new, self._opponent)

    def _resume(self, seed: int | None) -> None:
        game, rounds = self._game, self._keeper.rounds
        for round_ in rounds:
            game.add_round(round_)
        if set(self._keeper.opponents) != {self._opponent}:
            game.earlier_score = game.score
        if rounds and seed is not None:  # or they would play the same again
            seed_players(game.p1, game.p2, f"{seed} after {len(rounds)}")
        for move1, move2, _ in rounds[-ROUNDS_RELEARNED:]:
            game.p1.learn(move1, move2)
            game.p2.learn(move2, move1)
