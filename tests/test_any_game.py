"""A game from a text file, in every command."""

from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy
import pytest

from rps import AdaptivePlayer, CyclePlayer, Rulebook, best_mix, load_rulebook
from rps.catalogue import GAMES
from rps.solver import payoffs
from tests.classroom.helpers import quick_check, run_tournament
from tests.games import (
    UNBEATEN,
    WELL,
    WITH_DRAWS,
    BeatsTheLast,
    Reader,
    beatable_game,
    net_wins,
    random_game,
)
from tests.helpers import BARE, LANGUAGES, rps, write

TEXTS = {"well.txt": WELL, "draws.txt": WITH_DRAWS, "unbeaten.txt": UNBEATEN}
EVERY_KIND = ["rps", "spock", "draws.txt", "unbeaten.txt"]


@pytest.fixture(autouse=True)
def files():
    for name, text in TEXTS.items():
        write(name, text)


def moves_in(game):
    return GAMES[game].moves if game in GAMES else load_rulebook(game).moves


@pytest.mark.parametrize("saved", [
    WELL.replace("\n", "\r\n").encode("utf-16"), WELL.encode("utf-8-sig"),
    WELL.replace(" ", "\t\xa0").replace("\n", " # note\r\r").encode(),
    "".join(f"- {line.capitalize()}.\n"
            for line in WELL.splitlines()).encode().replace(b"Well", b"well")])
def test_a_file_reads_as_people_save_it(saved):
    assert load_rulebook(write("a.txt", saved)).wins == load_rulebook(
        "well.txt").wins


@pytest.mark.parametrize(("text", "words"), [
    ("a x b\n\nB y A", "line 3: b cannot beat A, since line 1"),
    ("a x a", "line 1: a cannot beat itself"), ("# a x b", "no rule"),
    ("a x b\nMy game", "line 2: 'My game' is not one rule"),
    *((f"a {verb} b", "line 1: this would make a beat b")
      for verb in ("ties with", "loses to", "is beaten by")),
    ("a x b\nc beats a and b", "line 2: this names two losers"),
    ("a x b, b x c", "not one rule"), ("a x \x1b[2J", "cannot be read"),
    ("rock x scissors\npaper x rock\nscisors x paper",
     "line 1: is scissors meant to be scisors. Or is the slip on line 3"),
    ("rock x scisors\nwell x scissors\nscissors x paper",
     "line 1: is scisors meant to be scissors"), ("a x " + "b" * 41, "long"),
    ("".join(f"m{n} x m{n + 1}\n" for n in range(101)), "line 101: a game")])
def test_a_wrong_file_is_refused_with_its_line(text, words):
    with pytest.raises(ValueError, match=words):
        load_rulebook(write("a.txt", text))


@pytest.mark.slow
@pytest.mark.parametrize("game", EVERY_KIND)
def test_every_opponent_plays_it_and_it_is_saved(game):
    typed = "".join(f"{move}\n" for move in moves_in(game))
    opponents = GAMES["rps"].computer_players
    said = rps("--game", game, "--opponent", opponents[0], "--save", "me.csv",
               "--explain", command=BARE, typed="".join(
                   f"{typed}help\nhabits\nopponent {each}\n"
                   for each in opponents[1:]) + typed)
    assert "not a move" not in said and "failed" not in said
    rounds = len(opponents) * len(moves_in(game))
    assert f": {rounds} rounds of" in rps("stats", "me.csv", "--game", game)
    assert "\n=" not in Path("me.csv").read_text("utf-8")


def test_any_start_that_fits_one_move_plays_it_and_commands_stay():
    said = rps("--game", "draws.txt", typed="s\nsw\nSPE\nd\nsummary\n")
    assert "mean Sword, Spear, Shield or Sand?" in said
    assert "You play Sword" in said and "2: You play Spear" in said
    assert "Round 3" not in said and "Wins:" in said
    said = rps("--game", write("a.txt", "help x q\nq x why"), typed="/help\n")
    assert all(words in said for words in (
        "Type /help for", "  /why  ", "  summary  ", "(also exit or"))
    for ending in ("q\né\n", "/quit\né\n", ""):
        said = rps("--game", "unbeaten.txt", typed=f"quit\n{ending}")
        assert "You play quit" in said and "Round 2" not in said


@pytest.mark.slow
@pytest.mark.parametrize("ending", LANGUAGES)
@pytest.mark.parametrize("game", EVERY_KIND[1:])
def test_a_starter_is_told_the_rules_and_is_replayed(game, ending):
    rps("new", bot := f"bot.{ending}", "--game", game)
    rows = run_tournament([bot, "cycle"], against="rock", game=game, rounds=50,
                          matches=1, out="out").rows
    [row] = [each for each in rows if each.name != "cycle"]
    assert row.losses <= 1 and (row.wins >= 49) == (game != "unbeaten.txt")
    Path(game).unlink(missing_ok=True)
    assert f"Round 50: {row.name} plays" in rps("replay", "out", bot, "rock")


@pytest.mark.parametrize("game", EVERY_KIND)
def test_check_and_rules(game):
    assert "plays like cycle" in quick_check("cycle", "--game", game)
    assert all(f"  {move} beats" in rps("rules", game, command=BARE)
               for move in moves_in(game)[:1])


def test_a_folder_keeps_to_one_set_of_rules():
    options = {"rounds": 9, "matches": 1, "out": "out"}
    before = run_tournament(game="well.txt", **options).rows
    write("well.txt", "\n".join(WELL.splitlines()[::-1]))
    assert run_tournament(game=load_rulebook("well.txt"),
                          **options).rows == before
    assert load_rulebook("out/rules.txt").moves[0] == "rock"
    for other in ("draws.txt", "rps"):
        with pytest.raises(ValueError, match="other rules"):
            run_tournament(game=other, **options)
    with pytest.raises(ValueError, match="one word"):
        run_tournament(game=Rulebook({("big rock", "ant"): "crushes"}))


def test_a_named_game_takes_no_other():
    assert "--game" in rps("spock", "--game", "well.txt", status=2)


def test_rules_says_why_rock_is_useless():
    assert "Never play rock: well does" in rps("rules", "well.txt")
    assert best_mix(load_rulebook("well.txt")) == pytest.approx(
        {"rock": 0, "paper": 1 / 3, "scissors": 1 / 3, "well": 1 / 3})


def only_mix(table):
    """Try every odd set of moves. With no draws, just one is unbeatable."""
    size = len(table)
    for count in range(1, size + 1, 2):
        for used in combinations(range(size), count):
            mix = numpy.zeros(size)
            mix[[*used]] = numpy.linalg.lstsq(numpy.vstack([
                table[numpy.ix_(used, used)], numpy.ones(count)]),
                [0] * count + [1], rcond=None)[0]
            if mix.min() >= 0 and (table @ mix).max() < 1e-9 and (
                    abs(mix.sum() - 1) < 1e-9):
                return mix
    return None


@pytest.mark.parametrize("seed", range(30))
def test_the_best_mix_agrees_with_a_search(seed):
    game = random_game(2 + seed % 8, seed)
    assert [*best_mix(game).values()] == pytest.approx(
        only_mix(numpy.array(payoffs(game))), abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("size", [3, 6, 12, 25, 60])
@pytest.mark.parametrize("draws", [0, 0.5, 0.9])
def test_no_move_gains_on_the_best_mix_and_any_left_out_loses(size, draws):
    for seed in range(120 // size):
        game = random_game(size, seed, draws)
        mix = [*map(Fraction, best_mix(game).values())]
        assert min(mix) >= 0 and sum(mix) == pytest.approx(1)
        for share, gain in zip(mix, numpy.array(payoffs(game)) @ mix):
            assert gain < 1e-5 and (share or gain < -1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("size", [4, 5, 15])
def test_adaptive_learns_any_game_and_cannot_be_read_for_long(size):
    game = beatable_game(size, size)
    assert net_wins(AdaptivePlayer(), CyclePlayer(), game, 200, 1) > 160
    assert net_wins(AdaptivePlayer(), BeatsTheLast(), game, 200, 1) > 100
    assert net_wins(AdaptivePlayer(), Reader(), game, 200, 1) > -50


def test_any_three_moves_in_a_circle_get_the_classic_mind():
    duel = Rulebook({("ant", "elk"): "x", ("bat", "ant"): "x",
                     ("elk", "bat"): "x"})
    one, two = AdaptivePlayer(), AdaptivePlayer()
    for player, rulebook in ((one, duel), (two, GAMES["rps"].rulebook)):
        net_wins(player, CyclePlayer(), rulebook, 20, 1)
    assert one.explain() == two.explain().replace("rock", "ant").replace(
        "paper", "bat").replace("scissors", "elk")
