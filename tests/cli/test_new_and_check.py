import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.classroom.helpers import quick_check
from tests.helpers import (
    COMMAND,
    LANGUAGES,
    ROOT,
    bot,
    needs,
    rps,
    windows_lacks,
    write,
)
from tests.samples import BROKEN, COURSE

SCRIPT = shutil.which("rps", path=sysconfig.get_path("scripts"))


@pytest.mark.slow
@pytest.mark.parametrize("suffix", LANGUAGES)
def test_a_starter_beats_rock(suffix):
    rps("new", f"my bot.{suffix}")
    output = rps("--player", f"my bot.{suffix}", "--opponent", "rock",
                 "--rounds", 20)
    assert "Round 20: my bot" in output and "plays paper, rock" in output
    assert output.count("paper covers rock") >= 19


@pytest.mark.slow
@pytest.mark.parametrize("suffix", LANGUAGES)
def test_a_nim_starter_passes_its_check(suffix):
    rps("new", f"bot.{suffix}", "--game", "nim")
    output = rps("check", f"bot.{suffix}", "--game", "nim")
    assert "legal in all 191" in output and "One it missed" in output


@pytest.mark.slow
@needs("java")
def test_java_loads_with_a_byte_order_mark():
    rps("new", "Bot.java")
    write("Bot.java", Path("Bot.java").read_text().encode("utf-8-sig"))
    assert "Round 3: Bot.java plays" in rps("--player", "Bot.java")


@pytest.mark.slow
@pytest.mark.parametrize("command", [
    COMMAND, [sys.executable, ROOT / "rps"],
    pytest.param([SCRIPT], marks=pytest.mark.skipif(
        not SCRIPT, reason="rps is not installed"))])
def test_its_advice_works_as_typed(command):
    if command is not COMMAND:
        write("rps.py", "print('a game of my own')")
    advice = rps("new", "my (1st) bot.py", "--game=nim",
                 command=command).splitlines()
    for line, shown in zip(advice[1:], ["PASS", "against my (1st) bot"],
                           strict=True):
        assert shown in subprocess.run(line, shell=True, input="", text=True,
                                       capture_output=True, check=True).stdout


@pytest.mark.slow
@pytest.mark.parametrize("slip", ["mvoe", "Move", "lern", "_init_"])
def test_a_misspelt_method_gets_a_warning(slip):
    write("bot.py", "from rps import Player\n"
          f"class Bot(Player):\n    def {slip}(self): pass")
    assert f"Bot has {slip}(), and no " in rps("--player", "bot.py")


def test_new_never_overwrites():
    write("bot.py", "mine")
    assert "already exists" in rps("new", "bot.py", status=1)
    assert Path("bot.py").read_text() == "mine"
    assert ".py, .java or .js" in rps("new", "bot.c", status=2)
    assert "cannot write" in rps("new", "no/bot.py", status=1)


@pytest.mark.slow
def test_check_reports_on_every_bot_in_a_folder():
    write("class/a/rps.py", COURSE)
    write("class/b.py", BROKEN["spock"][0])
    bot("class/c.py", "return 'paper'")
    write("class/d/rps.py", COURSE)
    lines = quick_check("class").splitlines()
    assert [line.split()[0] for line in lines if line[0] != " "] == [
        "PASS", "PASS", "FAIL", "PASS", "PASS", "PASS", "Note:", "Note:", "1"]
    assert len(lines) == 12  # only the failure has more than a line
    output = " ".join(lines)
    for words in ["PASS a/rps:Mirror (class Mirror) plays like reflect",
                  "FAIL b", "b.py, line 2, round 1", "always plays paper",
                  "a/rps, d/rps: passed over", "1 of 6 bots"]:
        assert words in output
    assert output.count("Warning") == 1


@pytest.mark.slow
def test_check_coaches():
    bot("mirror.py", "return getattr(self, 'theirs', 'rock')")
    output = " ".join(rps("check", "mirror.py").split())
    for words in ["ms a move", "cycle 0 999 1 ", "could be luck", "no chance",
                  "You copy your opponent's last move", "999 of 999 times"]:
        assert words in output
    assert "999 1 could be luck" not in output and "--debug" not in output


@pytest.mark.slow
def test_one_random_move_is_chance_and_the_seed_picks_the_matches():
    bot("bot.py", "print(1); return getattr(self, 'theirs', random.choice("
        "['rock', 'paper', 'scissors']))")
    one, again, other = (quick_check("bot.py", "--seed", seed).split("\n")[1:]
                         for seed in (1, 1, 2))
    assert one == again != other
    assert "no chance" not in str(one + other) and "--debug" in str(one)


@pytest.mark.slow
def test_chance_that_is_kept_for_a_losing_game_is_chance():
    write("bot.py", """
        from rps import MOVES, CyclePlayer, beats
        class Bot(CyclePlayer):
            losses = 0
            def move(self):
                is_read = self.losses > 600
                return self.rng.choice(MOVES) if is_read else super().move()
            def learn(self, mine, theirs):
                self.losses += beats(theirs, mine)
                super().learn(mine, theirs)
    """)
    assert "no chance" not in rps("check", "bot.py")


def test_a_bot_that_is_stuck_within_each_match_gets_a_warning():
    bot("bot.py", "return MOVE", top="MOVE = random.choice(['rock', 'paper'])")
    assert "stuck on one move in each match" in quick_check("bot.py")


@pytest.mark.slow
def test_json_is_all_that_is_printed():
    bot("class/a.py", "print('noise'); return 1, 1")
    write("class/b/bot.py", "from rps.nim import Player\nclass B(Player): 0")
    write("class/notes.txt", "")
    done = subprocess.run([*COMMAND, "check", "class", "--json", "--game=nim",
                           "--no-sandbox"], capture_output=True, check=False)
    a, b = json.loads(done.stdout)
    assert (a["name"], a["passed"], done.returncode) == ("a", False, 1)
    assert a["fault"].startswith("exception (a.py, line 4")
    assert (b["student"], b["passed"], b["fault"]) == ("b", True, None)


@pytest.mark.slow
def test_all_missing_imports_are_listed_and_none_is_called_a_package():
    write("class/a.py", "import no_one.deep, os\ntry: import no_matter\n"
          "except ImportError: pass\ndef player(last): from no_two import x")
    write("class/b.py", "import no_three")
    output = rps("check", "class", status=1)
    assert "No module named 'no_one'" in output
    assert "Missing imports: no_one, no_three, no_two" in output
    assert "install no_" not in output.lower()


@pytest.mark.slow
def test_check_knows_a_perfect_nim_player():
    output = rps("check", "perfect", "--game", "nim")
    assert "167 of 167" in output and "missed" not in output


@pytest.mark.slow
@pytest.mark.parametrize("answer", ["(0, 1)", "(True, 1)", "None"])
def test_check_names_the_position_of_an_illegal_nim_move(answer):
    write("bot.py", f"class Bot:\n    def move(self, rows): return {answer}")
    output = rps("check", "bot.py", "--game", "nim", status=1)
    assert f"position (0, 0, 1)): it played {answer}" in output


@pytest.mark.slow
@windows_lacks("such file names")
def test_a_bots_text_cannot_drive_the_terminal():
    bot("\x1b[2J.py", r"print('\x1b[2J'); raise ValueError('\x9b\u202e\x1b')")
    output = rps("check", ".", status=1) + rps("--player", ".", status=1)
    assert not set(output) & set("\x1b\x9b\u202e")


def test_a_person_cannot_be_checked():
    assert "keyboard" in rps("check", "human", status=2)


M = "['rock', 'paper', 'scissors']"
LIKENESSES = {
    "return 'rock'": "rock", "return 'paper'": None,
    f"return random.choice({M})": "random",
    "return random.choice(['paper', 'scissors'])": None,
    f"return random.choices({M}, [4, 3, 3])[0]": None,
    f"return random.Random(self.rounds).choice({M})": None,
    f"return getattr(self, 'theirs', random.choice({M}))": "reflect",
    f"return random.choice([*{M}, getattr(self, 'theirs', 'rock')])": None,
    f"return {M}[self.rounds % 3]": "cycle",
    f"return {M}[(START - self.rounds) % 3]": "cycle",
    f"return {M}[self.rounds % 2]": None,
    f"return {M}[min(2, self.rounds)]": None}


@pytest.mark.slow
def test_check_says_what_a_bot_plays_like_whatever_its_name():
    for number, move in enumerate(LIKENESSES):
        bot(f"class/cycle{number:02}.py", move,
            top="START = random.randrange(3)")
    rows = json.loads(rps("check", "class", "--json"))
    assert [row["plays_like"] for row in rows] == list(LIKENESSES.values())
    assert not rows[0]["warnings"] and "stuck" in rows[1]["warnings"][0]
    assert "a seed of its own" in rows[5]["warnings"][0]
    assert "(class Bot) plays like rock" in quick_check("class/cycle00.py")
