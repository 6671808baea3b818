import inspect
import runpy

import pytest

from rps import MOVES, Game
from rps.console.spellings import LETTERS
from rps.strategies import FrequencyPlayer, MarkovPlayer, WinStayPlayer
from tests.helpers import Scripted, bot, rps, write


def after(make, letters):
    """Return a player that has played against these moves, and its last."""
    moves = [LETTERS[letter] for letter in letters]
    game = Game(make(), Scripted(*moves), seed=1, output=None)
    game.play_game(len(moves))
    return game.p1, game.rounds[-1].move1


@pytest.mark.parametrize(("make", "letters", "replies"), [
    (FrequencyPlayer, "rrs", {"paper"}),
    (FrequencyPlayer, "rs", {"paper", "rock"}),
    (FrequencyPlayer, "rps", set(MOVES)),
    (WinStayPlayer, "rr", {"paper"}), (WinStayPlayer, "rs", {"rock"}),
    (WinStayPlayer, "rp", {"scissors"}),
    (MarkovPlayer, "pprsrsr", {"rock"}), (MarkovPlayer, "rrs", set(MOVES))])
def test_what_each_plays(make, letters, replies):
    player, _ = after(make, letters)
    assert {player.move() for _ in range(50)} == replies


@pytest.mark.parametrize(("make", "letters", "words", "played"), [
    (FrequencyPlayer, "rrsss", "rock and scissors the most", None),
    (FrequencyPlayer, "rrrss", "commonest move (3 of 4 times)", "paper"),
    (FrequencyPlayer, "rpsr", "no favourite move", None),
    (WinStayPlayer, "rrs", "I expected rock again", "paper"),
    (WinStayPlayer, "rsp", "I expected scissors again", "rock"),
    (MarkovPlayer, "rsrsrp", "played it after rock before.",
     "rock"),
    *((make, "r", "at random", None)
      for make in (FrequencyPlayer, WinStayPlayer, MarkovPlayer))])
def test_each_explains_the_round_just_played(make, letters, words, played):
    player, last = after(make, letters)
    player.move()
    assert words in player.explain() and played in (last, None)


def test_a_built_in_name_is_never_a_path():
    bot("markov/mine.py", "return 'rock'")
    assert "against markov." in rps("--opponent", "markov")
    assert "against mine." in rps("--opponent", "./markov", "--no-sandbox")


def test_results_in_a_folder_of_a_built_in_name_can_be_resumed():
    command = ("tournament", "rock", "markov", "--rounds", 5, "--out=markov")
    assert rps(*command) == rps(*command).replace(
        "Reused 10 stored matches.\n", "")


@pytest.mark.parametrize("make", [FrequencyPlayer, WinStayPlayer,
                                  MarkovPlayer])
def test_a_pasted_copy_plays_and_explains_like_the_original(make):
    write("pasted.py", "from collections import Counter, defaultdict\n"
          "from functools import cached_property\nfrom rps import *\n"
          + inspect.getsource(make))
    pasted = runpy.run_path("pasted.py")[make.__name__]
    for letters in ("r", "rps", "rrsss", "rsrsrpprs"):
        (copy, move), (original, same) = (after(each, letters)
                                          for each in (pasted, make))
        assert (move, copy.explain()) == (same, original.explain())
