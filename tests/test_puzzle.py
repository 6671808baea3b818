import re
import shutil
import sys
import time
from datetime import date, datetime, timedelta, timezone
from hashlib import sha256
from pathlib import Path

import pytest

from rps.puzzle import daily
from rps.puzzle.daily import Puzzle
from rps.puzzle.record import PuzzleHistory, Try, describe_puzzles
from rps.savefile.data_folder import data_folder, default_file
from rps.savefile.progress import Progress
from tests.helpers import (
    BARE,
    ROOT,
    finish,
    rps,
    terminal,
    wait_for_prompt,
    windows_lacks,
    write,
)
from tests.solvers import at_random, with_a_short_memory


def digest(facts):
    return sha256(str(facts).encode()).hexdigest()[:12]


@pytest.mark.slow
def test_a_number_gives_the_same_puzzle_for_ever():
    usual = map(Puzzle, range(1, 101))
    assert digest([(each.rule(), each.tells)
                   for each in usual]) == "8575e8bfdf96"
    hard = (Puzzle(number, True) for number in range(1, 29))
    assert digest([(each.rule(), each.tells, each.secret.circle)
                   for each in hard]) == "04c69c1536ef"


@pytest.mark.slow
@pytest.mark.parametrize("day", [None, *range(7)])
def test_thinking_solves_it_and_blind_play_seldom_does(day):
    puzzles = [Puzzle(5 + (day or 0) + 7 * week, day is not None)
               for week in range(10)]
    assert all(each.is_solved(each.perfect_play) for each in puzzles)
    assert sum(each.is_solved(with_a_short_memory(each))
               for each in puzzles) >= 8
    assert sum(each.is_solved(at_random(each, seed)) for each in puzzles
               for seed in range(50)) <= 50
    for each in puzzles:
        assert not each.falls_to(each.rulebook.moves[:3])


def play(child, rounds):
    for round_ in rounds:
        child.expect("move> ")
        assert ", it plays" not in child.before
        child.sendline(round_.move1)


@pytest.mark.slow
@pytest.mark.parametrize(("words", "pause"), [
    ((7,), "quit\r"), ((7,), "\x04"), ((6, "--hard"), "\x03"),
    ((9, "--hard"), "quit\r")])
def test_it_is_paused_solved_and_remembered_from_a_bare_clone(words, pause):
    rounds = Puzzle(words[0], len(words) > 1).perfect_play
    play(game := terminal("puzzle", *words, command=BARE), rounds[:3])
    wait_for_prompt(game)
    game.send(pause)
    parting = finish(game, status=130 if pause == "\x03" else 0)
    assert "Paused" in parting and "plays" not in parting
    play(game := terminal("puzzle", *words, command=BARE), rounds[3:])
    output = finish(game)
    line = output.splitlines()[-1]
    par = Puzzle(words[0], len(words) > 1).par
    assert re.fullmatch(rf"rps puzzle .*: {len(rounds)}/30 \(par {par}\) "
                        "[🟩🟥⬜]*🟩{5}", line)
    assert f"Par is {par} rounds" in output and "streak" not in output
    assert re.search(r"Wins in a row: (\d) of \1", output)
    assert "Score:" not in output
    game = terminal("puzzle", *words, command=BARE)
    game.expect_exact(f"{line}\r\n")
    play(game, rounds)
    assert finish(game).splitlines()[-1] == f"{line} (practice)"
    assert "Played 1, solved 1." in rps("puzzle", "stats", command=BARE)


def test_giving_up_shows_the_rule_and_no_save_keeps_nothing(tmp_path):
    for words in (["--no-save"], ["--save", "me.csv"]):
        game = terminal("puzzle", 7, *words)
        game.sendline("give up")
        assert finish(game).count(", it plays") == 3
    assert [file.name for file in tmp_path.glob("*/*")] == ["me.csv.progress"]
    assert Progress("me.csv").facts["puzzle 7"] == "X/30"


def test_a_hint_begins_a_try():
    assert "Paused" in rps("puzzle", 7, "--save", "me.csv", typed="hint\n")


def solved(number, progress):
    attempt = Try(Puzzle(number), progress)
    for round_ in attempt.puzzle.perfect_play:
        attempt.add(round_)
    attempt.finish()
    return attempt


def test_two_windows_never_splice_their_moves():
    puzzle = Puzzle(7)
    one, two = (Try(puzzle, Progress("me.csv")) for _ in range(2))
    for attempt, move in [(one, "rock"), (two, "paper"), (two, "paper"),
                          (one, "rock")]:
        attempt.add(puzzle.round_after(attempt.rounds, move))
    two.finish()
    assert Try(puzzle, Progress("me.csv")).rounds == one.rounds
    assert two.line_to_share().endswith("(practice)") and not one.is_practice


def test_what_a_full_disk_refused_is_written_later(monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    attempt = Try(puzzle := Puzzle(7), progress := Progress("me.csv"))
    first, second, third = puzzle.perfect_play[:3]
    attempt.add(first)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", full)
        attempt.add(second)
    assert "No space" in progress.trouble
    attempt.add(third)
    assert Try(puzzle, Progress("me.csv")).rounds == [first, second, third]


def test_a_streak_counts_tries_begun_on_their_own_day(monkeypatch):
    def on(day):
        monkeypatch.setattr(daily, "today", lambda: date(2026, 1, day))
        return PuzzleHistory(progress, False).streaks()

    progress = Progress("me.csv")
    for day, number in [(1, 1), (2, 2), (3, 3), (5, 4), (5, 5), (5, 7)]:
        on(day)
        solved(number, progress)
    on(6)
    attempt = Try(Puzzle(6), progress)
    on(7)  # midnight passes before its first move
    attempt.add(attempt.puzzle.perfect_play[0])
    assert [on(day) for day in (5, 6, 7, 8)] == [(2, 3)] * 3 + [(0, 3)]


@windows_lacks("tzset")
@pytest.mark.parametrize(("zone", "hours"), [
    ("CET-1CEST,M3.5.0,M10.5.0/3", 23), ("XXX-14", 24), ("XXX+12", 24)])
def test_a_day_goes_by_the_local_calendar(zone, hours, monkeypatch):
    class Clock(datetime):
        @classmethod
        def now(cls):
            return moment

    numbers = []
    with monkeypatch.context() as patch:
        patch.setattr(daily, "datetime", Clock)
        patch.setenv("TZ", zone)
        time.tzset()
        for hour in range(96):  # around 29 March, when Europe's clocks change
            moment = datetime(2026, 3, 27, tzinfo=timezone.utc) + timedelta(
                hours=hour)
            numbers.append(daily.todays_number())
    time.tzset()
    assert numbers == sorted(numbers) and numbers.count(88) == hours


def test_tomorrows_puzzle_counts_for_its_own_day(monkeypatch):
    progress = Progress("me.csv")
    for day, number in [(1, 1), (1, 2), (3, 3)]:
        monkeypatch.setattr(daily, "today", lambda day=day: date(2026, 1, day))
        attempt = solved(number, progress)
    assert attempt.afterword().endswith("Your streak is 3 days.")


def test_par_is_a_median_and_the_same_everywhere():
    assert [Puzzle(12).par, Puzzle(358, True).par] == [12, 13]
    assert len(Puzzle(12).perfect_play) == 6  # one lucky run


def test_stats_give_averages_and_the_recent_puzzles(monkeypatch):
    monkeypatch.setattr(daily, "today", lambda: date(2026, 1, 14))
    progress = Progress("me.csv")
    for number in (12, 13):  # in 6 and 9 rounds, where par is 12 and 11
        solved(number, progress)
    Try(Puzzle(14), progress).add(Puzzle(14).perfect_play[0])
    assert ("Average when solved: 7.5 rounds, 4.0 under par.\nLast 7 days: "
            "done 12, 13; paused 14; to do 8, 9, 10, 11."
            ) in describe_puzzles(progress)


@pytest.mark.parametrize(("number", "shown"), [
    (355, "When it frowns and shrugs"), (356, "Seen so far: "),
    (357, "When it waves"), (358, "you before your last  it before  its last"),
    (359, "rock, paper, scissors, spock or lizard (r, p, s, k, l)"),
    (360, "When it grins after you have won"), (361, "at step 4 of 4")])
def test_a_hard_puzzle_is_laid_out_for_its_twist(number, shown):
    move = Puzzle(number, True).rulebook.moves[1]
    said = rps("puzzle", number, "--hard", typed=f"{move}\n" * 4 + "history\n")
    assert shown in said.partition("Not solved")[0]


@pytest.mark.parametrize("day", range(7))
def test_the_layout_has_the_evidence_and_does_not_depend_on_the_secret(day):
    one, other = (Puzzle(5 + day + 7 * week, True) for week in range(2))
    assert list(one.by_case([])) == list(other.by_case([]))
    by_case = one.by_case(rounds := at_random(one))
    assert sum(len(by_case[case]) for case in one.secret.meanings) == len(
        rounds)
    for case, meaning in one.secret.meanings.items():
        for yours, its, move in by_case[case]:
            before = [*map(one.rulebook.judge, yours, its)]
            assert meaning.move(one.secret.circle, before) == move


def test_the_word_hard_points_to_the_option():
    assert "write --hard" in rps("puzzle", "hard", status=2)


def test_the_scores_of_release_2_count(monkeypatch):
    shutil.copy(ROOT / "tests/fixtures/arcade-2.csv.progress",
                "me.csv.progress")
    monkeypatch.setattr(daily, "today", lambda: date(2026, 12, 30))
    solved(364, Progress("me.csv"))
    assert "Played 2, solved 2.\nStreak: 2 days." in describe_puzzles(
        Progress("me.csv"))
    assert Try(Puzzle(363), Progress("me.csv")).line_to_share() == (
        "rps puzzle 363: 14/30 with 1 hint")


@pytest.mark.parametrize("platform", ["darwin", "linux"])
def test_a_relative_data_folder_counts_only_if_it_has_records(platform,
                                                              monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setenv("XDG_DATA_HOME", "data")
    assert default_file().is_relative_to(Path.home())
    write("data/rps/arcade.csv.progress", "")
    assert default_file() == Path("data/rps/arcade.csv")
    assert data_folder().is_relative_to(Path.home())


@pytest.mark.parametrize("first", ["r", "hint"])
def test_a_puzzle_that_cannot_be_saved_says_so_at_once(first):
    said = rps("puzzle", 12, "--save", "no/me.csv", typed=f"{first}\nr\nquit")
    assert "Cannot save" in said.split("Your move>")[1]
    assert said.count("Cannot save") == 1
    assert "carry on" not in said and "is lost" in said


def test_a_piped_one_runs_to_30_rounds_and_keeps_nothing(tmp_path):
    output = rps("puzzle", 12, typed="hint\nr\nwhy\nhistory\n" + "r\n" * 40)
    before, after = output.split("Not solved")
    assert re.findall("When it.*plays.*", before) == [
        "When it blinks, it plays what beats its own last move."]
    assert "rock       rock       paper\nWhen it taps" in before
    assert re.search(r"rps puzzle 12: X/30 with 1 hint [WLD]{30}\n$", after)
    assert not list(tmp_path.glob("*/*"))


def test_todays_goes_by_the_local_date():
    day = datetime.now().astimezone().date().toordinal() - 739_616
    assert re.match(rf"Puzzle ({day}|{day + 1})\n", rps("puzzle"))


@pytest.mark.parametrize("number", ["0", "-1", "x", "1.5", "1000001"])
def test_a_bad_number_is_refused(number):
    assert "--help" in rps("puzzle", number, status=2)
