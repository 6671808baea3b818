from threading import Event

import pytest

from rps import MOVES, Player
from rps.arcade import app
from rps.arcade.drawing import match_chart
from rps.arcade.hand_art import LARGE, SMALL, hand
from rps.arcade.outside_bot import load_outside_bot
from rps.campaign.match_state import ROUNDS
from rps.rules import CLASSIC
from tests.arcade.driver import Visit, cracked, piloted, saved, visitor
from tests.helpers import bot, windows_lacks

WIN, LOSS = CLASSIC.judge("paper", "rock"), CLASSIC.judge("rock", "paper")


@pytest.fixture(autouse=True)
def no_secrets():
    cracked("rock", "cycle")


class Seer(Player):
    """Expects rock, then paper, then scissors."""

    heard = 0

    def learn(self, my_move, their_move):
        self.heard += 1

    def forecast(self):
        return {move: 0.8 if move == MOVES[self.heard % 3] else 0.1
                for move in MOVES}

    def explain(self):
        return f"Reason {self.heard}."


@piloted
async def test_a_key_or_a_click_plays_a_round():
    async with Visit() as visit:
        await visit.pilot.press("p")
        await visit.sees("YOU WIN  paper covers rock", "Streak: 1 win",
                         *(row.strip() for row in hand("paper", LARGE)),
                         *(row[::-1].strip() for row in hand("rock", LARGE)))
        await visit.click("Scissors")
        await visit.sees("YOU LOSE  rock crushes scissors", "Level")
        await visit.pilot.press("x", "n", "2", "S")
        await visit.sees("Lead -1", "Streak: 2 losses", "▲  ▼  ▼  ·")
    assert saved("player_move") == ["paper", "scissors", "scissors"]


@piloted
async def test_ten_fast_keys_are_ten_rounds_in_order_even_before_leaving():
    async with Visit("cycle") as visit:
        visit.type("rrpsprsspr" "l1" "ps")
        await visit.sees("Mind of rock", "Round  2 of")
    assert [move[0] for move in saved("player_move")] == [*"rrpsprssprps"]
    assert saved("opponent") == ["cycle"] * 10 + ["rock"] * 2


@piloted
async def test_the_mind_is_of_the_last_round_and_can_be_hidden():
    async with Visit(visitor(Seer())) as visit:
        await visit.sees("After each round")
        assert "%" not in visit.text
        visit.type("r")
        await visit.sees("▸rock      80% ▆▆▆", " paper     10%", "Reason 1.",
                         "Called 1 of 1")
        visit.type("s")
        await visit.sees(" paper     80%", "▸scissors  10%", "Called 1 of 2")
        visit.type("m")
        await visit.sees("Mind of", "80%", gone=True)
        visit.type("sm")
        await visit.sees("▸scissors  80%", "Reason 3.", "Called 2 of 3")


@piloted
async def test_a_match_ends_on_a_card_with_a_rematch_and_the_next_rung():
    async with Visit() as visit:
        visit.type("p" * ROUNDS + "rps")  # too many, which must do nothing
        await visit.sees("YOU WIN THE MATCH", "Won 15, lost 0, drew 0",
                         "unlikely to be luck")
        assert "favourite" not in visit.text  # for playing well is no flaw
        visit.type("b")
        await visit.sees("paper covers rock", "c Card")
        assert "Rematch" not in visit.text  # or a late click would land on it
        visit.type("a" + "s" * ROUNDS)
        await visit.sees("YOU LOSE THE MATCH", "favourite move is scissors")
        await visit.click("Next")
        await visit.sees("Otter", "15 rounds to go")
    assert len(saved("result")) == 2 * ROUNDS
    assert "rock        15     15      0" in visit.summary


@piloted
async def test_the_card_does_not_interrupt_the_next_match(monkeypatch):
    monkeypatch.setattr(app, "CARD_DELAY_SECONDS", 0.6)
    async with Visit() as visit:
        visit.type("p" * ROUNDS)
        await visit.sees("Round 15 of")
        visit.type("n")
        await visit.pilot.pause(0.7)
        await visit.sees("Your move")


@piloted
async def test_any_step_can_be_picked():
    async with Visit() as visit:
        await visit.click("l Ladder")
        await visit.click("adaptive")
        visit.type("r" * 30)
        await visit.sees("NOT CRACKED YET", "Rematch")
    assert len(saved("result")) == 26  # when five in a row could not be had


@piloted
async def test_a_slow_bot_holds_up_nothing_but_its_own_rounds():
    class Slow(Player):
        may_move = Event()

        def move(self):
            self.may_move.wait()
            return "rock"

    async with Visit(visitor(Slow())) as visit:
        visit.type("ps")
        await visit.sees("Waiting for visitor")
        visit.type("t")
        await visit.sees("No rounds yet")
        Slow.may_move.set()
        await visit.sees("Best streak 1 win", "over 2 rounds")
    assert saved("result") == ["win", "loss"]


@piloted
async def test_a_bot_that_hangs_can_be_left():
    bot("stuck.py", "time.sleep(999)")
    async with Visit(load_outside_bot("stuck.py")) as visit:
        await visit.sees("After each round")
        visit.type("r")
        await visit.sees("Waiting for stuck")
        visit.type("l1p")
        await visit.sees("paper covers rock")
    assert "failed" not in visit.summary and saved("opponent") == ["rock"]


@piloted
async def test_a_bot_that_fails_ends_its_match_with_the_cause():
    bot("rock.py", "return 'paper' if self.rounds < 2 else 1 / 0")
    async with Visit(load_outside_bot("rock.py")) as visit:
        visit.type("ssss")
        await visit.sees("MATCH ENDED EARLY", "ZeroDivisionError", "Won 2,")
        visit.type("as")
        await visit.sees("Round  1 of", "scissors cut paper")
    assert "ZeroDivisionError" in visit.summary
    assert saved("opponent") == ["rock (guest)"] * 3


@piloted
async def test_a_seed_repeats_a_visit_but_not_a_match():
    for path in ("one.csv", "two.csv"):
        async with Visit("random", path) as visit:
            visit.type("r" * ROUNDS + "a" + "r" * ROUNDS + "t")
            await visit.sees("over 30 rounds")
    moves = saved("opponent_move", "one.csv")
    assert moves == saved("opponent_move", "two.csv")
    assert moves[:ROUNDS] != moves[ROUNDS:]


@windows_lacks("such file names")
@piloted
async def test_names_and_reasons_stay_text():
    class Rude(Player):
        def explain(self):
            return "[/b]\x1b[2J"

    bot("[red]x\x1b.py", "return 'rock'")
    name = load_outside_bot("[red]x\x1b.py").name
    async with Visit(visitor(Rude(), name), path="[b]\x1b.csv") as visit:
        visit.type("p")
        await visit.sees(r"Mind of [red]x\x1b", r"[/b]\x1b[2J", r"[b]\x1b.csv")
        for keys, words in [("l", "[red]x"), ("t", r"[red]x\x1b"),
                            ("b" + "p" * ROUNDS, "THE MATCH")]:
            visit.type(keys)
            await visit.pilot.pause()
            await visit.sees(words, "[red]x")
            assert "\x1b" not in visit.text
    assert "\x1b" not in visit.summary


@piloted
async def test_every_page_fits_a_small_screen_straight_after_a_resize():
    async with Visit(visitor(Seer())) as visit:
        visit.type("pp")
        await visit.sees("Round  2 of")
        await visit.pilot.resize_terminal(40, 16)
        always = ("l Ladder", "t Records", "q Quit", "Saving to me.csv")
        await visit.sees(*always, "r Rock", "s Scissors", "You 2 : 0 visitor",
                         "paper covers rock", "Streak: 2 wins", "▲ ▲ ·", "80%",
                         "Reason 2.", hand("paper", SMALL)[2])
        visit.type("l")
        await visit.sees(*always, "0  visitor", "plays at random")
        visit.type("t")
        await visit.sees(*always, "100.0%", "Best streak")
        visit.type("b" + "p" * ROUNDS)
        await visit.sees(*always, "THE MATCH", "a Rematch", "n Next")
        await visit.pilot.resize_terminal(40, 10)
        await visit.sees("has a rule", gone=True)
        visit.type(["down"] * 9)
        await visit.sees("has a rule")
        await visit.pilot.resize_terminal(80, 24)
        await visit.sees(*always, "ROCK PAPER SCISSORS", "THE MATCH", "Luck?")


@pytest.mark.parametrize("size", [(1, 1), (9, 5), (130, 40)])
@piloted
async def test_no_size_is_fatal(size):
    async with Visit("adaptive", size=size) as visit:
        for keys in ("p", "l", "t", "b" + "p" * 30):
            visit.type(keys)
            await visit.pilot.pause(0.05)
        await visit.pilot.resize_terminal(80, 24)
        await visit.sees("NOT CRACKED")


def test_the_chart_follows_the_lead():
    chart = match_chart([WIN, WIN, LOSS, LOSS, LOSS], 6, width=6, height=4)
    assert [row.rstrip() for row in chart.plain.split("\n")] == [
        " █", "███", "▲▲▼▼▼·", "    █"]


@piloted
async def test_a_key_that_means_nothing_says_which_keys_do():
    async with Visit() as visit:
        await visit.sees("r Rock")
        await visit.pilot.press("к")
        await visit.sees("к does nothing here. Press r, p, s, m, l, t or q.")
        await visit.pilot.press("r")
        await visit.sees("DRAW", "Saving to")
