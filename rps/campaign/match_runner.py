"""Playing one campaign match, in the plain text or the full-screen game."""

from contextlib import ExitStack

from rps.campaign.ladder import Campaign
from rps.campaign.match_state import ROUNDS, MatchState, Reveal
from rps.console.why import explanation
from rps.savefile.saving_game import SavingGame
from rps.seats import AnyPlayer
from rps.support.seeds import derive_seed


class MatchRunner:
    """Plays a match between `person` and the match's opponent.

    The opponent may be a separate process, which is stopped when `stack`
    closes. Each round is saved before it is shown.

    `self.game` prints nothing, unless the caller sets `self.game.console`.
    """

    def __init__(self, campaign: Campaign, match: MatchState,
                 person: AnyPlayer, seed: int | None,
                 stack: ExitStack) -> None:
        # Combine the seed with the number of rounds played in the campaign.
        # Otherwise every match would get the same random moves.
        seed = derive_seed(seed, len(campaign.history.rounds))
        opponent: AnyPlayer
        if match.is_secret and match.opponent.is_the_last_step:
            from rps.campaign.finale import Bluffer  # slow to load

            opponent = Bluffer()
        else:
            opponent = stack.enter_context(match.opponent.seated(seed, ROUNDS))
        self.game = game = SavingGame(person, opponent, seed=seed, output=None)
        game.resume([], save=lambda: campaign.keep(match, game.rounds[-1],
                                                   len(game.rounds)))

    def play_round(self, match: MatchState) -> MatchState:
        """Play one round, and return the new state of the match."""
        opponent = self.game.p2
        # Get the forecast first, because playing the round updates it.
        forecast = getattr(opponent, "forecast", lambda: None)()
        reveal = Reveal(self.game.play_round(), forecast,
                        " ".join(explanation(opponent)), match.slip)
        return match._replace(reveals=(*match.reveals, reveal),
                              slip=getattr(opponent, "slip", ""))
