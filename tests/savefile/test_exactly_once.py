"""Whatever the edits, second games and kills, each round is saved once."""

import csv
import os
import shutil
import stat
import subprocess
import sys
from collections import Counter
from itertools import count
from pathlib import Path
from random import Random
from unicodedata import normalize

import pytest

from rps import MOVES
from rps.rules import CLASSIC
from rps.savefile import old_side_files, saved_game, side_files
from rps.savefile.saved_game import SavedGame
from tests.helpers import (
    ROOT,
    copy_folder,
    needs,
    rps,
    start,
    windows_lacks,
    write,
)

HEADER = "player_move,opponent_move,opponent,note\n"
WIN = CLASSIC.judge("paper", "rock")


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda file: None)


def opened(said=None, name="game.csv"):
    game = SavedGame(name, CLASSIC)
    game.open(print if said is None else said.append)
    return game


def saved():
    """Count the CSV's rounds. Each has an opponent of its own, to tell it."""
    with open("game.csv") as file:
        return Counter(row["opponent"] for row in csv.DictReader(file))


def readable():
    return Counter(SavedGame("game.csv", CLASSIC).read().opponents)


def sides():
    return sorted(side_files.side_folder().glob("*.rounds"))


def start_afresh(text):
    for folder in (Path(), side_files.side_folder()):
        for file in folder.glob("*"):
            file.unlink()
    write("game.csv", text)


def killed_after(lines, work):
    """Kill a process after this many lines of `work`. Say if it lasted."""
    def trace(frame, event, _):
        if frame.f_code.co_filename not in (saved_game.__file__,
                                            side_files.__file__,
                                            old_side_files.__file__):
            return None
        if event == "line" and next(done) == lines:
            os._exit(1)
        return trace

    done = count()
    if not (child := os.fork()):
        try:
            work(lambda: sys.settrace(trace))
            os._exit(0)
        finally:
            os._exit(2)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 1)
    return status == 0


def play_and_close(*names):
    def work(start_counting):
        game = opened()
        for name in names:
            game.add(WIN, name)
        start_counting()
        game.close()
    return work


def start_up(start_counting):
    start_counting()
    opened()


def edit(dice, names):
    """Save over the file as a spreadsheet would. Return what that changed."""
    before = saved()
    rows = Path("game.csv").read_text().splitlines(keepends=True)[1:]
    rows = [row for row in rows if dice.random() < 0.9]
    rows.append(f"{dice.choice(MOVES)},rock,{next(names)},typed")
    rows[-1] += "\n"
    if dice.random() < 0.5:
        rows.sort()
    text = (HEADER + "".join(rows))[:dice.choice([-1, None])]
    write(dice.choice(["game.csv", "new"]), text).replace("game.csv")
    change = saved()
    change.subtract(before)
    return change


@pytest.mark.slow
@windows_lacks("fork")
@pytest.mark.parametrize("then", ["an edit", "git clean", "a copy"])
def test_a_kill_at_any_line_of_closing(then):
    for lines in count():
        start_afresh(HEADER + "rock,rock,old,\n")
        lasted = killed_after(lines, play_and_close("a", "b"))
        expected = Counter(["old", "a", "b"])
        assert readable() == expected
        if then == "an edit":
            expected.update(edit(Random(lines), iter(["typed"])))
        elif then == "git clean":
            for name in set(os.listdir()) - {"game.csv"}:
                os.remove(name)
        else:
            copy_newer(".", "../copy")
            opened().close()
            copy_newer("../copy", ".")
            shutil.rmtree("../copy")
        opened().close()
        assert saved() == +expected and not sides()
        if lasted:
            break
    assert lines > 50


def test_a_draft_that_a_copy_brings_back_does_not_undo_an_addition():
    before = write("game.csv", HEADER).read_bytes()
    side_files.make_side_folder()
    side = side_files.new_side_file(Path("game.csv").resolve())
    waiting(side.path, "a")
    after = write("game.csv", HEADER + "paper,rock,a,\n").read_bytes()
    side.mark_as_adding(before, after)  # and then rps was killed
    write(side.draft, after)
    opened().close()
    assert saved() == {"a": 1} and os.listdir() == ["game.csv"]


def replace_with_a_copy(file):
    os.replace(shutil.copy(file, "copy"), file)


def copy_newer(source, target):
    """Copy one way, as `cp -au` does: nothing is ever deleted."""
    os.makedirs(target, exist_ok=True)
    for file in Path(source).iterdir():
        copy = Path(target, file.name)
        if not copy.exists() or (copy.stat().st_mtime_ns
                                 < file.stat().st_mtime_ns):
            copy.write_bytes(file.read_bytes())
            os.utime(copy, ns=(0, file.stat().st_mtime_ns))


def play_elsewhere(name):
    """Sync to another computer, play there, and sync back."""
    shutil.copytree(".", "../far")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir("../far")
        patch.setenv("HOME", os.path.abspath("../far home"))
        killed_after(-1, play_and_close(name))
    for file in Path("../far").iterdir():
        file.replace(file.name)
    os.rmdir("../far")


@pytest.mark.slow
@windows_lacks("fork")
@pytest.mark.parametrize("seed", range(30))
def test_any_mix_of_edits_games_copies_and_kills(seed):
    dice, names = Random(seed), map(str, count())
    write("game.csv", HEADER)
    games, expected = [], Counter()
    for step in dice.choices(["open", "play", "play", "close", "edit", "kill",
                              "kill at the start", "replace", "sync", "old",
                              "copy out", "copy back"], k=40):
        if step == "open":
            games.append(opened())
        elif step == "play" and games:
            dice.choice(games).add(WIN, name := next(names))
            expected[name] += 1
        elif step == "close" and games:
            assert games.pop(dice.randrange(len(games))).close()
        elif step == "edit":
            expected.update(edit(dice, names))
        elif step == "kill":
            killed_after(dice.randrange(600),
                         play_and_close(name := next(names)))
            expected[name] += 1
        elif step == "kill at the start":
            killed_after(dice.randrange(600), start_up)
        elif step == "replace":
            replace_with_a_copy(dice.choice(sorted(os.listdir())))
        elif step == "sync" and not list(Path().glob("*.rounds")):
            play_elsewhere(name := next(names))
            expected[name] += 1
        elif step == "old":
            waiting(f"game.csv.{(name := next(names))}-1@laptop.rounds", name)
            expected[name] += 1
        elif step == "copy out":
            copy_newer(".", f"../copy {dice.randrange(2)}")
        elif step == "copy back" and os.path.exists(
                copy := f"../copy {dice.randrange(2)}"):
            copy_newer(copy, ".")
        assert readable() == +expected
    for game in games:
        game.close()
    opened().close()
    assert saved() == +expected and not sides()


@pytest.mark.slow
@needs("cp")
@pytest.mark.parametrize("is_killed", [False, True])
def test_a_folder_that_is_copied_out_and_back_gains_no_round(is_killed):
    os.mkdir("A")
    with start("--save", "A/me.csv") as game:
        game.stdin.write("r\n" * 10)
        game.stdin.flush()
        while "Round 10" not in game.stdout.readline():
            assert game.poll() is None
        assert "includes 10 rounds waiting" in rps("stats", "A/me.csv")
        subprocess.run(["cp", "-au", "A/.", "B/"], check=True)
        if is_killed:
            game.kill()
        game.communicate()
    for _ in range(2):
        subprocess.run(["cp", "-au", "B/.", "A/"], check=True)
        assert "after 10 rounds" in rps("--save", "A/me.csv")
    assert len(Path("A/me.csv").read_text().split()) == 11
    assert os.listdir("A") == os.listdir("B") == ["me.csv"]


def waiting(name, opponent):
    """Write a side file, as release 2.0 or 3.0 did."""
    return write(name, saved_game.SIDE_HEADER
                 + f"paper,rock,win,{opponent},\n".encode())


@pytest.mark.parametrize(("endings", "is_added"), [
    ("rounds", True), ("adding draft original", True), ("adding", False),
    ("rounds moved", False), ("rounds sync-conflict-1.rounds", True)])
def test_an_old_side_file_is_added_once_though_it_returns(endings, is_added):
    write("game.csv", HEADER)
    for _ in range(2):
        for ending in endings.split():
            waiting(f"game.csv.1-4@gone.{ending}", "a")
        assert readable() == Counter(["a"] if is_added else [])
        opened().close()
        assert saved() == readable() and os.listdir() == ["game.csv"]


def test_an_old_side_file_that_returns_longer_gives_only_its_new_rounds():
    write("game.csv", HEADER)
    side = waiting("game.csv.1-4.rounds", "a")
    longer = side.read_bytes() + b"paper,rock,win,b,\npaper,ro"
    opened().close()
    for _ in range(2):
        write(side, longer)
        assert readable() == {"a": 1, "b": 1}
        opened(said := []).close()
        assert saved() == {"a": 1, "b": 1} and "not added again" in said[0]


def test_an_old_side_file_past_the_limit_is_refused(monkeypatch):
    write("game.csv", HEADER)
    waiting("game.csv.1-4.rounds", "a")
    monkeypatch.setattr(saved_game, "MAX_FILE_BYTES", len(HEADER))
    with pytest.raises(ValueError, match="rounds does not fit the limit"):
        readable()


def test_an_old_side_file_is_added_once_to_each_copy_of_its_csv(monkeypatch):
    copy_folder(ROOT / "tests/fixtures/side-file-2", "A")
    for copy in "BC":
        copy_folder("A", copy)
    opened(name="A/game.csv").close()
    shutil.copy("A/game.csv", "C")
    for folder in "ABC":
        opened(name=f"{folder}/game.csv").close()
        assert len(Path(folder, "game.csv").read_text().split()) == 4


@pytest.mark.slow
@windows_lacks("fork")
def test_a_kill_at_any_line_of_taking_in_an_old_side_file():
    for lines in count():
        start_afresh(HEADER)
        waiting("game.csv.1-1.rounds", "a")
        lasted = killed_after(lines, start_up)
        assert readable() == {"a": 1}
        opened().close()
        assert saved() == {"a": 1}
        if lasted:
            break
    assert lines > 50


def test_side_files_keep_their_order_whatever_the_clock_or_the_listing():
    write("é.csv", HEADER)
    mark = write("~$é.csv", "")
    waiting(normalize("NFD", f"é.csv.{'3' * 20}-1.rounds"), "first")
    game = opened(said := [], "é.csv")
    game.add(WIN, "second")
    assert not game.close() and f"delete {mark}" in said[-1]
    mark.unlink()
    opened(name="é.csv").close()
    assert SavedGame("é.csv", CLASSIC).read().opponents == ["first", "second"]
    assert os.listdir() == ["é.csv"]


@pytest.mark.parametrize("trouble", ["spoilt", "read-only", "full"])
def test_rounds_wait_until_the_file_can_take_them(trouble, monkeypatch):
    text, said = HEADER + "rock,rock,old,\n" * 9, []
    path = write("game.csv", text)
    game = opened(said)
    game.add(WIN, "new")
    with monkeypatch.context() as patch:
        if trouble == "spoilt":
            write(path, text + "oops\n")
        elif trouble == "read-only":
            path.chmod(0o444)
        else:
            patch.setattr(saved_game, "MAX_FILE_BYTES", len(text))
        before = path.read_bytes()
        assert not game.close() and path.read_bytes() == before
    [line], [side] = said[:1], sides()
    assert f"wait in {side}" in line and os.listdir() == ["game.csv"]
    path.chmod(0o644)
    write(path, text)
    opened().close()
    assert saved() == {"old": 9, "new": 1}


@windows_lacks("links for every user")
def test_it_stays_the_same_file():
    real = write("far/real.csv", HEADER)
    real.chmod(0o640)
    os.symlink(real, "link.csv")
    os.link(real, "game.csv")
    game = opened(name="link.csv")
    game.add(WIN, "new")
    assert stat.S_IMODE(side_files.side_folder().stat().st_mode) == 0o700
    game.close()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert Path("link.csv").is_symlink() and real.samefile("game.csv")
    assert saved() == {"new": 1} and os.listdir("far") == ["real.csv"]


@windows_lacks("way to remove an open file")
def test_a_data_folder_that_is_cleared_mid_game_is_written_again():
    write("game.csv", HEADER)
    game = opened()
    game.add(WIN, "a")
    shutil.rmtree(side_files.side_folder())
    game.add(WIN, "b")
    assert readable() == {"a": 1, "b": 1}
    assert game.close() and saved() == {"a": 1, "b": 1}


@pytest.mark.parametrize("is_back_in_time", [False, True])
def test_a_drive_that_is_away_loses_nothing(is_back_in_time):
    game = opened(said := [], write("drive/game.csv", HEADER))
    game.add(WIN, "a")
    os.rename("drive", "away")
    game.add(WIN, "b")
    if not is_back_in_time:
        assert not game.close() and not os.path.exists("drive")
        assert f"The rounds wait in {sides()[0].resolve()}" in said[-1]
        game = SavedGame("drive/game.csv", CLASSIC)
    os.rename("away", "drive")
    if not is_back_in_time:
        game.open(said.append)
    assert game.close() and os.listdir("drive") == ["game.csv"]
    assert SavedGame("drive/game.csv", CLASSIC).read().opponents == [*"ab"]
    assert len(said) == (0 if is_back_in_time else 2) and not sides()


def test_rounds_are_mentioned_if_their_folder_was_moved_after_a_crash():
    write("A/me.csv", HEADER)
    with start("--save", "A/me.csv") as game:
        game.stdin.write("r\n")
        game.stdin.flush()
        while "Round 1" not in game.stdout.readline():
            assert game.poll() is None
        game.kill()
    assert "has gone" not in rps("--save", "other.csv")
    os.rename("A", "B")
    said = rps("--save", "B/me.csv")
    assert f"{Path('A/me.csv').resolve()} has gone" in said
    assert str(sides()[0].resolve()) in said
    os.rename("B", "A")
    assert "after 1 round" in rps("--save", "A/me.csv")
    assert not os.listdir(side_files.side_folder())


@pytest.mark.parametrize(("when", "other", "told"), [
    ("during", HEADER + "rock,rock,x,\n", "changed or replaced during"),
    ("after", HEADER, "is now added to the file of that name"),
    ("after", None, "is now added to a new file of that name")])
def test_rounds_reach_another_file_of_that_name_only_with_a_word(when, other,
                                                                 told):
    game = opened(said := [], write("game.csv", HEADER))
    game.add(WIN, "a")
    os.rename("game.csv", "first.csv")
    if when == "after":
        game.close()
    if other:
        write("game.csv", other)
    (game if when == "during" else opened(said)).close()
    assert told in said[-1] and readable().total() == (
        2 if when == "during" else 1)


def test_a_data_folder_that_cannot_be_written_is_named_before_play():
    top = side_files.side_folder().parent
    write(top, "a file")
    for command in ("play", "host --listen 127.0.0.1 --port 0"):
        said = rps(*command.split(), "--save", "me.csv", typed="r\n", status=1)
        assert f"cannot write {top}" in said and "Round" not in said


def test_without_save_the_typed_game_writes_nothing():
    rps(typed="r\nhabits\n")
    assert not os.listdir() and not os.listdir(Path.home())


def test_a_round_keeps_the_date_on_which_it_was_played():
    write("game.csv", "player_move,opponent_move,date\n")
    write("game.csv.1-1.rounds", saved_game.SIDE_HEADER
          + b"paper,rock,win,rock,2020-02-02\nrock,s")
    write("game.csv.old.csv.1-1.rounds", "of another file\n")
    opened().close()
    assert Path("game.csv").read_text().endswith("\npaper,rock,2020-02-02\n")
