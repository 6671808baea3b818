"""The steps of the campaign, and the file of what the person has earned."""

import json
from contextlib import suppress
from itertools import count, takewhile
from typing import NamedTuple

from rps.catalogue import LEARNER

FORMAT = 1
LARGEST_FILE = 2**24  # bytes


class Secret(NamedTuple):
    """What stands for an opponent, until it is cracked."""

    alias: str
    hints: tuple[str, str]


# In order of how hard a person finds them.
SECRETS = {
    "rock": Secret("Badger", (
        "Look down the list of its moves.", "It never changes its move.")),
    "cycle": Secret("Heron", (
        "It takes no notice of you.", "Its moves repeat every three rounds.")),
    "reflect": Secret("Otter", (
        "Set each of its moves against your move before.",
        "Play whatever beats your own last move.")),
    "winstay": Secret("Lynx", (
        "It acts one way after it wins, and another way if it does not.",
        "If it has not just won, it expects you to repeat yourself.")),
    "frequency": Secret("Raven", (
        "It keeps count of all your moves in the match.",
        "Lay a trap: play one move six times, and then switch.")),
    "markov": Secret("Viper", (
        "It remembers which move of yours followed which.",
        ("Teach it an order: go rock, scissors, paper for seven rounds. Then "
         "go round the other way."))),
}
STEPS = [*SECRETS, LEARNER]


class Progress:
    """Facts that are kept beside the saved game at `path`, if there is one.

    A fact is about an opponent, such as "met rock" or "beat rock", or is a
    puzzle's score. Only its first value counts.
    """

    def __init__(self, path: str | None) -> None:
        self._path = path and f"{path}.progress"
        self.facts: dict[str, str] = {}
        self.trouble = ""
        with suppress(OSError), open(self._path or "", "rb") as file:
            for line in file.readlines(LARGEST_FILE):
                with suppress(ValueError, LookupError, TypeError):  # torn
                    entry = json.loads(line)
                    self.facts.setdefault(entry["fact"], str(entry["value"]))

    def add(self, fact: str, value: str = "") -> None:
        if fact in self.facts:
            return
        self.facts[fact] = value
        entry = {"format": FORMAT, "fact": fact, "value": value}
        try:
            if self._path:
                with open(self._path, "a", encoding="utf-8") as file:
                    file.write(f"\n{json.dumps(entry)}")  # past any torn line
        except OSError as error:
            self.trouble = f"Cannot save {self._path}: {error.strerror}."

    def series(self, name: str) -> list[str]:
        """Return the values of the facts "NAME 1", "NAME 2" and so on."""
        values = (self.facts.get(f"{name} {number}") for number in count(1))
        return list(map(str, takewhile(bool, values)))

    def aliases(self) -> dict[str, str]:
        """Give the false name of each opponent that is known by no other."""
        return {name: secret.alias for name, secret in SECRETS.items()
                if f"met {name}" in self.facts and not self.earned(name)}

    def earned(self, name: str) -> str:
        """Say how an opponent was beaten, if it has been."""
        return self.facts.get(f"beat {name}", "")
