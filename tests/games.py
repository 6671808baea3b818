"""Games other than the classic one, and opponents that can play any."""

from itertools import combinations
from random import Random

from rps import AdaptivePlayer, Game, Player, Rulebook

WELL = """rock crushes scissors\npaper covers rock\nscissors cut paper
paper covers well\nwell swallows rock\nwell swallows scissors\n"""
WITH_DRAWS = """Sword cuts Spear\nSpear reaches past Shield
Shield blocks Sword\nSand blinds Sword\nShield keeps off Sand\n"""
# Nothing beats é, and the other names mean something to a prompt, a protocol
# or a spreadsheet.
UNBEATEN = """moves: é, quit, fault, =1;2
é beats quit\nquit beats fault\nfault beats =1;2\né beats =1;2\n"""
PHRASES = """moves: magic wand, old oak tree, 🧙\u200d♂\ufe0f
The magic wand fells the old oak tree
The old oak tree hides 🧙\u200d♂\ufe0f\n🧙\u200d♂\ufe0f snaps a magic wand\n"""


def random_game(size, seed, draws=0.0):
    rng = Random(seed)
    return Rulebook({
        tuple(rng.sample([f"m{one}", f"m{two}"], 2)): "beats"
        for one, two in combinations(range(size), 2)
        if two == one + 1 or rng.random() >= draws})


def beatable_game(size, seed, draws=0.0):
    """Return the next random game in which something beats every move."""
    while True:
        game = random_game(size, seed := seed * 31 + 1, draws)
        if all(game.answer_to(move) != move for move in game.moves):
            return game


def net_wins(player, opponent, rulebook, rounds, seed):
    game = Game(player, opponent, seed=seed, output=None, rulebook=rulebook)
    game.play_game(rounds)
    return game.score[0] - game.score[1]


class BeatsTheLast(Player):
    """Plays any of the moves that beat its opponent's last."""

    last = None

    def move(self):
        moves = self.rulebook.moves
        return self.rng.choice([move for move in moves if self.rulebook.beats(
            move, self.last)] or moves)

    def learn(self, my_move, their_move):
        self.last = their_move


class Reader(Player):
    """Beats the advice of its own copy of the adaptive player."""

    def __init__(self):
        self.twin = AdaptivePlayer()

    def move(self):
        self.twin.rulebook = self.rulebook
        return self.rulebook.answer_to(self.twin._model.advice
                                       or self.rulebook.moves[0])

    def learn(self, my_move, their_move):
        self.twin.learn(their_move, my_move)
