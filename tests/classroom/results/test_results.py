import csv
import json
import os
import signal
from html.parser import HTMLParser
from itertools import count
from pathlib import Path
from time import monotonic

import pytest

from tests.classroom.helpers import run_tournament
from tests.helpers import (
    bot,
    finish,
    rps,
    start,
    terminal,
    wait_until,
    windows_lacks,
    write,
)

pytestmark = pytest.mark.slow

RUN = ("tournament", "class", "--rounds", 20, "--matches", 4)
JOURNAL = Path("out/matches.jsonl")


@pytest.fixture(autouse=True)
def submissions():
    for name in "abc":
        bot(f"class/{name}.py", "return random.choice(['rock', 'paper'])")


def journal():
    return [json.loads(line) for line in JOURNAL.read_text().splitlines()]


def gradebook(folder="out"):
    with open(f"{folder}/standings.csv", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def unbroken_run():
    rps(*RUN, "--seed", journal()[0]["settings"]["seed"], "--out", "again")
    return gradebook("again")


def held_up():
    """Start a run in which one bot waits for as long as `gate` exists."""
    gate = write("gate", "").absolute()
    bot("class/z.py", f"[time.sleep(0.01) for _ in iter(lambda: "
        f"os.path.exists({str(gate)!r}), False)]; return 'rock'")
    run = start(*RUN, "--out", "out", "--jobs", 1)
    wait_until(lambda: JOURNAL.exists()
               and JOURNAL.read_text().count("\n") > 2)
    return run


@pytest.mark.parametrize("stop", [
    pytest.param(lambda run: run.send_signal(signal.SIGINT),
                 marks=windows_lacks("signals")),
    lambda run: run.kill()])
def test_an_interrupted_run_resumes_to_the_same_standings(stop):
    with held_up() as run:
        assert "in use by another" in rps(*RUN, "--out", "out", status=1)
        stop(run)
    os.remove("gate")
    with JOURNAL.open("a") as file:
        file.write('{"players": ["a", "')
    rps(*RUN, "--out", "out")
    assert len(journal()) == 1 + 6 * 4
    assert gradebook() == unbroken_run()


def test_a_late_or_corrected_submission_plays_only_its_own_matches():
    write("class/d/util.py", "BEST = 'spock'")
    bot("class/d/bot.py", "return util.BEST", top="import util")
    assert "illegal move" in rps(*RUN, "--out", "out")
    stored = len(journal())
    write("class/d/util.py", "BEST = 'paper'")
    os.rename("class", "moved")
    rps(*RUN[:1], "moved", *RUN[2:], "--out", "out")
    os.rename("moved", "class")
    assert [line["players"][1] for line in journal()[stored:]] == [
        "d/bot"] * 12
    assert gradebook() == unbroken_run()


def test_a_changed_data_file_is_a_changed_bot():
    bot("d.py", "return Path(__file__).with_name('move.txt').read_text()",
        top="from pathlib import Path")
    for move, score in [("paper", "100.00"), ("scissors", "-100.00")]:
        write("move.txt", move)
        rps("tournament", "d.py", "--against", "rock", *RUN[2:], "--out=out")
        assert gradebook()[0]["score"] == score


def test_a_missing_package_is_looked_for_again(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.path.abspath("packages"), os.pathsep)
    bot("class/d.py", "import late; return 'rock'")
    assert "Missing imports: late" in rps(*RUN, "--out", "out")
    write("packages/late.py", "")
    assert "Not ranked" not in rps(*RUN, "--out", "out")


@pytest.mark.parametrize(("change", "cause"), [
    (lambda: ("--rounds", 21), "--rounds was 20, and is now 21"),
    (lambda: ("--seed", 2), "--seed was 1"),
    (lambda: ("--against", "rock"), "--against was not given"),
    (lambda: JOURNAL.unlink() or (), "which no tournament wrote"),
    (lambda: write(JOURNAL, '{"format": 2}\n') and (), "newer rps"),
    (lambda: write(JOURNAL, "my notes") and (), "line 1"),
    (lambda: write(JOURNAL, JOURNAL.read_text().replace(
        '"draws"', '"x"', 1)) and (), "line 2")])
def test_a_folder_that_does_not_fit_is_refused_untouched(change, cause):
    run_tournament("class", rounds=20, matches=4, seed=1, out="out")
    arguments = change()
    before = {file: file.read_bytes() for file in Path("out").rglob("*.*")}
    assert cause in rps(*RUN, *arguments, "--out", "out", status=1)
    assert before == {file: file.read_bytes()
                      for file in Path("out").rglob("*.*")}


def test_the_teachers_own_files_and_edits_are_kept():
    rps(*RUN, "--out", "out")
    write("out/report.pdf", "mine")
    bot("class/late.py", "return 'rock'")
    assert "edited" not in rps(*RUN, "--out", "out")
    for number in (1, 2):
        write("out/standings.csv", f"marks {number}")
        assert f"now standings-kept-{number}.csv" in rps(*RUN, "--out", "out")
    assert [Path("out", name).read_text() for name in (
        "standings-kept-1.csv", "standings-kept-2.csv", "report.pdf")] == [
            "marks 1", "marks 2", "mine"]
    assert len(gradebook()) == 4


def test_a_gradebook_that_is_held_open_suppresses_nothing(monkeypatch):
    def replace_as_on_windows(draft, path, replace=os.replace):
        if path.name == "standings.csv":
            raise PermissionError(13, "Permission denied")
        replace(draft, path)

    monkeypatch.setattr(os, "replace", replace_as_on_windows)
    shown = repr(run_tournament("class", rounds=5, matches=1, out="out"))
    assert "Rank" in shown and "standings.csv is OUT OF DATE" in shown
    assert "rank,name" in Path("out/standings-new-1.csv").read_text()
    assert Path("out/report.html").exists()


def test_a_tilde_is_the_home_folder():
    run_tournament("class", rounds=5, matches=1, out="~/x")
    rps(*RUN, "--out=~/y")
    assert os.listdir() == ["class"]
    assert sorted(os.listdir("../home")) == ["x", "y"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


@windows_lacks("such file names")
def test_names_and_errors_stay_text_everywhere():
    long_name = "Zoë " + "long" * 30
    for name in ("=1+1", '"><script>', "[/x]", "\x1b[2J", long_name, "\udcff"):
        bot(f"class/{name}.py", "return 'rock'")
    bot("class/@bad.py", r"raise ValueError('<img src=x>\x1b[2J\n=2')")
    output = rps(*RUN, "--matches", 1, "--out", "out")
    assert "\x1b" not in output and "[/x]" in output and long_name in output
    assert Path("out/standings.csv").read_bytes().startswith(
        b"\xef\xbb\xbfrank,name,score,low,high,wins,losses,draws,fault\r\n")
    rows = {row["name"]: row for row in gradebook()}
    assert {"'=1+1", "\\x1b[2J", long_name} < set(rows)
    assert rows["'@bad"]["rank"] == "" and "<img" in rows["'@bad"]["fault"]
    page = Page(Path("out/report.html").read_text())
    assert not page.tags & {"script", "img", "link"}
    assert not page.attributes & {"src", "href"}
    assert "<img src=x>" in page.text and "\x1b" not in page.text
    screen = finish(terminal(*RUN, "--matches", 1))
    assert "[/x]" in screen and "\x1b[2J" not in screen


def test_progress_is_for_a_terminal_only():
    assert "Matches" in finish(terminal(*RUN))
    output = rps(*RUN)
    assert "Matches" not in output and "seed" in output
    assert "more --matches may separate them" in output


def test_with_no_who_the_built_in_players_enter():
    output = rps("tournament", "--rounds", 30, "--matches", 2)
    assert "8 entrants" in output and "adaptive" in output
    assert os.listdir() == ["class"]


def test_too_few_working_entrants():
    bot("bad.py", "return 'spock'")
    output = rps("tournament", "bad.py", "rock", status=1)
    assert "at least two working" in output and "spock" in output
    assert "no such file" in rps("tournament", "nowhere/", status=2)


def test_a_scanner_and_a_share_stop_nothing(monkeypatch):
    replace, stat, first_seen, inodes = os.replace, os.stat, {}, count()

    def scanned(draft, path):
        if monotonic() < first_seen.setdefault(draft, monotonic()) + 0.05:
            raise PermissionError(13, "Used by another process")
        replace(draft, path)

    def unsteady(*arguments, **options):
        status = stat(*arguments, **options)
        fields, more = status.__reduce__()[1]
        return os.stat_result((fields[0], next(inodes), *fields[2:]), more)

    monkeypatch.setattr(os, "replace", scanned)
    monkeypatch.setattr(os, "stat", unsteady)
    run_tournament(["rock", "cycle"], rounds=3, out="new")
    assert first_seen and not list(Path("new").glob("*.part"))
    assert "cycle" in Path("new/standings.csv").read_text()
