"""Opponents for the tests and the benchmark, from patterned to hostile."""

from collections import Counter, defaultdict

from rps import MOVES, Game, Player
from rps.adaptive import AdaptivePlayer
from tests.helpers import BEATEN_BY


def net_wins(player: Player, opponent: Player, rounds: int, seed: int) -> int:
    game = Game(player, opponent, seed=seed, output=None)
    game.play_game(rounds=rounds)
    return game.score[0] - game.score[1]


class Markov(Player):
    """Beats what its opponent most often played after the last rounds."""

    def __init__(self, order: int = 1) -> None:
        self.order = order
        self.context: tuple[str, ...] = ()
        self.counts: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)

    def move(self) -> str:
        counts = self.counts[self.context]
        shuffled = self.rng.sample(MOVES, 3)
        return BEATEN_BY[max(shuffled, key=lambda move: counts[move])]

    def learn(self, my_move: str, their_move: str) -> None:
        self.counts[self.context][their_move] += 1
        self.context = (*self.context, my_move + their_move)[-self.order:]


class Matcher(Player):
    """Beats what followed the longest earlier match for the latest rounds."""

    def __init__(self) -> None:
        self.rounds = ""

    def move(self) -> str:
        for length in range(20, 0, -1):
            found = self.rounds.rfind(self.rounds[-length:], 0, -1)
            if self.rounds and found >= 0:
                return BEATEN_BY[MOVES[int(self.rounds[found + length]) % 3]]
        return self.rng.choice(MOVES)

    def learn(self, my_move: str, their_move: str) -> None:
        self.rounds += str(3 * MOVES.index(my_move) + MOVES.index(their_move))


class SecondGuesser(Player):
    """Follows the best lately of six players, each turned three ways.

    Three of them study its opponent, and three study the SecondGuesser.
    """

    def __init__(self) -> None:
        self.students = [Markov(1), Markov(2), Matcher()]
        self.mirrors = [Markov(1), Markov(2), Matcher()]
        for adviser in self.students + self.mirrors:
            adviser.rng = self.rng
        self.options: list[str] = []
        self.scores = [0.0] * 18

    def move(self) -> str:
        moves = [adviser.move() for adviser in self.students + self.mirrors]
        self.options = [MOVES[MOVES.index(move) - turn]
                        for move in moves for turn in range(3)]
        return self.options[self.scores.index(max(self.scores))]

    def learn(self, my_move: str, their_move: str) -> None:
        self.scores = [0.9 * score + (option == BEATEN_BY[their_move])
                       - (their_move == BEATEN_BY[option])
                       for score, option in zip(self.scores, self.options)]
        for student, mirror in zip(self.students, self.mirrors):
            student.learn(my_move, their_move)
            mirror.learn(their_move, my_move)


class Copy(Player):
    """Runs its own AdaptivePlayer, and beats it in a `share` of rounds."""

    def __init__(self, share: float = 1) -> None:
        self.share = share
        self.twin = AdaptivePlayer()
        self.twin.rng = self.rng

    def move(self) -> str:
        if self.rng.random() < self.share:
            return BEATEN_BY[self.twin.move()]
        return self.rng.choice(MOVES)

    def learn(self, my_move: str, their_move: str) -> None:
        self.twin.learn(their_move, my_move)


class MindReader(Copy):
    """Beats the advice, whether or not the alarm has gone off."""

    def move(self) -> str:
        return BEATEN_BY[self.twin._model.advice or "rock"]


class Baiter(Copy):
    """Beats the advice when it is followed, and flatters it when it is not."""

    def move(self) -> str:
        winner = BEATEN_BY[self.twin._model.advice or "rock"]
        return winner if self.twin._stop_loss.allows() else BEATEN_BY[winner]
