"""why, --explain and --sealed."""

import hashlib
import io
import re
import sys

import pytest

from rps import CyclePlayer, Game, HumanPlayer, RockPlayer
from rps.catalogue import GAMES
from rps.cli.play import TypedGame
from rps.console.wrappers import ExplainingPlayer, SealedPlayer
from tests.helpers import Scripted, finish, rps, terminal, write

SEATS = [("--opponent", "cycle"), ("--player", "cycle", "--opponent", "human")]


class Blabbing(CyclePlayer):
    """Explains its latest move(), played or not."""

    def move(self):
        self.latest = super().move()
        return self.latest

    def explain(self):
        return f"I chose {self.latest}."


@pytest.fixture
def typed(monkeypatch):
    return lambda text: monkeypatch.setattr("sys.stdin", io.StringIO(text))


@pytest.mark.parametrize("sealed", [False, True])
@pytest.mark.parametrize("seat", [1, 2])
def test_why_never_gives_away_the_next_move(seat, sealed, typed, capsys):
    typed("why\nr\nwhy\nquit\nwhy\nr\nwhy\nquit\n")
    players = [Blabbing(), HumanPlayer()]
    game = TypedGame(*(players if seat == 1 else reversed(players)))
    if sealed:
        game.sealed = SealedPlayer(players[0], "Blabbing")
        setattr(game, f"p{seat}", game.sealed)
    game.play_game()
    game.play_game()  # after a round that was abandoned
    output = capsys.readouterr().out
    assert "Blabbing has not played a round" in output
    assert re.findall(r"I chose (\w+)", output) == ["rock", "rock", "paper"]


@pytest.mark.parametrize(("explain", "shown"), [
    (None, "gives no reason"), ("text", "gives no reason"),
    (lambda: None, "gives no reason"), (lambda: " \n", "gives no reason"),
    (lambda: 1 / 0, "explain() failed: ZeroDivisionError"),
    (lambda: sys.exit("usage"), "explain() failed: SystemExit"),
    (lambda: "a\x1b[2J\nb", "Scripted: a\\x1b[2J\n  b\n")])
def test_any_explain_is_safe(explain, shown, typed, capsys):
    typed("r\nwhy\nr\n")
    game = Game(HumanPlayer(), Scripted("rock"))
    game.p2.explain = explain
    game.play_game()
    assert shown in capsys.readouterr().out and len(game.rounds) == 2


def test_a_new_move_does_not_inherit_a_built_ins_reason(typed, capsys):
    class Paper(RockPlayer):
        def move(self):
            return "paper"

    typed("r\nwhy\nhabits\n")
    Game(HumanPlayer(), Paper()).play_game()
    output = capsys.readouterr().out
    assert "Paper gives no reason" in output and "Too few rounds" in output


def test_a_bot_with_no_reason_says_so_once(capsys):
    Game(ExplainingPlayer(Scripted("rock"), "Bot"), RockPlayer()).play_game(3)
    assert capsys.readouterr().out.count("gives no reason") == 1


@pytest.mark.slow
@pytest.mark.parametrize(("game", "name"), [
    (game, name) for game in ("rps", "spock")
    for name in GAMES[game].computer_players])
def test_every_built_in_explains_each_round(game, name):
    output = rps(game, "--opponent", name, "--explain", "--rounds", 2,
                 typed="r\nwhy\nr\n")
    assert output.count(f"\n  {name}: ") == 3


def test_resumed_rounds_are_not_explained():
    write("game.csv", "player_move,opponent_move\nr,s\n")
    output = rps("--save", "game.csv", "--explain", typed="why\n")
    assert "has not played a round" in output and "random: " not in output


@pytest.mark.slow
@pytest.mark.parametrize("seats", SEATS)
def test_a_move_is_sealed_before_the_person_chooses(seats):
    game, nonces = terminal(*seats, "--sealed", "--rounds", 2), set()
    for move in ("rock", "paper"):
        game.expect(r"Sealed: (\w{64})\r\n.*move> ")
        seal = game.match[1]
        game.sendline("summary")
        game.expect("move> ")
        assert "Sealed" not in game.before
        game.sendline("r")
        game.expect(rf"(?s)Round .*Opened: ({move} \w{{32}})\r")
        assert hashlib.sha256(game.match[1].encode()).hexdigest() == seal
        nonces.add(game.match[1].split()[1])
    assert "Sealed" not in finish(game) and len(nonces) == 2


def test_sealing_and_explaining_change_no_move():
    def rounds(*flags):
        return re.findall("Round.*", rps("--opponent", "markov", "--seed", 5,
                                         *flags, typed="r\np\nwhy\ns\n" * 5))

    assert rounds("--sealed", "--explain") == rounds()


def test_a_bot_is_not_asked_until_the_person_asks(typed):
    typed("r\nr\nwhy\nwhy\nr\nr\n")
    game, asked = Game(HumanPlayer(), Scripted("rock")), []
    game.p2.explain = lambda: asked.append(len(game.rounds))
    game.play_game()
    assert asked == [2]


@pytest.mark.slow
@pytest.mark.parametrize("dice", ["random", "self.rng"])
def test_an_explain_that_draws_lots_changes_no_move(dice):
    def moves(*flags, typed):
        return re.findall("Round.*", rps("--opponent", "lots.py", "--seed", 5,
                                         *flags, typed=typed * 12))

    write("lots.py", f"""import random
from rps import MOVES, Player
class Lots(Player):
    def move(self): return {dice}.choice(MOVES)
    def explain(self): return {dice}.random()
""")
    unasked = moves(typed="r\n")
    assert len(unasked) == 12
    assert moves("--explain", typed="r\n") == unasked
    assert moves(typed="r\nwhy\n") == unasked


@pytest.mark.parametrize("flags", [(), ("--sealed",)])
def test_why_repeats_what_explain_showed(flags):
    write("counts.py", """class Counts:
    asked = 0
    def move(self): return "rock"
    def explain(self):
        self.asked += 1
        return f"Answer {self.asked}"
""")
    output = rps("--opponent", "counts.py", "--explain", *flags,
                 typed="r\nwhy\n" * 2)
    assert re.findall(r"Answer (\d)", output) == ["1", "1", "2", "2"]
