import io

from rps import Game, HumanPlayer
from tests.helpers import in_a_shell, needs


@needs("bash")
def test_a_move_stays_hidden_after_ctrl_z_and_fg():
    shell = in_a_shell("--opponent", "human")
    shell.expect("Player 1, your move .hidden.> ")
    shell.sendcontrol("z")
    shell.expect("Stopped")
    shell.sendline("fg")
    shell.expect("Player 1, your move .hidden.> ")
    shell.sendline("scissors")
    shell.expect("Player 2")
    assert "scissors" not in shell.before
    shell.close(force=True)


def test_a_notebook_asks_in_its_masked_box(monkeypatch):
    answers = iter(["rock", "paper"])
    monkeypatch.setattr("getpass.getpass", lambda prompt: next(answers))
    monkeypatch.setattr("sys.stdin", io.StringIO())  # as no terminal
    assert Game(HumanPlayer(), HumanPlayer()).play_round().winner == 2
