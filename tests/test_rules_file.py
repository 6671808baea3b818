"""Rules files are read as they were meant, or else refused."""

from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps import load_rulebook, spock
from rps.cli import rules
from rps.rules_file.reader import read_rules
from rps.rules_file.stored import file_text
from tests.games import PHRASES, UNBEATEN, WELL, random_game
from tests.helpers import write

CLASSIC = "rock crushes scissors\nscissors cut paper\npaper covers rock\n"
FOUR = "moves: rock, paper, scissors, well\n" + CLASSIC + "paper covers well\n"
NAMES = ["ant", "Spock", "épée", "c++", "7", "石头", "🧙\u200d♂\ufe0f", "moves"]
PHRASE_NAMES = ["magic wand", "wand", "old oak tree", "the end"]
VERBS = ["beats", "cuts up", "is too fast for", "draws", "schlägt", ">", "->",
         "wins vs", "flies by"]


def pairs_of(text):
    return set(read_rules(text).wins)


def a_game(rng, names):
    """Return some pairs, in which every move both wins and loses."""
    moves = rng.sample(names, rng.randint(3, len(names)))
    wins = set(zip(moves, moves[1:] + moves[:1]))
    for pair in combinations(moves, 2):
        if rng.random() < 0.7 and not {pair, pair[::-1]} & wins:
            wins.add(tuple(rng.sample(pair, 2)))
    return moves, wins


def a_rule(rng, winner, losers, is_declared):
    """Write a line in one of the accepted styles."""
    def spelt(move):
        if not is_declared:
            return move
        return rng.choice(["", "the "]) + rng.choice(
            [move, move.upper(), move.replace(" ", "-")])

    verb = rng.choice(VERBS)
    line = spelt(winner) + (">" if verb == ">" else f" {verb} ")
    for place, loser in enumerate(losers):
        if place:
            line += rng.choice([", ", ",", " and ", " & ", ", and "])
            line += rng.choice(["", f"{rng.choice(VERBS)} "])
        line += spelt(loser)
    if is_declared:
        line = (rng.choice(["", "(of course) ", "And as always, "]) + line
                + rng.choice(["", " easily", " today"]))
    return (rng.choice(["", "- ", "1. ", "\t"]) + line
            + rng.choice(["", ".", "!", "  # a note, or two"]))


@given(st.integers(), st.booleans())
def test_a_game_reads_back_from_every_style(seed, is_declared):
    rng = Random(seed)
    moves, wins = a_game(rng, NAMES + PHRASE_NAMES if is_declared else NAMES)
    lines = []
    for winner in moves:
        losers = sorted(loser for each, loser in wins if each == winner)
        while losers:
            count = rng.randint(1, len(losers))
            lines.append(a_rule(rng, winner, losers[:count], is_declared))
            del losers[:count]
    rng.shuffle(lines)
    if is_declared:
        lines.insert(0, f"Moves: {', '.join(moves)}")
    stored = {move: move.replace(" ", "-") for move in moves}
    rulebook = read_rules(rng.choice(["\n", "\r\n", "\n\n"]).join(lines))
    assert set(rulebook.wins) == {(stored[one], stored[two])
                                  for one, two in wins}
    assert not is_declared or rulebook.moves == tuple(stored.values())


@pytest.mark.parametrize("text", [
    WELL, UNBEATEN, PHRASES, file_text(spock.RULEBOOK),
    *(file_text(random_game(size, size, draws=0.5)) for size in (2, 6, 40))],
    ids=len)
def test_the_table_that_rules_prints_is_a_rules_file(text, capsys):
    rules.run([str(write("a.txt", text))])
    table = [line for line in capsys.readouterr().out.split("\n\n")[0].split(
        "\n") if line.startswith("  ")]
    assert pairs_of("\n".join(table)) == pairs_of(text)


@pytest.mark.parametrize("saved", [
    WELL.replace("\n", "\r\n").encode("utf-16"), WELL.encode("utf-8-sig"),
    WELL.replace(" ", "\t\xa0").replace("\n", " # note\r\r").encode(),
    "".join(f"- {line.capitalize()}.\n"
            for line in WELL.splitlines()).encode().replace(b"Well", b"well")])
def test_a_file_reads_as_people_save_it(saved):
    assert load_rulebook(write("a.txt", saved)).wins == read_rules(WELL).wins


@pytest.mark.parametrize(("text", "moves", "rule"), [
    (("The knight slays the dragon\nThe dragon eats the wizard\n"
     "The wizard curses the knight"), "knight, dragon, wizard",
     "knight slays the dragon"),
    (("scissors cut paper\npaper covers rock\n"
     "(and as it always has) rock crushes scissors"), "scissors, paper, rock",
     "rock crushes scissors"),
    ("water puts fire out\nfire burns grass down\ngrass soaks water up",
     "water, fire, grass", "water puts out fire"),
    (CLASSIC + "magic wand melts rock\npaper wraps magic wand",
     "rock, scissors, paper, magic wand", "paper wraps magic-wand"),
    (CLASSIC + "dynamite blasts rock", "rock, scissors, paper, dynamite",
     "dynamite blasts rock")])
def test_odd_words_are_refused_until_the_moves_are_declared(text, moves, rule):
    with pytest.raises(ValueError, match="must both win and lose") as refusal:
        read_rules(text)
    assert str(refusal.value).endswith(f"\n  moves: {moves}")
    winner, *verb, loser = rule.split()
    rulebook = read_rules(f"moves: {moves}\n{text}")
    assert rulebook.wins[winner, loser] == " ".join(verb)


@pytest.mark.parametrize("declaration", ["", "moves: cup, water, tree, sun\n"])
@pytest.mark.parametrize("line", [
    "cup holds water for tree", "cup pours water all over tree",
    "cup bumps and bruises tree"])
def test_a_verb_may_have_another_move_or_an_and_in_it(line, declaration):
    assert pairs_of(f"{declaration}{line}\ntree blocks sun\nsun dries water\n"
                    "water fills cup") == {
        ("cup", "tree"), ("tree", "sun"), ("sun", "water"), ("water", "cup")}


def test_a_remark_may_follow_a_rule_if_it_can_hide_no_loser():
    line = "well swallows rock, as it always has\n"
    assert ("well", "rock") in pairs_of(f"{FOUR}{line}well swallows scissors")
    with pytest.raises(ValueError, match="line 6: .* has no move in 'as it"):
        read_rules(FOUR + line)


@pytest.mark.parametrize("is_declared", [False, True])
@pytest.mark.parametrize(("line", "words"), [
    *((f"rock {verb} well", "Put the winner first") for verb in (
        "<", "<-", "=", "is beaten by", "beaten by", "gets sunk by the",
        "is weak to", "is weak against", "loses to", "always loses to", "ties",
        "ties with", "draws with", "vs", "does not beat", "can't beat",
        "loses out to", "loses-to", "is beaten by the big", "is worse than",
        "is covered by a sheet of", "weakness:", "\u2190", "is the same as",
        "beats everything except", "beats all but")),
    ("well beats rock and loses badly to paper", "Put the winner first"),
    ("well swallows rock, loses to paper", "Put the winner first"),
    *((f"well swallows rock {points}", "every win is worth one")
      for points in ("2", "(2 points)", "+1", "for five points")),
    *((f"well{joiner} scissors beat rock", "two winners")
      for joiner in (",", " and", " &", " or")),
    *((f"well swallows rock{joiner} well swallows scissors", "not one rule")
      for joiner in (",", ";", ".", " and", " but", ", while")),
    ("well > rock > scissors", "not one rule"),
    *((f"well swallows rock{joiner} scissors", "whether well beats rock")
      for joiner in ("", " or", " und", " /", " beats")),
    ("well swallows rcok and scissors", "Is rcok meant to be rock"),
    ("well swallows ant, rock", "has no move in 'swallows ant'"),
    ("well rock", "a verb and the loser"), ("well x well", "beat itself"),
    ("well x paper", "line 5 says the opposite"),
    ("well x \x1b[2J", "control character"), ("well x \ufffd", "UTF-8"),
    (f"well {'x' * 101} rock", "too long")])
def test_what_could_be_read_in_two_ways_is_refused(line, words, is_declared):
    text = f"{FOUR}{line}\nwell swallows scissors"
    with pytest.raises(ValueError, match=f"^line 6: .*{words}"):
        read_rules(text if is_declared else f"#{text}")


@pytest.mark.parametrize(("text", "words"), [
    ("# a x b", "no rule"), ("My game\n" + CLASSIC, "line 1: .* with #"),
    ("My own game\n" + CLASSIC, "(?s)line 1: .*My never loses.* with #"),
    ("Rock Paper Scissors\n" + CLASSIC, "line 1: .* with #"),
    (CLASSIC.replace("scissors cut", "scisors cut"),
     r"scisors never loses \(line 2\). Is it meant to be scissors"),
    ("moves: rock, paper, scissors, well\n" + CLASSIC, "no rule has well"),
    (FOUR + "wel swallows rock", "line 6: .* Is wel meant to be well"),
    (FOUR + "wel and scissors beat rock", "two winners"),
    (FOUR + "well beats rock scisors", "Is scisors meant to be scissors"),
    (FOUR + "When well meets rock, rock wins", "Put the winner first"),
    (FOUR + "2 points: well beats rock", "every win is worth one"),
    (CLASSIC + "moves: rock, paper", "line 4: .* before the rules"),
    ("moves: rock paper scissors\n" + CLASSIC, "with commas"),
    ("a x " + "b" * 41, "too long"),
    ("".join(f"m{n} x m{n + 1}\n" for n in range(101)), "line 101: a game")])
def test_a_wrong_file_is_refused_with_its_line(text, words):
    with pytest.raises(ValueError, match=words):
        load_rulebook(write("a.txt", text))
