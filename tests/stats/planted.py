"""Players with one known habit, for the tests and the benchmark."""

from rps import MOVES, Game, Player, beats
from tests.helpers import BEATEN_BY


def down(move):
    return BEATEN_BY[BEATEN_BY[move]]


# The words that must be named first, and the move (or moves) that follow the
# habit, from the last round; None where the habit does not apply.
HABITS = {
    "favourite move is paper": lambda mine, theirs: "paper",
    "You repeat": lambda mine, theirs: mine,
    "You avoid repeating": lambda mine, theirs: (BEATEN_BY[mine], down(mine)),
    "cycle forwards": lambda mine, theirs: BEATEN_BY[mine],
    "cycle backwards": lambda mine, theirs: down(mine),
    "You copy": lambda mine, theirs: theirs,
    "You play what beats": lambda mine, theirs: BEATEN_BY[theirs],
    "After rock you play paper":
        lambda mine, theirs: "paper" if mine == "rock" else None,
    "After a win you repeat":
        lambda mine, theirs: mine if beats(mine, theirs) else None,
    "After a loss you switch to what your last move beats":
        lambda mine, theirs: down(mine) if beats(theirs, mine) else None,
    "After a draw you switch to what beats":
        lambda mine, theirs: BEATEN_BY[mine] if mine == theirs else None,
}


class Planted(Player):
    """Follows a habit 70% of the time.

    Otherwise it breaks a one-move habit on purpose. A two-move habit is kept
    67% of the time by luck, so there it otherwise plays at random.
    """

    wanted = None

    def __init__(self, habit):
        self.habit = habit

    def move(self):
        follows = self.rng.random() < 0.7
        if isinstance(self.wanted, str):
            others = [move for move in MOVES if move != self.wanted]
            return self.wanted if follows else self.rng.choice(others)
        return self.rng.choice(follows and self.wanted or MOVES)

    def learn(self, my_move, their_move):
        self.wanted = self.habit(my_move, their_move)


def record(player, opponent, rounds, seed):
    game = Game(player, opponent, seed=seed, output=None)
    game.play_game(rounds)
    return game.rounds
