"""A spreadsheet saves over the file in the middle of a game."""

import os
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from rps import MOVES, Game, HumanPlayer, RandomPlayer, RockPlayer
from rps.rules import CLASSIC
from rps.savefile import SaveFile, read_saved_game, reading
from rps.savefile.keeper import Keeper
from rps.savefile.table import read_table
from tests.helpers import Scripted, write

HEADER = "player_move,opponent_move,result\n"
TYPED = "scissors,scissors,draw\n"  # which no game against rock can have
EDITS = {
    "none": lambda rows: rows,
    "first changed": lambda rows: [TYPED, *rows[1:]],
    "middle changed": lambda rows: [*rows[:2], TYPED, *rows[3:]],
    "deleted": lambda rows: [rows[0], *rows[2:]],
    "added at the top": lambda rows: [TYPED, *rows],
    "added at the end": lambda rows: [*rows, TYPED, TYPED],
    "sorted": sorted,
    "many added at the top": lambda rows: [TYPED] * 24 + rows,
    "many added at the end": lambda rows: rows + [TYPED] * 24,
    "added and sorted": lambda rows: sorted([*rows, TYPED, TYPED]),
}


class Session:
    """A game that is being saved, and all that it has said."""

    def __init__(self, player, opponent=None):
        self.said = []
        self.game = Game(player, opponent or RockPlayer(), seed=1,
                         output=self.said.append)
        self.file = SaveFile("game.csv", self.game, 1)

    def play(self, rounds):
        for _ in range(rounds):
            self.game.play_round()

    def close(self):
        self.file.close()
        return "\n".join(self.said)


def rows():
    return Path("game.csv").read_text().splitlines(keepends=True)[1:]


def save_over(new_rows, in_place=True):
    path = write("game.csv" if in_place else "new", HEADER + "".join(new_rows))
    os.utime(path, (1, 1))  # a person is never within one tick of the clock
    path.replace("game.csv")


@pytest.mark.parametrize("in_place", [True, False])
@pytest.mark.parametrize("opened", [5, 9, 200])
@pytest.mark.parametrize("edit", EDITS)
def test_both_the_edit_and_the_later_rounds_are_kept(edit, opened, in_place):
    session = Session(Scripted(*Random(2).choices(MOVES, k=300)))
    session.play(opened + 4)
    before = rows()
    edited = EDITS[edit](before[:opened])
    save_over(edited, in_place)
    session.play(1)
    assert "without its last 4 rounds" in session.close()
    assert rows()[:-1] == edited + before[opened:]


def test_a_typed_row_like_a_later_round_does_not_hide_those_before_it():
    session = Session(Scripted(*["rock"] * 22, "paper"))
    session.play(23)
    before = rows()
    edited = [*before[:20], TYPED, TYPED, before[22]]
    save_over(edited)
    session.close()
    assert rows() == edited + before[20:]


def test_an_edit_among_identical_rows_and_no_round_after_it():
    session = Session(Scripted("paper"))
    session.play(9)
    for _ in range(2):  # the spreadsheet stays open, and saves again
        save_over([TYPED, *rows()[1:5]])
        session.play(1)
    save_over(rows()[:5])
    assert "No longer in the file: 1 round of paper against rock" in (
        session.close())
    assert rows() == [TYPED] + ["paper,rock,win\n"] * 10


def test_an_overwrite_of_the_same_size_is_noticed():
    session = Session(Scripted("rock"))
    session.play(3)
    save_over(["r,s,win,a note\n", *rows()[1:]])
    assert "No longer in the file: 1 round of rock against rock" in (
        session.close())


@pytest.mark.parametrize("seed", range(60))
def test_after_any_edit_a_round_is_in_the_file_or_is_named(seed):
    dice = Random(seed)
    session = Session(RandomPlayer(), RandomPlayer())
    session.play(dice.randrange(2, 70))
    copy = rows()[:dice.randrange(1, len(rows()) + 1)]
    for edit in dice.choices(list(EDITS.values()), k=3):
        copy = edit(copy)
    save_over(copy)
    session.play(2)
    said = session.close()
    assert rows()[:len(copy)] == copy
    kept = read_saved_game("game.csv", CLASSIC).rounds
    for one, two, _ in Counter(session.game.rounds) - Counter(kept):
        assert f" of {one} against {two}" in said


@pytest.mark.parametrize("trouble", ["full", "spoilt"])
def test_a_file_that_cannot_grow_is_not_read_on_every_move(trouble,
                                                           monkeypatch):
    session, reads = Session(HumanPlayer()), []
    monkeypatch.setattr(session.game.p1, "move", lambda: "rock")
    monkeypatch.setattr(reading, "read_table", lambda *arguments: (
        reads.append(1) or read_table(*arguments)))
    if trouble == "full":
        monkeypatch.setattr(reading, "LARGEST_FILE", len(HEADER))
    else:
        save_over(["oops\n"])
    session.play(5)
    assert "Not saved: the last 5 rounds" in session.close()
    assert len(reads) == (trouble == "spoilt")


def test_a_spoilt_older_copy_may_lack_more_than_the_rounds_after_it():
    session = Session(Scripted("paper"))
    session.play(5)
    save_over([*rows()[:3], "oops\n"])
    session.play(1)
    assert "Not saved: at least the last 1 round." in session.close()


def test_ctrl_c_just_after_a_write_does_not_save_the_round_twice():
    def interrupted(file, entry):
        monkeypatch.undo()
        file.append(entry)
        raise KeyboardInterrupt

    session = Session(Scripted("paper"))
    monkeypatch = pytest.MonkeyPatch()
    monkeypatch.setattr("rps.support.files.AppendOnlyFile.append", interrupted)
    with pytest.raises(KeyboardInterrupt):
        session.play(1)
    assert "Not saved" not in session.close()
    assert rows() == ["paper,rock,win\n"]


def test_a_new_file_can_have_an_opponent_and_a_date():
    keeper = Keeper("game.csv", CLASSIC, print, ("opponent", "date"))
    keeper.add([CLASSIC.judge("paper", "rock")], "RockPlayer")
    keeper.close()
    assert rows()[0].startswith("paper,rock,win,RockPlayer,20")
    assert read_saved_game("game.csv", CLASSIC).opponents == ["RockPlayer"]
