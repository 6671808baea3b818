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
    PHRASES,
    UNBEATEN,
    WELL,
    WITH_DRAWS,
    BeatsTheLast,
    Reader,
    beatable_game,
    net_wins,
    random_game,
)
from tests.helpers import BARE, LANGUAGES, finish, rps, terminal, write
from tests.network.peer import hosting

TEXTS = {"well.txt": WELL, "draws.txt": WITH_DRAWS, "unbeaten.txt": UNBEATEN,
         "phrases.txt": PHRASES}
EVERY_KIND = ["rps", "spock", "draws.txt", "unbeaten.txt", "phrases.txt"]


@pytest.fixture(autouse=True)
def files():
    for name, text in TEXTS.items():
        write(name, text)


def moves_in(game):
    return GAMES[game].moves if game in GAMES else load_rulebook(game).moves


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
    write("a.txt", "help x q\nq x why\nwhy x help")
    said = rps("--game", "a.txt", typed="/help\n")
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


@pytest.mark.slow
def test_a_results_folder_keeps_rules_that_can_be_read_anywhere():
    run_tournament(["rock", "cycle"], game="unbeaten.txt", rounds=2, matches=1,
                   out="out")
    copy = write("copy.txt", Path("out/rules.txt").read_bytes())
    assert load_rulebook(copy).wins == load_rulebook("unbeaten.txt").wins


def test_a_move_of_several_words_is_typed_in_any_way_and_kept_with_hyphens():
    said = rps("--game", "phrases.txt", "--opponent", "rock", "--save=m.csv",
               typed="Old  Oak tree\nold-oak-tree\nold o\n🧙\u200d♂\ufe0f\n")
    assert said.count("You play old-oak-tree") == 3 and "\\u200d" not in said
    assert "old-oak-tree,magic-wand,loss" in Path("m.csv").read_text("utf-8")
    write("m.csv", Path("m.csv").read_bytes() + b"Magic Wand,old oak tree,win")
    assert "5 rounds" in rps("stats", "m.csv", "--game", "phrases.txt")


def test_tab_completes_a_move_past_its_hyphen():
    game = terminal("--game", "phrases.txt")
    game.expect("move> ")
    game.sendline("old-oak-t\t")
    game.expect("You play old-oak-tree")
    game.sendline("quit")
    finish(game)


def test_a_friend_is_sent_moves_of_several_words():
    with hosting("--game", "phrases.txt", "--player", "rock", "--rounds",
                 1) as (_, place, code):
        said = rps("join", place, code, typed="old oak tree\n")
    assert "  magic-wand beats old-oak-tree\n" in said
    assert "magic-wand fells the old-oak-tree" in said


def test_a_game_from_a_file_opens_with_its_table_if_that_fits():
    assert "  well beats rock, scissors\n" in rps("--game", "well.txt")
    write("big.txt", "".join(f"m{n} x m{(n + 1) % 30}\n" for n in range(30)))
    assert " beats " not in rps("--game", "big.txt") + rps("spock")


def test_habits_is_offered_only_in_the_classic_game():
    assert "  habits " in rps(typed="help\n")
    assert "habits" not in rps("--game", "well.txt", typed="help\n")


def test_a_saved_game_does_not_mix_two_games():
    rps("--game", "draws.txt", "--opponent", "rock", "--save", "me.csv",
        typed="spear\nshield\nsand\n")
    before = Path("me.csv").read_bytes()
    resume = ("--save", "me.csv", "--game")
    assert "Warning" not in rps(*resume, "draws.txt")
    for _ in range(2):  # most moves are unplayed, but the game is the same
        assert "Warning" not in rps("--game", "well.txt", "--save", "well.csv",
                                    "--opponent", "rock", typed="w\n")
    write("more.txt", WITH_DRAWS + "Bow outranges Sand\nSword cuts Bow")
    said = rps(*resume, "more.txt")
    assert "no round with Bow" in said.partition("move>")[0]
    write("other.txt", WITH_DRAWS.replace("Sand blinds Sword", (
        "Sword scatters Sand\nSand clogs Spear")))
    said = rps(*resume, "other.txt", typed="sand\n", status=1)
    assert "line 4: the result says win" in said and "other rules" in said
    assert Path("me.csv").read_bytes() == before


def test_accented_moves_that_are_not_in_utf_8_are_named_as_that():
    write("fr.txt", "épée x arc\narc x lance\nlance x épée")
    write("me.csv", "player_move,opponent_move\népée,arc\n".encode("cp1252"))
    for command in ("stats me.csv --game fr.txt", "stats me.csv",
                    "--save me.csv --game fr.txt"):
        assert "line 2: the accents" in rps(*command.split(), status=1)


def test_a_file_by_itself_gets_the_option_that_fits_it():
    for name, option in [("well.txt", "--game"), ("bot.py", "--opponent"),
                         ("me.csv", "--save")]:
        assert f"{option} {name}" in rps(write(name, ""), status=2)


def test_rules_names_the_pairs_that_may_have_been_forgotten():
    assert "No rule decides Spear against Sand, so" in rps("rules",
                                                           "draws.txt")
    assert "No rule" not in rps("rules", "well.txt")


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
