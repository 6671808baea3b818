import pytest

from rps.classroom.play import progress_display
from rps.classroom.play.progress_display import (
    ProgressListener,
    Status,
    duration,
)
from rps.classroom.play.settings import checked_settings
from rps.classroom.tournament_steps import Tournament
from tests.helpers import bot, wait_until

SETTINGS = checked_settings("rps", 5, None, 10, 1, None)


class Diary(ProgressListener):
    def __init__(self, *whos):
        self.counts = []
        Tournament(whos, (), SETTINGS, self).play(1, None, "out")

    def advance(self, status):
        self.counts.append(status[:2])


@pytest.fixture
def told(monkeypatch, capsys):
    """Give what is said when each status comes at its own second."""
    def after(*moments, has_playoff=False):
        monkeypatch.setattr(progress_display, "monotonic", lambda: 0)
        with progress_display.ProgressDisplay(has_playoff, False) as display:
            display.begin(SETTINGS, 0)
            for second, status in moments:
                monkeypatch.setattr(progress_display, "monotonic",
                                    second.__float__)
                display.advance(status)
        return capsys.readouterr().err
    return after


@pytest.mark.slow
def test_only_what_is_really_left_is_counted():
    bot("bad.py", "return 'oops'")
    assert Diary("bad.py", "cycle", "rock").counts[:2] == [(0, 30), (1, 10)]
    resumed = Diary("bad.py", "cycle", "rock", "reflect").counts
    assert resumed == [(played, 20 - played) for played in range(21)]


def test_a_long_run_gets_one_estimate_and_a_way_to_shorten_it(told):
    assert told(*((played, Status(played, 2900 - played, 290, False, 1))
                  for played in range(9)), has_playoff=True) == (
        "Played 3 of 2,900 matches in 3 seconds; about 48 minutes to go. "
        "--matches 2 would take about 10 minutes, with wider intervals. "
        "The playoff comes on top of that.\n")


def test_starting_again_is_not_advised_when_carrying_on_is_quicker(told):
    assert told((5, Status(5, 100, 290, False, 1))).endswith("to go.\n")


def test_the_estimate_waits_for_the_matches_that_began_together(told):
    assert told(*((10, Status(played, 160 - played, 16, False, 16))
                  for played in range(17))).startswith(
        "Played 16 of 160 matches in 10 seconds; about 2 minutes to go.")


def test_a_short_run_is_quiet(told):
    assert not told((10, Status(10, 50, 6, False, 1)))


def test_a_log_hears_of_a_run_even_while_no_match_ends(monkeypatch):
    lines = []
    monkeypatch.setattr(progress_display, "SECONDS_BETWEEN_LINES", 0.01)
    with progress_display.ProgressDisplay(False, False) as display:
        display.tell = lines.append
        display.begin(SETTINGS, 0)
        display.advance(Status(0, 30, 3, False, 1))
        wait_until(lambda: sum(line.startswith("Played 0 of 30 matches in")
                               for line in lines) > 1)


def test_durations():
    assert list(map(duration, (0.2, 89, 90, 9000))) == [
        "1 second", "89 seconds", "2 minutes", "2.5 hours"]
