"""The cost of a round of cycle against reflect, here and in each peer."""

import sys
import tracemalloc
from importlib.metadata import version
from importlib.util import find_spec
from time import process_time

from rps import CyclePlayer, Game, ReflectPlayer

REPEATS = 7


def beats(one, two):
    return (one == "rock" and two == "scissors"
            or one == "scissors" and two == "paper"
            or one == "paper" and two == "rock")


class BareCycle:
    """The bare loop shares no code with rps, or it would slow down with it."""

    place = 0

    def move(self):
        return ("rock", "paper", "scissors")[self.place]

    def learn(self, mine, theirs):
        self.place = (self.place + 1) % 3


class BareReflect:
    last = "rock"

    def move(self):
        return self.last

    def learn(self, mine, theirs):
        self.last = theirs


def bare_loop(rounds):
    p1, p2, record = BareCycle(), BareReflect(), []
    for _ in range(rounds):
        one, two = p1.move(), p2.move()
        winner = None if one == two else 1 if beats(one, two) else 2
        record.append((one, two, winner))
        p1.learn(one, two)
        p2.learn(two, one)


def rps(rounds):
    game = Game(CyclePlayer(), ReflectPlayer(), output=None)
    game.play_game(rounds)
    return game


def open_spiel(rounds):
    import pyspiel

    state = pyspiel.load_game(
        f"repeated_game(stage_game=matrix_rps(),num_repetitions={rounds})"
    ).new_initial_state()
    for number in range(rounds):
        state.apply_actions([number % 3, (number - 1) % 3])
        state.rewards()


def pettingzoo(rounds):
    from pettingzoo.classic import rps_v2

    game = rps_v2.parallel_env(max_cycles=rounds)
    game.reset()
    for number in range(rounds):
        game.step({"player_0": number % 3, "player_1": (number - 1) % 3})


def kaggle(rounds):
    from kaggle_environments import make

    make("rps", configuration={"episodeSteps": rounds + 1}).run([
        lambda seen, _: seen.step % 3,
        lambda seen, _: seen.get("lastOpponentAction", 0)])


# Each one's label, package, function, and the matches in one timing.
CONTENDERS = [("bare loop", None, bare_loop, 200), ("rps", None, rps, 200),
              ("OpenSpiel", "open_spiel", open_spiel, 20),
              ("PettingZoo", "pettingzoo", pettingzoo, 2),
              ("kaggle-environments", "kaggle_environments", kaggle, 1)]


def seconds_a_round(play, rounds, matches):
    start = process_time()
    for _ in range(matches):
        play(rounds)
    return (process_time() - start) / rounds / matches


def main():
    present = [each for each in CONTENDERS
               if each[1] is None or find_spec(each[1])]
    timings = {label: [] for label, *_ in present}
    for _ in range(REPEATS):  # in turns, so that noise falls on all alike
        for label, _, play, matches in present:
            timings[label].append(seconds_a_round(play, 1_000, matches))
    best = {label: min(each) for label, each in timings.items()}
    print(f"A round, in 1,000-round matches (CPU time, best of {REPEATS})")
    for label, package, *_ in CONTENDERS:
        if label in best:
            name = f"{label} {version(package) if package else ''}"
            print(f"  {name:<28}{best[label] * 1e6:>10.2f} us"
                  f"{best[label] / best['bare loop']:>10.2f} x bare loop")
        else:
            print(f"  {label:<28}not installed")
    print("A round of rps, by the length of the game")
    for rounds in (1_000, 100_000, 1_000_000, 10_000_000):
        seconds = min(seconds_a_round(rps, rounds, -(-200_000 // rounds))
                      for _ in range(3))
        tracemalloc.start()
        game = rps(rounds)
        in_all = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        print(f"  {rounds:>10,} rounds{seconds * 1e6:>10.2f} us"
              f"{sys.getsizeof(game.rounds) / rounds:>7.1f} bytes of record"
              f"{in_all / rounds:>7.1f} in all")
