"""What a tournament tells of itself as it runs."""

from typing import NamedTuple
from warnings import warn

from rps.tournament.settings import Settings


class Status(NamedTuple):
    """How far this run has come. Stored matches are no part of it."""

    played: int
    left: int  # as far as is known: a playoff adds a stage at a time
    pairings: int
    is_playoff: bool
    at_once: int  # the matches that are played side by side


class Onlooker:
    """Hears how a tournament is getting on. This one only warns."""

    def begin(self, settings: Settings, stored: int) -> None:
        """The settings are final, and `stored` matches were played before."""

    def advance(self, status: Status) -> None:
        """Matches are about to start, or one has ended."""

    def tell(self, news: str) -> None:
        """Something has happened that should not wait for the end."""
        warn(news, stacklevel=2)
