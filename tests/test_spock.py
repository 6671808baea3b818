from itertools import product
from pathlib import Path

import pytest

from rps.adaptive import AdaptivePlayer
from rps.spock import (
    MOVES,
    CyclePlayer,
    Game,
    Player,
    RandomPlayer,
    ReflectPlayer,
    beats,
)
from tests.classroom.helpers import quick_check
from tests.helpers import (
    BARE,
    LANGUAGES,
    PYTHON,
    Scripted,
    bot,
    finish,
    rps,
    terminal,
    write,
)
from tests.samples import MIRRORS

REASONS = ["scissors cut paper", "paper covers rock", "rock crushes lizard",
           "lizard poisons spock", "spock smashes scissors",
           "scissors decapitate lizard", "lizard eats paper",
           "paper disproves spock", "spock vaporizes rock",
           "rock crushes scissors"]


def moves_of(player, opponent, rounds, seed=1):
    game = Game(player, opponent, seed=seed, output=None)
    game.play_game(rounds)
    return [round_.move1 for round_ in game.rounds]


def test_exactly_ten_pairs_win():
    assert {pair for pair in product(MOVES, repeat=2) if beats(*pair)} == {
        tuple(reason.split()[::2]) for reason in REASONS}


@pytest.mark.parametrize("reason", REASONS)
def test_each_win_gives_its_reason(reason):
    winner, _, loser = reason.split()
    said = []
    Game(Scripted(winner, loser), Scripted(loser, winner),
         output=said.append).play_game(2)
    assert f"Scripted 1 wins: {reason}." in said[1]
    assert f"Scripted 2 wins: {reason}." in said[3]


def test_the_built_in_players_use_all_five_moves():
    assert moves_of(CyclePlayer(), Player(), 6) == [*MOVES, "rock"]
    assert moves_of(ReflectPlayer(), CyclePlayer(), 6)[1:] == list(MOVES)
    assert set(moves_of(RandomPlayer(), Player(), 60)) == set(MOVES)
    assert {moves_of(ReflectPlayer(), Player(), 1, seed)[0]
            for seed in range(60)} == set(MOVES)


def test_a_game_in_a_terminal_with_nothing_installed():
    game = terminal("spock", "--opponent", "rock", command=BARE)
    for typed, shown in [("k", "spock vaporizes rock"),
                         ("s", "crushes scissors"),
                         ("li\t", "You 🦎"), ("spok", "mean spock"),
                         ("habits", "does not apply"), ("help", "l, k"),
                         ("history", "3  lizard +rock +loss")]:
        game.expect("move> ")
        game.sendline(typed)
        game.expect(shown)
    game.sendline("quit")
    assert "Final score: You 1, rock 2" in finish(game)


def test_a_saved_game_resumes_but_not_as_the_classic_game():
    save = ("--save", "game.csv", "--opponent", "cycle")
    rps("spock", *save, typed="k\nl\nk\n")
    assert "cycle plays lizard" in rps("spock", *save, typed="r\n")
    assert Path("game.csv").read_text().splitlines()[1:3] == [
        "spock,rock,win", "lizard,paper,win"]
    assert "line 2: player_move is 'spock'" in rps(*save, status=1)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", LANGUAGES)
def test_a_starter_beats_every_steady_move(suffix):
    assert "rps spock --opponent" in rps("new", f"b.{suffix}", "--game=spock")
    for move in ("lizard", "spock"):
        output = rps("spock", "--opponent", f"b.{suffix}",
                     typed=f"{move}\n" * 10)
        assert output.count(" wins: ") >= 9


@pytest.mark.slow
def test_check_and_tournament():
    bot("class/vulcan.py", "return 'Spock'")
    bot("class/well.py", "return 'well'")
    checked = quick_check("class", "--game", "spock")
    assert "always plays spock" in checked and '"lizard" or "spock"' in checked
    ranked = rps("tournament", "class", "rock", "--game", "spock", "--out=out",
                 "--matches", 2)
    assert "Lizard Spock: 3 entrants" in ranked
    assert "1,vulcan,100.00" in Path("out/standings.csv").read_text()


def test_a_program_is_told_the_game():
    write("echo.py", """
        import sys
        for words in map(str.split, sys.stdin):
            if words[0] == "start":
                move = words[1] if words[3] == "4" else "rock"
            if words[0] in ("start", "move"):
                print("ready" if words[0] == "start" else move, flush=True)
    """)
    assert rps("spock", "--player", f"cmd:{PYTHON} echo.py", "--rounds",
               4).count("py plays spock") == 4


@pytest.mark.parametrize("format_", ["freeCodeCamp", "rpscontest"])
def test_three_move_formats_say_that_they_do_not_apply(format_):
    write("bot.py", MIRRORS[format_])
    assert "do not apply" in rps("spock", "--opponent", "bot.py", status=1)


def test_only_the_competition_bots_do_not_apply():
    assert "not apply" in rps("spock", "--opponent", "roshambo", status=2)
    assert moves_of(AdaptivePlayer(), Player(), 9)[-1] in ("paper", "spock")
