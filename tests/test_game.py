import io
import pickle
from copy import deepcopy
from enum import Enum

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps import (
    MOVES,
    CyclePlayer,
    Game,
    HumanPlayer,
    Player,
    RandomPlayer,
    ReflectPlayer,
    RockPlayer,
    Rulebook,
    beats,
    nim,
    spock,
)
from rps.adaptive import AdaptivePlayer
from rps.catalogue import GAMES
from tests.helpers import Scripted

DUEL = Rulebook({("sword", "bow"): "cuts", ("bow", "horse"): "stops",
                 ("horse", "sword"): "tramples"})


def against_rock(results, **options):
    moves = [{"W": "paper", "L": "scissors", "D": "rock"}[letter]
             for letter in results]
    return Game(Scripted(*moves), RockPlayer(), **{"output": None, **options})


@given(st.lists(st.tuples(*[st.sampled_from(MOVES)] * 2), min_size=1))
def test_record_score_and_lessons_agree_with_the_rules(pairs):
    one, two = (Scripted(*moves) for moves in zip(*pairs))
    game = Game(one, two, output=None)
    game.play_game(len(pairs))
    assert [round_[:2] for round_ in game.rounds] == one.lessons == pairs
    assert two.lessons == [pair[::-1] for pair in pairs]
    assert game.score == game.summary()[:2] == (
        sum(beats(a, b) for a, b in pairs), sum(beats(b, a) for a, b in pairs))


@pytest.mark.parametrize(("results", "ending", "played"), [
    ("W", {}, 3), ("D", {"rounds": 7}, 7), ("WDDLDW", {"best_of": 3}, 6),
    ("DL", {"best_of": 1}, 2), ("WLLDL", {"lead": 2}, 5)])
def test_how_a_match_ends(results, ending, played):
    game = against_rock(results)
    game.play_game(**ending)
    assert len(game.rounds) == played


def test_a_second_match_counts_from_its_own_start():
    game = against_rock("W")
    game.play_game(lead=2)
    game.play_game(lead=2)
    assert game.score == (4, 0)


@pytest.mark.parametrize("ending", [{"best_of": 3}, {"lead": 2}])
def test_a_stalemate_stops_and_says_so(ending):
    said = []
    against_rock("D", output=said.append).play_game(**ending)
    assert "limit of 10,000 rounds" in said[-3]
    assert said[-1] == "The game is a tie."


@pytest.mark.parametrize("ending", [
    {"rounds": 0}, {"rounds": 2.5}, {"best_of": 4}, {"lead": -1},
    {"rounds": 1, "lead": 1}])
def test_a_senseless_ending_is_refused(ending):
    with pytest.raises(ValueError):
        against_rock("W").play_game(**ending)


def test_print_summary_speaks_even_in_a_silent_game(capsys):
    game = against_rock("WLD")
    game.play_game()
    game.print_summary()
    assert capsys.readouterr().out == (
        "Wins:        1\nLosses:      1\nDraws:       1\n"
        "Win rate:    33.3%\nBest streak: 1\n")


def test_a_draw_ends_a_streak():
    game = against_rock("WWDWWWLW")
    game.play_game(8)
    assert game.summary() == (6, 1, 1, 3)


@pytest.mark.parametrize("value", [None, "lizard", ["rock"], "Rock"])
def test_an_illegal_move_is_named_and_changes_nothing(value):
    game = Game(RockPlayer(), Scripted("paper", value), output=None)
    game.play_round()
    with pytest.raises(ValueError) as error:
        game.play_round()
    assert f"Scripted played {value!r} in round 2" in str(error.value)
    assert (len(game.rounds), game.score) == (1, (0, 1))


def test_the_usual_mistakes_say_what_to_do():
    player = RockPlayer()
    with pytest.raises(ValueError, match="make two instances"):
        Game(player, player)
    with pytest.raises(TypeError, match=r"write CyclePlayer\(\)"):
        Game(player, CyclePlayer)


def test_seats_and_neighbouring_seeds_get_unrelated_streams():
    streams = []
    for seed in (1, 2):
        game = Game(RandomPlayer(), RandomPlayer(), seed=seed, output=None)
        game.play_game(30)
        streams += list(zip(*game.rounds))[:2]
    assert len(set(streams)) == 4


def test_quit_ends_the_game_and_not_the_interpreter(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("p\nquit\nr\n"))
    game = Game(HumanPlayer(), RockPlayer())
    game.play_game()
    assert game.score == (1, 0)
    assert "You win the game!" in capsys.readouterr().out


def test_quit_outside_play_game_is_the_end_of_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    with pytest.raises(EOFError, match="has quit"):
        Game(HumanPlayer(), RockPlayer()).play_round()


def test_a_command_never_asks_the_other_player_twice(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("p\nsummary\nhistory\nr\n"))
    game = Game(Scripted(*MOVES), HumanPlayer())
    game.play_game(2)
    assert [round_.move1 for round_ in game.rounds] == ["rock", "paper"]
    assert "Wins:        1" in capsys.readouterr().out  # as seat 2 sees it


def test_one_person_in_two_games_sees_each_games_summary(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("p\ns\nsummary\nr\n"))
    person = HumanPlayer()
    won, lost = (Game(person, RockPlayer(), output=None) for _ in range(2))
    for game in (won, lost, won):
        game.play_round()
    assert "Wins:        1\nLosses:      0" in capsys.readouterr().out


def test_a_watcher_sees_each_round_once_it_is_recorded():
    game, seen = against_rock("WL"), []
    game.watchers.append(lambda game, round_: seen.append(
        (round_.winner, game.score, len(game.p1.lessons))))
    game.play_game(2)
    assert seen == [(1, (1, 0), 0), (2, (1, 1), 1)]


def test_a_subclass_can_keep_a_record_of_its_own():
    class Logged(Game):
        def __init__(self, p1, p2):
            super().__init__(p1, p2, output=None)
            self.record = []

    game = Logged(Scripted("paper"), Scripted("rock"))
    game.play_round()
    assert game.score == (1, 0)


def pickled(game):
    return pickle.loads(pickle.dumps(game))


@pytest.mark.parametrize("copy_of", [deepcopy, pickled])
@pytest.mark.parametrize("opponent", [RockPlayer, AdaptivePlayer])
def test_a_copy_answers_for_itself(copy_of, opponent, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("p\np\nwhy\nhistory\n"))
    game = Game(HumanPlayer(), opponent())
    game.play_round()
    copy = copy_of(game)
    copy.play_game()
    assert "\n    2  paper" in capsys.readouterr().out
    assert (len(game.rounds), len(copy.rounds)) == (1, 2)


@pytest.mark.parametrize("copy_of", [deepcopy, pickled])
def test_a_copy_of_nim_answers_for_itself(copy_of, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("1 1\n3 7\nhistory\n"))
    game = nim.Game(nim.HumanPlayer(), nim.Player())
    game.play_turn()
    copy_of(game).play_game()
    assert "3  You play bottom 7" in capsys.readouterr().out
    assert len(game.moves) == 1


def test_what_a_learner_guesses_works(capsys):
    game = Game(CyclePlayer("Ann"), Player(name="Bo"), output=False)
    game.play_game(2)
    assert (game.winner, game.summary(2).losses) == (1, 1)
    assert not capsys.readouterr().out
    game.print_summary(2)
    assert capsys.readouterr().out.startswith("Summary for Bo:\nWins:")
    Game(Player("Ann"), Player(), output=True).play_round()
    assert "Ann plays rock" in capsys.readouterr().out
    Game(Player("Bo"), HumanPlayer("Ann")).print_summary()
    assert "Summary for Bo" in capsys.readouterr().out
    with pytest.raises(ValueError, match="a seat is 1"):
        game.summary(0)


@pytest.mark.parametrize("slip", ["Move", "mvoe", "Learn"])
def test_a_misspelt_method_is_refused(slip):
    with pytest.raises(TypeError, match=rf"Bot has {slip}\(\), but"):
        Game(type("Bot", (Player,), {slip: lambda self: "paper"})(), Player())


@pytest.mark.parametrize(("move", "advice"), [
    (None, "every path end in a return"), ("Paper", 'Did you mean "paper"')])
def test_a_near_miss_of_a_move_gets_advice(move, advice):
    with pytest.raises(ValueError, match=advice):
        Game(Scripted(move), Player()).play_round()


def test_setting_the_watchers_does_not_silence_a_game():
    game = against_rock("W", output=(said := []).append)
    game.watchers = [lambda game, round_: said.append("seen")]
    game.play_round()
    assert said[0].startswith("Round 1") and said[-1] == "seen"


def test_a_long_record_shares_its_rounds():
    game = Game(RandomPlayer(), RandomPlayer(), seed=1, output=None)
    game.play_game(500)
    assert len({id(round_) for round_ in game.rounds}) == 9


def test_an_enum_of_strings_is_recorded_as_plain_strings():
    move = Enum("Move", {"AXE": "axe"}, type=str).AXE
    game = Game(Scripted(move), Player(), output=None,
                rulebook=Rulebook({("axe", "tree"): "fells"}))
    assert type(game.play_round().move1) is str


def test_ctrl_c_just_after_a_round_is_recorded_still_scores_it():
    class Interrupting(list):
        def append(self, round_):
            super().append(round_)
            raise KeyboardInterrupt

    game = against_rock("W")
    game.rounds = Interrupting()
    with pytest.raises(KeyboardInterrupt):
        game.play_game()
    assert (game.score, game.winner) == ((1, 0), 1)


@pytest.mark.parametrize("name", GAMES["rps"].computer_players)
def test_a_player_can_be_in_games_with_different_rules(name):
    player = GAMES["rps"].players[name]()
    games = [Game(player, RandomPlayer(), seed=1, output=None, rulebook=rules)
             for rules in (None, DUEL, spock.RULEBOOK)]
    for game in games * 3:
        game.play_round()
        assert player.explain()
    for game in games:
        game.play_game(3)
        assert len(game.rounds) == 6


def test_a_new_player_is_named_and_given_the_rules(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("bow\nwhy\nbow\nwhy\n"))
    game = Game(HumanPlayer(), RockPlayer(), rulebook=DUEL)
    game.play_round()
    capsys.readouterr()
    game.p2 = ReflectPlayer()
    assert game.play_round().move2 in DUEL.moves
    game.play_game()
    output = capsys.readouterr().out
    assert "RockPlayer" not in output + repr(game)
    assert "ReflectPlayer has not played a round" in output
    assert "Round 2: You play bow, ReflectPlayer plays" in output
    assert "ReflectPlayer: I copy" in output


def test_a_player_that_a_watcher_puts_in_is_given_the_rules():
    game = Game(RockPlayer(), RockPlayer(), rulebook=DUEL, output=None)
    game.watchers.append(lambda game, _: setattr(game, "p2", CyclePlayer()))
    game.play_game(rounds=2)
    assert game.rounds[1].move2 in DUEL.moves


def test_a_person_can_take_over_a_seat(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("history\n" + "s\n" * 4))
    game = against_rock("W")
    game.play_round()
    game.p2 = HumanPlayer("Ann")
    game.play_game()
    assert game.score == (1, 4)
    assert "Ann, your move> \nRound  You" in capsys.readouterr().out
