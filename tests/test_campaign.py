"""The typed campaign, and its last opponent."""

import os
import re
import shutil
from pathlib import Path

import pytest

from rps.campaign.ladder import SECRETS
from rps.savefile.progress import Progress
from tests.helpers import BARE, ROOT, finish, rps, terminal
from tests.solvers import answer_to_a_slip, wins_the_finale

SAVE = ("campaign", "--save", "me.csv")


def cracked(*names):
    for name in names:
        Progress("me.csv").add_victory(name, "cracked in 5 rounds")


def test_it_keeps_a_secret_until_it_is_cracked_and_remembers():
    cracked("rock")
    said = rps(*SAVE, command=BARE,
               typed="r\n" * 12 + "hint\nhistory\nsummary\nwhy\n")
    assert said.count("Opponent 2 of 7: Heron") == 2
    for words in ("Not cracked yet", "no notice of you", "Result", "Wins: "):
        assert words in said
    assert "cycle" not in said + rps("stats", "me.csv")
    said = rps(*SAVE, command=BARE, typed="p\ns\nr\np\ns\n")
    assert "Heron is really called cycle" in said and "3 of 7: Otter" in said
    assert Progress("me.csv").earned("cycle") == "cracked in 17 rounds"


def test_next_skips_an_opponent_and_comes_back_to_it():
    said = rps(*SAVE, typed="next\np\ns\nr\np\ns\n")
    assert said.count("1 of 7: Badger") == 2 and "Otter," not in said


def test_next_goes_round_every_opponent_that_is_left():
    cracked("cycle")
    said = rps(*SAVE, typed="next\n" * 6)
    assert re.findall(r"Opponent (\d) of", said) == [*"1345671"]


def test_restart_keeps_the_rounds_and_the_puzzles():
    shutil.copy(ROOT / "tests/fixtures/arcade-3.csv.progress",
                "me.csv.progress")
    puzzles = rps("puzzle", "stats", "--save", "me.csv")
    for _ in range(2):
        said = rps(*SAVE, "--restart", typed="p\n" * 5)
        assert "1 of 7: Badger" in said and "cracked in 5 rounds" in said
    assert "2 of 7" in rps(*SAVE) and "10 rounds" in rps("stats", "me.csv")
    assert rps("puzzle", "stats", "--save", "me.csv") == puzzles


@pytest.mark.slow
def test_the_arcade_restarts_the_same_record():
    cracked("rock", "cycle")
    arcade = terminal("arcade", "--save", "me.csv", "--restart")
    arcade.expect("Badger")
    arcade.send("q")
    finish(arcade)
    assert "1 of 7" in rps(*SAVE)


def test_a_piped_campaign_keeps_nothing_unless_told_to():
    assert "Not saving" in rps("campaign", typed="p\n")
    assert not os.listdir() and not os.listdir(Path.home())


@pytest.mark.slow
def test_the_finale_is_won_on_a_terminal_and_stays_finished():
    cracked(*SECRETS)
    game, slips = terminal(*SAVE, command=BARE), 0
    while (shown := game.expect([r"expect (\w+)!.*move> ", "move> ",
                                 "campaign is complete"])) < 2:
        assert "\x1b[2J" not in game.before and "\x1b[H" not in game.before
        game.sendline("r" if shown else answer_to_a_slip(game.match[1], slips))
        slips += not shown
    assert "never bluffs twice" in game.before
    finish(game)
    assert "campaign is complete" in rps(*SAVE)


@pytest.mark.slow
def test_only_someone_who_has_found_the_rule_wins_the_finale():
    wins = {plan: sum(wins_the_finale(seed, plan) for seed in range(100))
            for plan in ("random", "trusting", "knowing")}
    assert wins["random"] <= 10 and wins["trusting"] <= 25
    assert wins["knowing"] >= 70
