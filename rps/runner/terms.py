"""What a bot is given for a match, and what is seen of it there."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rps.games import kind_named
from rps.games.kind import Kind
from rps.host.observer import Stamp


class Terms(NamedTuple):
    """How bots are run."""

    game: str
    seconds: float | None = None  # None for the usual clock
    rounds: int | None = None  # None for a match of no set length
    is_trial: bool = False  # whether to look, at some cost, for warnings

    @property
    def kind(self) -> Kind:
        return kind_named(self.game)


@dataclass
class Seen:
    """What a bot did besides moving."""

    # Each path that it looked at, and how that was at the time.
    read: dict[str, Stamp] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    has_printed: bool = False
