import os
import re
import shutil
from datetime import date
from pathlib import Path
from time import monotonic

import pexpect
import pyte
import pytest

from rps import Game
from rps.arcade import match_view
from rps.arcade.hand_art import LARGE, hand
from rps.campaign.ladder import SECRETS
from rps.campaign.match_state import GAME, ROUNDS
from rps.puzzle import daily
from rps.puzzle.daily import Puzzle
from rps.puzzle.record import Try
from rps.savefile.progress import Progress
from tests.arcade.driver import Visit, cracked, piloted, saved
from tests.helpers import ROOT, Scripted, rps, terminal
from tests.solvers import answer_to_a_slip

MOVE = {"r": "rock", "p": "paper", "s": "scissors"}
# How someone who knows each rule plays.
PLANS = {"rock": "p", "cycle": "psr", "reflect": "rps", "winstay": "rsp",
         "frequency": "rrrrrrsssss", "markov": "rsprsprpsrpsr"}


@pytest.mark.parametrize("name", SECRETS)
def test_whoever_knows_a_rule_can_crack_it(name):
    cracks = 0
    for seed in range(100):
        game = Game(Scripted(*map(MOVE.get, PLANS[name])),
                    GAME.players[name](), seed=seed, output=None)
        game.play_game(ROUNDS)
        cracks += game.summary().best_streak >= 5
    assert cracks >= 90


@piloted
async def test_a_rule_is_hidden_until_it_is_cracked_and_that_is_kept():
    cracked("rock")
    async with Visit(None) as visit:
        visit.type("r" * ROUNDS)
        await visit.sees("NOT CRACKED YET", "Press h for a hint")
        visit.type("h")
        await visit.sees("no notice of you")
        for key, words in [("l", "Otter"), ("t", "Trend"), ("enter", "YET"),
                           ("enter", "15 rounds to go")]:
            visit.type([key])
            await visit.sees(words, "Heron")
            assert "cycle" not in visit.text and "round again" not in (
                visit.text)
    assert "cycle" not in visit.summary + rps("stats", "me.csv")
    async with Visit(None) as visit:
        await visit.sees("Heron")
        visit.type("psr" * 3)
        await visit.sees("CRACKED!", "really called cycle", "round again")
        visit.type(["enter"])
        await visit.sees("Otter", "★ ★ ● ○")
    assert saved("opponent") == ["cycle"] * 16
    async with Visit(None) as visit:
        visit.type("l")
        await visit.sees("★ ★ ● ○", "cycle       ★ cracked in 16 rounds")


@piloted
async def test_a_streak_does_not_run_on_from_one_match_to_the_next():
    async with Visit() as visit:
        visit.type("r" * 10 + "ppp")
        await visit.sees("Round 13 of")
        visit.type("appp")
        await visit.sees("Round  3 of", "● ● ● ○ ○")
    assert not Progress("me.csv").earned("rock")


@piloted
async def test_arrows_and_enter_work_on_the_ladder_and_the_card():
    async with Visit() as visit:
        visit.type(["l", "down", "down", "up", "enter", *"psrps"])
        await visit.sees("CRACKED!", "Heron")
        visit.type(["left", "enter"])
        await visit.sees("Mind of cycle")


@piloted
async def test_bluffing_the_last_opponent_ends_the_campaign():
    cracked(*SECRETS)
    async with Visit(None) as visit:
        slips = 0
        for number in range(1, 31):
            slip = re.search("I expect (.+)!", visit.text)
            visit.type(answer_to_a_slip(slip[1], slips)[0] if slip else "r")
            slips += bool(slip)
            await visit.sees(f"Round {number:>2} of 30")
            if visit.app.controller.match.is_over:
                break
        await visit.sees("CAMPAIGN COMPLETE", "★ markov     cracked in 5",
                         "★ adaptive   bluffed in", "never bluffs", "Next",
                         "puzzle")
        visit.type("a" + "r" * 14)
        await visit.sees("Round 14 of 15", "Mind of adaptive")
        assert "I expect " not in visit.text


@piloted
async def test_a_file_of_release_1_1_keeps_its_records_and_names():
    shutil.copy(ROOT / "tests/fixtures/arcade-1.csv", "me.csv")
    async with Visit(None) as visit:
        visit.type("l")
        await visit.sees("rock        ▲ 3–1", "cycle       = 0–0", "Otter")


@piloted
async def test_next_is_the_first_opponent_that_is_not_cracked():
    cracked("rock", "cycle", "reflect", "frequency")
    async with Visit(None) as visit:
        visit.type("rsp" * 3)
        await visit.sees("Lynx is really called", "Next     Viper")


def test_a_progress_file_of_format_1_opens():
    progress = Progress(str(ROOT / "tests/fixtures/arcade-2.csv"))
    assert progress.earned("rock") == "cracked in 7 rounds"
    assert progress.facts["puzzle 363"] == "14/30 with 1 hint"


@piloted
async def test_a_puzzle_is_carried_on_from_the_typed_game(monkeypatch):
    monkeypatch.setattr(daily, "today", lambda: date(2026, 1, 7))
    keys = "".join(round_.move1[0] for round_ in Puzzle(7).perfect_play)
    rps("puzzle", 7, "--save", "me.csv", typed="\n".join(keys[:2]))
    async with Visit() as visit:
        visit.type("l9h" + keys[2] + "a")
        await visit.sees("Round  3 of", f"Now it {Puzzle(7).tells[3]}")
    async with Visit() as visit:
        visit.type("l9" + keys[3:])
        await visit.sees("SOLVED!", f"7: {len(keys)}/30 with 1 hint")
        assert "streak is" not in visit.text
        visit.type("c")
        await visit.sees("Copied")
        assert re.fullmatch(r"rps puzzle 7: .* \(par \d+\) [🟩🟥⬜]+",
                            visit.app.clipboard)
        visit.type("agrgg")
        await visit.sees("NOT SOLVED", f"First score {len(keys)}/30")
        visit.type("t")
        await visit.sees("Played 1, solved 1.")
    assert re.search(r"7: X/30 . \(practice\)", visit.summary)
    assert not saved("result")


@piloted
async def test_the_ladder_follows_a_puzzle_of_another_day(monkeypatch):
    monkeypatch.setattr(daily, "today", lambda: date(2026, 1, 9))
    async with Visit() as visit:
        rps("puzzle", 7, "--save", "me.csv", typed="r\np\n")
        visit.type("l")
        await visit.pilot.press("up")
        await visit.sees("puzzle 7    paused after round 2")
        await visit.pilot.press("enter")
        visit.type("s")
        await visit.sees("Round  3 of")
    assert len(Try(Puzzle(7), Progress("me.csv")).rounds) == 3


@piloted
async def test_a_spoilt_number_in_the_progress_file_stops_nothing():
    Progress("me.csv").add("puzzle 9999999 round 1", "rock")
    async with Visit() as visit:
        visit.type("l")
        await visit.sees("has new tells every day")
        assert "9999999" not in visit.text


@piloted
async def test_the_ladder_notices_midnight_and_has_the_hard_one(monkeypatch):
    monkeypatch.setattr(daily, "today", lambda: date(2026, 1, 5))
    async with Visit(size=(40, 16)) as visit:
        visit.type("l0r")
        await visit.sees(f"It {Puzzle(5, True).tells[1]}.", "to scroll")
        monkeypatch.setattr(daily, "today", lambda: date(2026, 1, 6))
        visit.type("l0")
        await visit.sees("other moves")
        visit.type("9r")
        await visit.sees(f"Now it {Puzzle(6).tells[1]}.")
    for puzzle in (Puzzle(5, True), Puzzle(6)):
        assert len(Try(puzzle, Progress("me.csv")).rounds) == 1


@piloted
async def test_two_people_see_who_has_chosen_but_not_what():
    screens = set()
    for key in "asd":
        async with Visit(path=None, people=("Ann", "Bo")) as visit:
            visit.type(key)
            await visit.sees("Ann has chosen", "Bo is choosing")
            screens.add(visit.text)
    assert len(screens) == 1
    async with Visit(path=None, people=("Ann", "Bo")) as visit:
        visit.type("".join(f"{key}a" for key in "kkjlkkljkkklkjk"))
        await visit.sees("Bo WINS", "Ann was easier to predict")
    assert "Ann: 3, Bo: 9" in visit.summary and not list(Path().iterdir())


@piloted
async def test_fists_shake_first_but_hold_up_no_key(monkeypatch):
    monkeypatch.setattr(match_view, "SHAKE_SECONDS", 99)
    paper = hand("paper", LARGE)[2].strip()
    async with Visit() as visit:
        visit.type("p")
        await visit.sees("Round  1 of")
        assert paper not in visit.text
        visit.type("p")
        await visit.sees("Round  2 of", paper)


@pytest.mark.slow
def test_what_is_on_the_terminal_after_each_change_of_page():
    screen = pyte.Screen(80, 24)
    stream, arcade = pyte.Stream(screen), terminal("arcade", "--no-save")

    def press(keys, *words, gone=()):
        arcade.send(keys)
        deadline, text = monotonic() + 20, ""
        while not all(each in text for each in words) or any(
                each in text for each in gone):
            assert monotonic() < deadline, text
            arcade.expect(["(?s).+", pexpect.TIMEOUT], timeout=0.1)
            stream.feed(arcade.after if isinstance(arcade.after, str) else "")
            text = "\n".join(screen.display)

    press("", "Your move")
    opening = screen.display[1][:40]
    for keys in ("p" * 5, "p" * ROUNDS, "p" * ROUNDS):
        press(keys, "Rematch", gone=["Your move"])
        press("b", "YOU WIN  paper", gone=["Rematch"])
        press("l", "Otter", gone=["YOU WIN"])
        press("t", "Trend", gone=["Otter"])
        press("b", "Rematch", gone=["Trend"])
        press("a", "Your move", opening, "Level", gone=["WIN", "▲", "paper"])
    arcade.close()


@piloted
async def test_a_progress_file_that_cannot_be_read_is_not_taken_for_empty():
    os.mkdir("me.csv.progress")
    async with Visit() as visit:
        await visit.sees("Cannot read me.csv.progress")
    assert "Cannot read me.csv.progress" in visit.summary
