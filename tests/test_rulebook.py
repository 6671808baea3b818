"""A game of one's own."""

import pickle
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rps
from rps import CyclePlayer, Game, HumanPlayer, Player, RandomPlayer, Rulebook
from rps.console.spellings import parse_move

WELL = Rulebook({
    ("rock", "scissors"): "crushes", ("paper", "rock"): "covers",
    ("scissors", "paper"): "cut", ("well", "rock"): "swallows",
    ("well", "scissors"): "swallows", ("paper", "well"): "covers"})
REVERSED = Rulebook({(two, one): "upsets" for one, two in rps.rules.WINS})


@given(st.lists(st.text("abqB", min_size=1), min_size=2, max_size=5,
                unique_by=str.lower), st.randoms())
def test_the_basic_players_follow_any_rulebook(moves, rng):
    wins = {tuple(rng.sample(pair, 2)): "beats"
            for pair in combinations(moves, 2)}
    rulebook = Rulebook(wins)
    for move in moves:
        assert parse_move(move.lower(), rulebook) == move
        meant = parse_move(move[0], rulebook)
        assert meant is None or meant[0].lower() == move[0].lower()
    for player in (Player, RandomPlayer, rps.ReflectPlayer):
        game = Game(CyclePlayer(), player(), rulebook=rulebook, output=False)
        game.play_game(len(moves))
        assert {round_.move1 for round_ in game.rounds} == set(moves)
        for one, two, winner in pickle.loads(pickle.dumps(game)).rounds:
            assert winner == (1 if (one, two) in wins
                              else 2 if (two, one) in wins else None)


def test_a_person_and_the_commentary_follow_it(monkeypatch, capsys):
    typed = iter(["help", "w", "lizard", "WELL", "history", "habits", "quit"])
    monkeypatch.setattr("builtins.input", lambda _: next(typed))
    Game(HumanPlayer(), CyclePlayer(), rulebook=WELL).play_game()
    output = capsys.readouterr().out
    for words in ("Well swallows rock.", "or well (or r, p, s, w)",
                  "You win: well swallows rock", "paper covers well",
                  "does not apply"):
        assert words in output


def test_a_player_follows_the_game_that_it_is_playing():
    player = RandomPlayer()
    classic = Game(player, Player(), output=None)
    well = Game(player, Player(), rulebook=WELL, seed=1, output=None)
    for game, moves in ((classic, 3), (well, 4)):
        game.play_game(99)
        assert len({round_.move1 for round_ in game.rounds}) == moves


@pytest.mark.parametrize(("wins", "words"), [
    ({("a", "a"): "x"}, "a cannot beat itself"),
    ({("a", "b"): "x", ("b", "a"): "x"}, "cannot each beat the other"),
    *((wins, "needs a dict") for wins in (
        {}, {"ab": "x"}, [("a", "b")], {("a", "b"): 1}, {("a", ""): "x"}))])
def test_a_senseless_rulebook_is_refused(wins, words):
    with pytest.raises(ValueError, match=words):
        Rulebook(wins)


@pytest.mark.parametrize("rulebook", [WELL, REVERSED])
@pytest.mark.parametrize("name", ["Adaptive", "Frequency", "Markov",
                                  "WinStay"])
def test_every_strategy_beats_a_steady_move_in_any_game(name, rulebook):
    game = Game(getattr(rps, f"{name}Player")(), Player(), rulebook=rulebook,
                output=None)
    game.play_game(30)
    assert game.score[0] >= 27 and "I expected " + rulebook.moves[0] in (
        game.p1.explain())
