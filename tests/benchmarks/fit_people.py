"""Fit rps/adaptive/people.json: python -m tests.benchmarks.fit_people CSV

This needs PyTorch. Playing does not.
"""

import argparse
import json
from math import exp
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from rps.adaptive.arrows import ARROWS
from rps.adaptive.history import History, record
from rps.adaptive.people import WEIGHTS_FILE, Habits, People, Weights
from tests.benchmarks.recorded import Person, read_people

UNITS = 24
STRETCH, STRIDE = 60, 15  # an example is 60 rounds; one starts every 15
FADE = 100  # one that starts this many rounds later is drawn 1/e as often
STEPS, BATCH, RATE, DECAY = 1000, 48, 0.02, 0.3


class Examples(NamedTuple):
    """Each of these has a row for each example, and a column each round."""

    symbols: Tensor
    clues: Tensor
    moves: Tensor


class Model(nn.Module):
    """The twin of rps.adaptive.people.People, in a form that can be taught."""

    def __init__(self, clues: int) -> None:
        super().__init__()
        self.memory = nn.GRU(9, UNITS, batch_first=True)
        self.outputs = nn.Linear(UNITS, 2 * clues)
        nn.init.zeros_(self.outputs.weight)
        nn.init.zeros_(self.outputs.bias)

    def forward(self, symbols: Tensor, clues: Tensor) -> Tensor:
        """Return the leanings toward each move, after each round."""
        units, _ = self.memory(nn.functional.one_hot(symbols, 9).float())
        weights = torch.view_as_complex(
            self.outputs(units).unflatten(-1, (-1, 2)))
        total = (weights * clues).sum(-1, keepdim=True)
        return (total / torch.tensor(ARROWS)).real

    def export(self) -> Weights:
        def rounded(matrix: Tensor) -> list[list[float]]:
            return matrix.double().round(decimals=3).tolist()

        memory, outputs = self.memory, self.outputs
        return Weights(
            symbols=rounded(memory.weight_ih_l0.T + memory.bias_ih_l0),
            gates=rounded(torch.column_stack([memory.weight_hh_l0,
                                              memory.bias_hh_l0])),
            outputs=rounded(torch.column_stack([outputs.weight,
                                                outputs.bias])))


def example(rounds: list[tuple[int, int]], turn: int = 0) -> Examples:
    """Treat `rounds` as a whole game, with every move turned by `turn`."""
    habits, clues = Habits(), []
    theirs: History = {}
    ours: History = {}
    for bot, person in rounds:
        bot, person = (bot + turn) % 3, (person + turn) % 3
        record(theirs, person, bot)
        record(ours, bot, person)
        clues.append(habits.clues(theirs, ours))
    return Examples(torch.tensor(list(theirs["both"])), torch.tensor(clues),
                    torch.tensor(list(theirs["own"])))


def fit(persons: list[Person]) -> Weights:
    """Find weights under which these people's moves were likely."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    # Turning the moves triples the examples, and leaves the network no way
    # to learn a favourite move that only these people had.
    stretches = [(start, example(rounds[start:start + STRETCH], turn))
                 for _, rounds in persons for turn in range(3)
                 for start in range(0, len(rounds) - STRETCH + 1, STRIDE)]
    starts, examples = zip(*stretches)
    symbols, clues, moves = map(torch.stack, zip(*examples))
    # Later in these games, many people had learned to exploit their bot.
    relevance = torch.tensor([exp(-start / FADE) for start in starts])

    model = Model(clues.shape[-1])
    optimizer = torch.optim.AdamW(model.parameters(), RATE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min(1, 2 - 2 * step / STEPS))
    for _ in range(STEPS):
        batch = torch.multinomial(relevance, BATCH)
        leanings = model(symbols[batch], clues[batch])
        optimizer.zero_grad()
        nn.functional.cross_entropy(leanings[:, :-1].flatten(0, 1),
                                    moves[batch, 1:].flatten()).backward()
        optimizer.step()
        schedule.step()
    check_twins(model, persons[0].rounds)
    return model.export()


def check_twins(model: Model, rounds: list[tuple[int, int]]) -> None:
    """Make sure that plain Python computes what PyTorch was taught."""
    symbols, clues, _ = example(rounds)
    people = People(model.export())
    theirs: History = {}
    ours: History = {}
    for (bot, person), leanings in zip(rounds, model(symbols, clues).tolist()):
        record(theirs, person, bot)
        record(ours, bot, person)
        total = sum(people.clues(theirs, ours))
        assert all(abs((total / arrow).real - leaning) < 0.05
                   for arrow, leaning in zip(ARROWS, leanings))


def as_json(weights: Weights) -> str:
    """Write JSON with a row of weights on each line."""
    text = json.dumps(weights, separators=(",", ":"))
    return text.replace("],", "],\n") + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", help="recorded games, as CSV")
    weights = fit(read_people(parser.parse_args().people))
    Path(WEIGHTS_FILE).write_text(as_json(weights))
    print("Wrote", WEIGHTS_FILE)


if __name__ == "__main__":
    main()
