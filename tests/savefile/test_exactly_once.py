"""Whatever the edits, second games and kills, each round is saved once."""

import csv
import os
import shutil
import socket
import stat
import sys
from collections import Counter
from itertools import count
from pathlib import Path
from random import Random
from unicodedata import normalize

import pytest

from rps import MOVES
from rps.rules import CLASSIC
from rps.savefile import saved_game, side_files
from rps.savefile.saved_game import SavedGame
from tests.helpers import rps, start, windows_lacks, write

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


def killed_after(lines, work):
    """Kill a process after this many lines of `work`. Say if it lasted."""
    def trace(frame, event, _):
        if frame.f_code.co_filename not in (saved_game.__file__,
                                            side_files.__file__):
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
def test_a_kill_at_any_line_of_closing_and_then_an_edit():
    for lines in count():
        write("game.csv", HEADER + "rock,rock,old,\n")
        lasted = killed_after(lines, play_and_close("a", "b"))
        expected = Counter(["old", "a", "b"])
        assert readable() == expected
        expected.update(edit(Random(lines), iter(["typed"])))
        opened().close()
        assert saved() == +expected and os.listdir() == ["game.csv"]
        if lasted:
            break
    assert lines > 50


def replace_with_a_copy(file):
    os.replace(shutil.copy(file, "copy"), file)


def play_elsewhere(name, has_crashed):
    """Sync to a computer that sees no lock, play there, and sync back."""
    shutil.copytree(".", "../far")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir("../far")
        patch.setattr(socket, "gethostname", lambda: "far.example")
        killed_after(0 if has_crashed else -1, play_and_close(name))
    for file in set(os.listdir()) - set(os.listdir("../far")):
        os.remove(file)
    for file in Path("../far").iterdir():
        file.replace(file.name)
    os.rmdir("../far")


@pytest.mark.slow
@windows_lacks("fork")
@pytest.mark.parametrize("seed", range(30))
def test_any_mix_of_edits_second_games_syncs_and_kills(seed, monkeypatch):
    dice, names = Random(seed), map(str, count())
    write("game.csv", HEADER)
    os.mkdir("../stash")
    games, expected = [], Counter()
    # These games share a process, so each is given an id of its own.
    pids, running = count(2**22 + 1), {}
    monkeypatch.setattr(side_files, "is_running",
                        lambda pid: pid in running.values())
    for step in dice.choices(["open", "play", "play", "close", "edit", "kill",
                              "kill at the start", "replace", "stash", "sync"],
                             k=30):
        if step == "open":
            with monkeypatch.context() as patch:
                patch.setattr(os, "getpid", [pid := next(pids)].pop)
                games.append(opened())
            running[games[-1]] = pid
        elif step == "play" and games:
            dice.choice(games).add(WIN, name := next(names))
            expected[name] += 1
        elif step == "close" and games:
            del running[game := games.pop(dice.randrange(len(games)))]
            assert game.close()
        elif step == "edit":
            expected.update(edit(dice, names))
        elif step == "kill":
            killed_after(dice.randrange(400),
                         play_and_close(name := next(names)))
            expected[name] += 1
        elif step == "kill at the start":
            killed_after(dice.randrange(400), start_up)
        elif step == "replace":
            replace_with_a_copy(dice.choice(sorted(os.listdir())))
        elif step == "stash" and games:
            game = dice.choice(games)
            [side] = Path().glob(f"*-{running[game]}@*.rounds")
            side.rename(Path("../stash", side.name))
            with monkeypatch.context() as patch:
                patch.setattr(os, "getpid", [running[game]].pop)
                game.add(WIN, name := next(names))
            expected[name] += 1
        elif step == "sync":
            play_elsewhere(name := next(names), dice.random() < 0.3)
            expected[name] += 1
        assert readable() == +expected
    for game in games:
        del running[game]
        game.close()
    for side in Path("../stash").iterdir():
        side.rename(side.name)
    opened().close()
    play_elsewhere("last", has_crashed=False)
    assert saved() == +expected + Counter(["last"])
    assert os.listdir() == ["game.csv"]


@windows_lacks("way to replace an open file")
def test_a_side_file_that_is_replaced_is_still_its_games():
    with start("--save", "game.csv") as game:
        game.stdin.write("r\n" * 3)
        game.stdin.flush()
        while "Round 3" not in game.stdout.readline():
            assert game.poll() is None
        replace_with_a_copy(*Path().glob("*.rounds"))
        rps("--save", "game.csv", typed="s\n")
        game.communicate("p\n" * 4)
    assert [line[0] for line in Path("game.csv").read_text().split()[1:]] == [
        *"srrrpppp"]


def waiting(name, opponent):
    return write(name, saved_game.SIDE_HEADER
                 + f"paper,rock,win,{opponent},\n".encode())


def test_a_lost_computers_rounds_count_until_they_are_claimed():
    write("game.csv", HEADER)
    side = waiting("game.csv.1-4194305@gone.rounds", "a")
    opened(said := []).close()
    assert readable() == {"a": 1} and not saved()
    assert "take @gone out of the name" in said[0]
    side.rename("game.csv.1-1.rounds")
    opened().close()
    assert saved() == {"a": 1}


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
            patch.setattr(saved_game, "LARGEST_FILE", len(text))
        before = path.read_bytes()
        assert not game.close() and path.read_bytes() == before
    [line], [side] = said, Path().glob("*.rounds")
    assert f"wait in {side}" in line and len(os.listdir()) == 2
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
    assert {stat.S_IMODE(file.stat().st_mode)
            for file in Path("far").iterdir()} == {0o640}
    game.close()
    assert Path("link.csv").is_symlink() and real.samefile("game.csv")
    assert saved() == {"new": 1} and os.listdir("far") == ["real.csv"]


@windows_lacks("way to remove an open file")
@pytest.mark.parametrize("comes_back", ["never", "in the game", "after it"])
def test_a_side_file_that_goes_mid_game(comes_back):
    write("game.csv", HEADER)
    game = opened()
    game.add(WIN, "a")
    [side] = Path().glob("*.rounds")
    stash = side.rename("../stash")
    game.add(WIN, "b")
    if comes_back == "in the game":
        stash.rename(side)
    assert readable() == {"a": 1, "b": 1}
    game.close()
    if comes_back == "after it":
        stash.rename(side)
    assert readable() == {"a": 1, "b": 1}
    opened().close()
    assert saved() == {"a": 1, "b": 1}
    assert len(os.listdir()) == 1 + (comes_back == "never")


@windows_lacks("way to move an open file")
def test_a_drive_that_is_away_for_some_rounds():
    write("drive/game.csv", HEADER)
    game = opened(name="drive/game.csv")
    game.add(WIN, "a")
    os.rename("drive", "away")
    for name in "bc":
        game.add(WIN, name)
    os.rename("away", "drive")
    assert game.close() and os.listdir("drive") == ["game.csv"]
    assert SavedGame("drive/game.csv", CLASSIC).read().opponents == [*"abc"]


@windows_lacks("way to move an open file")
@pytest.mark.parametrize("is_blocked", [False, True])
def test_a_folder_that_has_gone_is_made_again_or_the_loss_is_told(is_blocked):
    game = opened(said := [], write("saves/game.csv", HEADER))
    game.add(WIN, "a")
    os.rename("saves", "stash")
    if is_blocked:
        write("saves", "")
    game.add(WIN, "b")
    assert game.close() != is_blocked
    if is_blocked:
        assert "Not saved: the last 2 rounds." in said
    else:
        [side] = Path("stash").glob("*.rounds")
        side.rename(Path("saves", side.name))
        assert len(SavedGame("saves/game.csv", CLASSIC).read().rounds) == 2


def test_two_computers_with_one_name_are_two(monkeypatch):
    monkeypatch.setattr(side_files, "MACHINE_ID", write("../id", "one"))
    write("game.csv", HEADER)
    waiting(side_files.new_side_file(Path("game.csv")), "a")
    for machine, expected in (("other", {}), ("one", {"a": 1})):
        write("../id", machine)
        opened().close()
        assert saved() == expected


def test_a_round_keeps_the_date_on_which_it_was_played():
    write("game.csv", "player_move,opponent_move,date\n")
    write("game.csv.1-1.rounds", saved_game.SIDE_HEADER
          + b"paper,rock,win,rock,2020-02-02\nrock,s")
    write("game.csv.old.csv.1-1.rounds", "of another file\n")
    opened().close()
    assert Path("game.csv").read_text().endswith("\npaper,rock,2020-02-02\n")
