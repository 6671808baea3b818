import os
import resource
from pathlib import Path

import pytest

from tests.helpers import rps, start, wait_until, write

HEADER = "player_move,opponent_move,result\n"
SAVE = ("--save", "game.csv", "--opponent")


def saved():
    return Path("game.csv").read_text()


def play_one_round(game):
    before = saved().count("\n") if Path("game.csv").exists() else 1
    print("paper", file=game.stdin, flush=True)
    wait_until(lambda: Path("game.csv").exists()
               and saved().count("\n") > before)


def test_a_game_resumes_where_it_stopped():
    rps(*SAVE, "cycle", typed="p\np\n")
    output = rps(*SAVE, "cycle", "--lead", 1, typed="summary\nr\nr\n")
    assert "Wins:        1" in output and "Round 3" in output
    assert saved() == (HEADER + "paper,rock,win\npaper,paper,draw\n"
                       "rock,scissors,win\n")


def test_the_adaptive_player_remembers_you():
    write("game.csv", HEADER + "scissors,paper,win\nscissors,rock,loss\n" * 50)
    output = rps(*SAVE, "adaptive", "--seed", 1, typed="habits\n" + "s\n" * 5)
    assert output.count("adaptive plays rock") == 5
    assert "favourite move is scissors" in output


def test_an_outside_bot_learns_from_the_file():
    write("game.csv", HEADER + "rock,rock,draw\n" * 3)
    write("bot.py", """
        def player(last, seen=[]):
            seen.append(last)
            return "P" if seen == ["", "R", "R", "R"] else "S"
    """)
    assert "bot plays paper" in rps(*SAVE, "bot.py", typed="r\n")


def test_kill_9_loses_no_round_and_leaves_no_lock():
    with start(*SAVE, "rock") as game:
        play_one_round(game)
        assert "in use by another game" in rps(*SAVE, "rock", typed="s\n",
                                               status=1)
        game.kill()
    assert "after 1 round" in rps(*SAVE, "rock")
    assert saved() == HEADER + "paper,rock,win\n"


def test_a_torn_line_is_set_aside_with_a_notice():
    write("game.csv", HEADER + "rock,rock,draw\npaper,ro")
    assert "set aside: 'paper,ro'" in rps(*SAVE, "rock", typed="s\n")
    assert saved() == HEADER + "rock,rock,draw\nscissors,rock,loss\n"


def test_a_bad_file_is_left_untouched():
    text = HEADER + "rock,\x1b[2J,draw\npaper,ro"
    write("game.csv", text)
    output = rps(*SAVE, "rock", typed="r\n", status=1)
    assert "game.csv, line 2" in output and "\x1b" not in output
    assert saved() == text


@pytest.mark.parametrize(("path", "cause"), [
    (".", "is a folder"), ("no/such.csv", "folder no does not exist"),
    ("pipe", "a pipe"), ("huge.csv", "64 MiB"),
    ("huge.csv/x", "cannot write")])
def test_an_unusable_file_is_refused_before_play(path, cause):
    os.mkfifo("pipe")
    os.truncate(write("huge.csv", ""), 2**26 + 1)
    output = rps("--save", path, typed="r\n", status=1)
    assert cause in output and "Round 1" not in output


def test_a_full_disk_is_reported_once_and_play_goes_on():
    def nearly_full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(HEADER) + 20,) * 2)

    output = rps(*SAVE, "rock", typed="p\n" * 4, preexec_fn=nearly_full,
                 env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"})
    assert output.count("Cannot save") == 1 and "You 4, rock 0" in output
    assert saved() == HEADER + "paper,rock,win\n"


def test_saving_catches_up_when_the_file_comes_back():
    with start(*SAVE, "rock") as game:
        play_one_round(game)
        os.rename("game.csv", "away.csv")
        print("paper", file=game.stdin, flush=True)
        while "changed or moved" not in (line := game.stdout.readline()):
            assert line
        os.rename("away.csv", "game.csv")
        assert "works again" in game.communicate("paper\n")[0]
    assert saved() == HEADER + "paper,rock,win\n" * 3
