"""How long a tournament will take, and what would shorten it."""

from rps.console.text import counted
from rps.tournament.onlooker import Status

SHORTEST_SAMPLE = 3  # seconds of play, so that starting up counts for little
SHORT_RUN = 60  # seconds, which are no surprise to anyone
BEARABLE_RUN = 600  # seconds, which the advice aims at


def progress_line(status: Status, elapsed: float) -> str:
    """Say how things stand, after `elapsed` seconds of play."""
    total = counted(status.played + status.left, "match", "matches")
    line = (f"{'Playoff: played' if status.is_playoff else 'Played'} "
            f"{status.played:,} of {total} in {duration(elapsed)}")
    if not (_shows_the_pace(status) and status.left):
        return f"{line}."
    return (f"{line}; about {duration(_seconds_left(status, elapsed))} to go"
            f"{' in this stage' if status.is_playoff else ''}.")


def is_worth_an_estimate(status: Status, elapsed: float) -> bool:
    """Say whether enough is known, and the wait will be long."""
    return (_shows_the_pace(status) and elapsed >= SHORTEST_SAMPLE
            and _seconds_left(status, elapsed) > SHORT_RUN)


def shortcut(status: Status, elapsed: float, matches: int) -> str:
    """Name a --matches that would be quicker than carrying on, if any."""
    seconds_each = status.pairings * elapsed / status.played
    fewer = max(1, min(matches // 3, int(BEARABLE_RUN / seconds_each)))
    if status.is_playoff or fewer >= matches or (
            fewer * seconds_each >= _seconds_left(status, elapsed)):
        return ""
    return (f"--matches {fewer} would take about "
            f"{duration(fewer * seconds_each)}, with wider intervals")


def duration(seconds: float) -> str:
    """Return such words as "40 seconds" or "2.5 hours"."""
    if seconds < 90:
        return counted(max(1, round(seconds)), "second")
    if seconds < 90 * 60:
        return counted(round(seconds / 60), "minute")
    return f"{seconds / 3600:,.1f} hours"


def _shows_the_pace(status: Status) -> bool:
    """The first match to end says nothing of the others that ran beside it."""
    return status.played >= status.at_once


def _seconds_left(status: Status, elapsed: float) -> float:
    return status.left * elapsed / status.played
