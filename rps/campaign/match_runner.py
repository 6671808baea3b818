"""Playing one match of the campaign, whichever front end shows it."""

from contextlib import ExitStack

from rps.campaign.ladder import Campaign
from rps.campaign.match_state import ROUNDS, MatchState, Reveal
from rps.console.why import explanation
from rps.savefile.saving_game import SavingGame
from rps.seats import AnyPlayer
from rps.support.seeds import derive_seed


class MatchPlayer:
    """Seats a `person` against a match's opponent, who runs within `stack`.

    Each round is kept before it is shown. The `game` is silent, until it is
    given another console.
    """

    def __init__(self, campaign: Campaign, match: MatchState,
                 person: AnyPlayer, seed: int | None,
                 stack: ExitStack) -> None:
        # The rounds so far are part of the seed, so that no match repeats.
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
        """Return the match as it is after one more round."""
        opponent = self.game.p2
        # After the round, the forecast would be for the move after this one.
        forecast = getattr(opponent, "forecast", lambda: None)()
        reveal = Reveal(self.game.play_round(), forecast,
                        " ".join(explanation(opponent)), match.slip)
        return match._replace(reveals=(*match.reveals, reveal),
                              slip=getattr(opponent, "slip", ""))
