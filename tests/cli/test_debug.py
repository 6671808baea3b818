import pytest

from tests.helpers import (
    LANGUAGES,
    PYTHON,
    SHORT_CLOCK,
    bot,
    finish,
    rps,
    terminal,
    write,
)

WATCH = ("--player", "bot.py", "--opponent", "rock", "--rounds", 2)
CHATTY = """
    import sys
    class Bot:
        def move(self):
            print("thinking", end="")
            return "paper"
        def learn(self, mine, theirs):
            print("saw", theirs, "\\x1b[2J", file=sys.stderr)
    if __name__ == "__main__":
        for word, *moves in map(str.split, sys.stdin):
            answers, sys.stdout = sys.__stdout__, sys.stderr
            answer = getattr(Bot(), word, lambda *_: "ready")(*moves)
            sys.stderr.flush()
            if answer:
                print(answer, file=answers, flush=True)
"""


@pytest.mark.parametrize("who", ["bot.py", f"cmd:{PYTHON} bot.py"])
def test_prints_appear_beside_their_round(who):
    write("bot.py", CHATTY)
    output = rps(*WATCH, "--player", who, "--debug")
    lines = [line.rpartition(", round ")[2] for line in output.splitlines()
             if line.startswith(("  [", "Round"))]
    assert [line.partition(":")[0] for line in lines] == [
        "1] thinking", "Round 1", "1] saw rock \\x1b[2J",
        "2] thinking", "Round 2", "2] saw rock \\x1b[2J"]
    assert "add --debug" not in output


def test_without_it_a_bot_that_printed_gets_one_last_line():
    write("bot.py", CHATTY)
    output = rps(*WATCH)
    assert output.endswith("To see it, add --debug.\n") and "saw" not in output


@pytest.mark.slow
@pytest.mark.parametrize("suffix", LANGUAGES)
def test_it_changes_no_move_and_a_quiet_bot_adds_no_line(suffix):
    rps("new", f"bot.{suffix}", "--game", "nim")
    game = ("nim", "--player", f"bot.{suffix}", "--opponent", "random",
            "--seed", 3)
    assert rps(*game) == rps(*game, "--debug")


@pytest.mark.slow
def test_a_breakpoint_opens_pdb_with_no_clock():
    bot("bot.py", "secret = 41; breakpoint(); return 'paper'")
    game = terminal(*WATCH, "--debug", "--time", SHORT_CLOCK)
    game.expect_exact("(Pdb) ")
    game.delaybeforesend = SHORT_CLOCK + 0.3
    game.sendline("p secret + 1")
    game.delaybeforesend = None
    game.expect("42")
    game.sendline("c")
    game.expect(r"Round 1.*\(Pdb\) ")
    game.sendline("q\ny")  # Python 3.14 asks twice
    assert "bot failed: exit" in finish(game, 1)


@pytest.mark.slow
@pytest.mark.parametrize("source", [
    "breakpoint()\ndef player(last): return 'P'",
    ("class Bot:\n    def move(self): return 'paper'\n"
     "    def learn(self, *_): import pdb; pdb.set_trace(); input")])
def test_a_breakpoint_anywhere(source):
    write("bot.py", source)
    assert "Play it with --debug" in rps(*WATCH, status=1)
    output = rps(*WATCH, "--debug", typed="p 6 * 7\nc\n")
    assert "] 42" in output and "bot 2, rock 0" in output


def test_an_exception_shows_the_authors_own_frames():
    bot("bot.py", "return risky()", top="risky = lambda: 1 / 0")
    output = rps(*WATCH, "--debug", status=1)
    assert "line 5, in move" in output and "line 1, in <lambda>" in output
    assert "server.py" not in output
