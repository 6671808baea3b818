"""Games that real people played, as docs/adaptive.md describes them."""

import csv
from typing import NamedTuple


class Person(NamedTuple):
    group: str  # the bot that they faced
    rounds: list[tuple[int, int]]  # (the bot's move, the person's)


def read_people(path: str) -> list[Person]:
    with open(path, newline="") as file:
        return [Person(row["opponent"],
                       list(zip(map("RPS".index, row["opponent_moves"]),
                                map("RPS".index, row["human_moves"]))))
                for row in csv.DictReader(file)]
