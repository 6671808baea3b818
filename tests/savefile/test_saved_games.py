import errno
import os
from pathlib import Path

import pytest

from rps.cli import main
from rps.console.commentary import Console
from tests.helpers import (
    IS_WINDOWS,
    rps,
    start,
    windows_lacks,
    windows_only,
    write,
)

HEADER = "player_move,opponent_move,result\n"
SAVE = ("--save", "game.csv", "--opponent")


def saved():
    return Path("game.csv").read_text()


def play_one_round(game):
    print("paper", file=game.stdin, flush=True)
    read_until(game, "Score")


def read_until(game, words):
    while words not in (line := game.stdout.readline()):
        assert line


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
    ("new/", "is a folder"), ("~no-such-user/a.csv", "does not exist"),
    (".", "is a folder"), ("no/such.csv", "folder no does not exist"),
    (os.devnull, "a device"), ("huge.csv", "64 MiB"),
    ("huge.csv/x", "cannot write")])
def test_an_unusable_file_is_refused_before_play(path, cause):
    os.truncate(write("huge.csv", ""), 2**26 + 1)
    output = rps("--save", path, typed="r\n", status=1)
    assert cause in output and "Round 1" not in output


@windows_lacks("pipes among its files")
@pytest.mark.parametrize("command", ["--save", "stats"])
def test_a_pipe_is_never_opened(command):
    os.mkfifo("pipe")
    assert "a pipe" in rps(command, "pipe", status=1)


@pytest.mark.parametrize("arguments", [
    "--player cycle --save game.csv",
    "tournament rock cycle --rounds 1 --matches 1 --out out"])
def test_a_drive_without_locks_is_not_in_use(arguments, monkeypatch, capsys):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(
        "rps.support.files.NamedEvent" if IS_WINDOWS else "fcntl.flock",
        refuse)
    assert main(arguments.split()) == 0
    shown = "".join(capsys.readouterr())
    assert "cannot be locked (No locks available)" in shown
    assert "in use" not in shown


def test_one_game_warns_before_it_takes_over_anothers_file():
    write("game.csv", HEADER + "rock,rock,draw\n")
    assert "Warning" not in rps(*SAVE, "rock")
    assert "Warning" in rps("spock", *SAVE, "rock", typed="k\n")
    assert "Warning" not in rps("spock", *SAVE, "rock")
    assert "rps spock --save game.csv" in rps(*SAVE, "rock", status=1)


def opened_as_by_excel():
    """Open the file to write it, and let others only read it."""
    winapi = pytest.importorskip("_winapi")
    handle = winapi.CreateFile(
        "game.csv", winapi.GENERIC_READ | winapi.GENERIC_WRITE, 1, 0,
        winapi.OPEN_EXISTING, 0, 0)
    return lambda: winapi.CloseHandle(handle)


def test_a_seeded_opponent_does_not_start_over_on_resuming():
    for _ in range(2):
        rps(*SAVE, "random", "--seed", 3, typed="r\n" * 20)
    rows = saved().splitlines()[1:]
    assert rows[:20] != rows[20:]


def test_a_file_that_names_its_opponents_carries_on_only_their_own_score():
    text = "player_move,opponent_move,opponent,date\ns,r,rock,\ns,r,rock,\n"
    write("game.csv", text)
    assert "Final score: You 1, rock 2" in rps(*SAVE, "rock", typed="p\n")
    assert "Final score: You 0, cycle 0" in rps(*SAVE, "cycle")
    assert saved() == text + "paper,rock,rock,\n"


def test_kill_9_and_a_second_game_lose_no_round():
    with start(*SAVE, "rock") as game:
        play_one_round(game)
        assert "game.csv: 1 round" in rps("stats", "game.csv")
        rps(*SAVE, "rock", typed="s\n")
        assert saved() == HEADER + "scissors,rock,loss\n"
        game.kill()
    assert "after 2 rounds" in rps(*SAVE, "rock")
    assert saved() == HEADER + "scissors,rock,loss\npaper,rock,win\n"
    assert os.listdir() == ["game.csv"]


def test_a_row_that_is_typed_mid_game_is_kept_with_every_round():
    with start(*SAVE, "rock") as game:
        play_one_round(game)
        copy = saved()
        play_one_round(game)
        write("copy.csv", copy + "paper,rock,win\n").replace("game.csv")
        game.communicate()
    assert saved() == HEADER + "paper,rock,win\n" * 3


def test_a_full_disk_is_reported_once_and_play_goes_on():
    resource = pytest.importorskip("resource")

    def nearly_full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (80, 80))

    output = rps(*SAVE, "rock", typed="p\n" * 4, preexec_fn=nearly_full,
                 env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"})
    assert output.count("Cannot save") == 1 and "You 4, rock 0" in output
    assert "Not saved: the last 3 rounds" in output
    assert saved() == HEADER + "paper,rock,win\n"


@windows_only
def test_rounds_wait_while_a_spreadsheet_holds_the_file():
    with start(*SAVE, "rock") as game:
        play_one_round(game)
        close = opened_as_by_excel()
        assert "open in another program" in game.communicate("s\n")[0]
    assert "after 2 rounds" in rps(*SAVE, "rock")
    close()
    rps(*SAVE, "rock")
    assert saved() == HEADER + "paper,rock,win\nscissors,rock,loss\n"


def test_ctrl_c_at_any_moment_leaves_the_file_as_the_score(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Console, "announce_round", interrupted)
    assert main([*SAVE, "rock", "--player", "rock"]) == 130
    assert saved() == HEADER + "rock,rock,draw\n"


def test_each_score_says_whether_it_is_this_games_or_the_files():
    write("game.csv", HEADER + "paper,rock,win\n" * 35)
    output = rps(*SAVE, "rock", typed="s\nsummary\n")
    assert "Score: You 0, rock 1 (this game)\n" in output
    assert output.count("whole file, with its earlier games:\nWins:  ") == 2
    assert output.endswith("Whole file: You 35, all opponents 1\n"
                           "Final score: You 0, rock 1 (this game)\n"
                           "rock wins the game!\n")


@pytest.mark.slow
@pytest.mark.parametrize(("arguments", "name"), [
    ("rock.py", "rock (guest)"), ("human.py", "human (guest)"),
    ("You.py", "You"), ("rock --player rock", "rock"),
    ("human --player rock", "human"),
    ("human --player rock --name cycle", "cycle (guest)")])
def test_only_a_built_in_player_is_saved_under_its_name(arguments, name):
    write("game.csv", "player_move,opponent_move,opponent\n")
    for file in ("rock.py", "human.py", "You.py"):
        write(file, "def player(last): return 'R'")
    rps(*SAVE, *arguments.split(), "--rounds", 1,
        "--name=Ann" if "You" in arguments else "--seed=1", typed="r\n")
    assert saved().endswith(f"rock,rock,{name}\n")


def test_rounds_wait_while_libreoffice_has_the_file():
    rps("--save", "me.csv", "--opponent", "rock", typed="r\n")
    opened, mark = Path("me.csv").read_bytes(), write(".~lock.me.csv#", "")
    assert "is open in a spreadsheet" in rps("--save", "me.csv", typed="p\n")
    write("me.csv", opened)  # it saves what it had read, and closes
    mark.unlink()
    rps("--save", "me.csv")
    assert len(Path("me.csv").read_text().splitlines()) == 3
