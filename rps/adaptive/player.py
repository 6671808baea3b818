"""AdaptivePlayer: forecast, vote, and stop when losing."""

from rps.adaptive import people
from rps.adaptive.arrows import ARROWS, average, best_reply, payoff
from rps.adaptive.mixers import Blend, Leader
from rps.adaptive.predictors import History, Panel, every_predictor
from rps.players import Player
from rps.rules import MOVES

__all__ = ["AdaptivePlayer"]


class AdaptivePlayer(Player):
    """Learns its opponent's patterns, and plays at random if it is read."""

    def __init__(self) -> None:
        self.theirs, self.ours = History(), History()
        self.panel = Panel(every_predictor(), every_predictor())
        self.habits = people.habits()
        size = self.panel.size
        self.mixers: list[Leader | Blend] = [
            Leader(size, 0.999), Leader(size, 0.97), Leader(size, 0.87),
            Blend([0] * size, 6, 5.5)]
        self.person = Blend(people.WEIGHTS, 30, -20)
        self.forecasts = [0j] * 5
        self.short = [0.0] * 4 + [4.0]
        self.long = [0.0] * 5
        self.advice: int | None = None
        self.credit = 14.0

    def move(self) -> str:
        if self.advice is None or self.credit <= 0:
            return self.rng.choice(MOVES)
        return MOVES[self.advice]

    def learn(self, my_move: str, their_move: str) -> None:
        mine, theirs = MOVES.index(my_move), MOVES.index(their_move)
        if self.advice is not None and self.credit > 0:
            self.credit += payoff(self.advice, theirs)
        self.credit = min(self.credit + 0.01, 40)
        for i, forecast in enumerate(self.forecasts):
            gain = payoff(best_reply(forecast), theirs)
            self.short[i] = 0.87 * self.short[i] + gain
            self.long[i] = 0.994 * self.long[i] + gain
        self.theirs.add(theirs, mine)
        self.ours.add(mine, theirs)
        clues = self.panel.clues(self.theirs, self.ours)
        move = ARROWS[theirs]
        self.forecasts = [mixer.update(move, clues) for mixer in self.mixers]
        self.forecasts.append(self.person.update(
            move, self.habits.clues(self.theirs, self.ours)))
        self.advice = best_reply(average(self.forecasts, [
            0.24 * short + 0.15 * long
            for short, long in zip(self.short, self.long)]))
