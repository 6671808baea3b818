"""What every later release must keep. Add to these; never change them."""

import csv
import inspect
import os
import re
import shutil
from hashlib import sha256
from importlib import import_module
from pathlib import Path

import pytest

from rps.campaign.saved_rounds import SavedRounds
from rps.savefile.side_files import side_folder
from tests.classroom.helpers import run_tournament
from tests.helpers import ROOT, copy_folder, grades, rps, write

FIXTURES = ROOT / "tests" / "fixtures"
MOVE, LEARN = "move(self)", "learn(self, my_move, their_move)"
RPS_PLAYER = ["()", LEARN, MOVE, "name", "rng"]
EXPLAINS = [*RPS_PLAYER, "explain(self)"]
NIM_PLAYER = ["()", "move(self, rows)", "name", "rng"]
RPS_GAME = ["(p1, p2, *, seed=None, output=print)", "play_round(self)",
            "play_game(self, rounds=None, best_of=None, lead=None)",
            "print_summary(self)", "score", "summary(self)"]
API = {
    "rps": {
        "MOVES": [], "beats": ["(one, two)"], "best_mix": ["(rulebook)"],
        "load_rulebook": ["(path)"],
        "save_game": ["(game, path)"], "print_stats": ["(game)"],
        "Round": ["(move1, move2, winner)"],
        "Summary": ["(wins, losses, draws, best_streak)", "win_percent"],
        "Game": [*RPS_GAME, "summary(self, seat=1)",
                 "(p1, p2, *, rulebook=None)"],
        "Rulebook": ["(wins)", "beats(self, one, two)",
                     "answer_to(self, move)"],
        **dict.fromkeys(["Player", "HumanPlayer"],
                        (*RPS_PLAYER, "(name=None)")),
        **dict.fromkeys(["RockPlayer", "RandomPlayer", "CyclePlayer",
                         "ReflectPlayer", "AdaptivePlayer", "FrequencyPlayer",
                         "MarkovPlayer", "WinStayPlayer"], EXPLAINS)},
    "rps.spock": {
        "MOVES": [], "beats": ["(one, two)"], "Game": RPS_GAME,
        **dict.fromkeys(["Player", "HumanPlayer"], RPS_PLAYER),
        **dict.fromkeys(["RandomPlayer", "CyclePlayer", "ReflectPlayer"],
                        EXPLAINS)},
    "rps.adaptive": {"AdaptivePlayer": [*EXPLAINS, "forecast(self)"]},
    "rps.strategies": dict.fromkeys(
        ["FrequencyPlayer", "WinStayPlayer", "MarkovPlayer"], EXPLAINS),
    "rps.nim": {
        "Move": ["(row, count)"], "legal_moves": ["(rows)"],
        "Game": ["(p1, p2, rows=(3, 5, 7), *, seed=None, output=print)",
                 "play_game(self)", "play_turn(self)", "winner"],
        **dict.fromkeys(["Player", "RandomPlayer", "PerfectPlayer",
                         "HumanPlayer"], NIM_PLAYER)},
    "rps.tournament": {
        "run_tournament": [
            ("(entrants=(), *, against=(), game='rps', rounds=None, "
             "rows=None, matches=None, seed=None, jobs=None, time=None, "
             "out=None, scheduler=None, playoff=False, adapter=None, "
             "sandbox=None, platform=None)")],
        "Standing": [("(rank, name, score=None, low=None, high=None, "
                      "wins=None, losses=None, draws=None, fault='')")]},
}
FLAGS = {
    "play": "opponent player seed time rounds best-of lead save name explain "
            "debug sealed quiet game",
    "spock": "opponent player seed time rounds best-of lead save name explain "
             "debug sealed quiet game",
    "stats": "game", "rules": "", "puzzle": "hard save no-save",
    "arcade": "opponent save no-save seed time name restart",
    "campaign": "restart save no-save",
    "nim": "debug opponent player seed time rows second name",
    "host": "listen port game rounds best-of lead name player save",
    "join": "name player save",
    "new": "game",
    "check": "game time seed json out adapter sandbox no-sandbox platform "
             "student jobs",
    "tournament": "against game rounds rows matches seed jobs time out "
                  "playoff scheduler adapter sandbox no-sandbox platform",
    "replay": "save",
}


def assert_old_calls_work(function, promised):
    """Allow anything to be added that no old call could notice."""
    old = inspect.signature(eval(f"lambda {promised[1:-1]}: None")).parameters
    now = inspect.signature(function).parameters
    for place, (name, was) in enumerate(old.items()):
        assert was.default in (was.empty, now[name].default), name
        assert now[name].kind in (was.kind, was.POSITIONAL_OR_KEYWORD), name
        assert was.kind is was.KEYWORD_ONLY or list(now)[place] == name
    assert all(each.default is not each.empty
               for name, each in now.items() if name not in old)


@pytest.mark.parametrize("package", API)
def test_every_public_name_is_promised_and_old_calls_work(package):
    module = import_module(package)
    assert set(module.__all__) == set(API[package])
    for name, promises in API[package].items():
        for promise in promises:
            member, bracket, rest = promise.partition("(")
            thing = getattr(module, name)
            thing = getattr(thing, member) if member else thing
            if bracket:
                assert_old_calls_work(thing, bracket + rest)


@pytest.mark.parametrize("changed", [
    lambda b, a=1: None, lambda a, b=2: None, lambda a, *, b=1: None,
    lambda a, b: None, lambda a, b=1, /: None, lambda a, b=1, *, c: None,
    lambda a, c=0, b=1: None])
def test_a_break_is_noticed_and_a_new_keyword_is_not(changed):
    assert_old_calls_work(lambda a, b=1, c=0, *, d=0: None, "(a, b=1)")
    with pytest.raises(AssertionError):
        assert_old_calls_work(changed, "(a, b=1)")


@pytest.mark.slow
@pytest.mark.parametrize("command", FLAGS)
def test_flags(command):
    usage = rps(command, "--help")
    assert set(re.findall(r"--([\w-]+)", usage)) >= {
        "version", *FLAGS[command].split()}


def test_a_saved_game_of_format_1_opens():
    shutil.copy(FIXTURES / "saved-game-1.csv", "game.csv")
    output = rps("--save", "game.csv", "--opponent", "rock", typed="p\n")
    assert "after 12 rounds" in output and "You 6, all opponents 5" in output


@pytest.mark.parametrize(("file", "command", "shown"), [
    ("arcade-1.csv", "play", "cycle        0      0      2"),
    ("spock-game-1.csv", "spock", "4 rounds of Rock Paper Scissors Lizard")])
def test_the_arcades_and_spocks_files_of_format_1_open(file, command, shown):
    shutil.copy(FIXTURES / file, "game.csv")
    assert shown in rps("stats", "game.csv")
    rps(command, "--save", "game.csv", "--opponent", "rock", typed="p\n")
    before = (FIXTURES / file).read_bytes()
    assert Path("game.csv").read_bytes().startswith(before + b"paper,rock,win")


def test_a_side_file_of_format_1_is_added():
    copy_folder(FIXTURES / "side-file-1", "old")
    assert "3 rounds" in rps("stats", "old/game.csv")
    rps("--save", "old/game.csv")
    assert Path("old/game.csv").read_text().endswith(
        "paper,rock,win,rock,2026-12-29\nrock,paper,loss,cycle,2026-12-29\n")


def scores_in(folder):
    with open(Path(folder, "standings.csv"), encoding="utf-8-sig") as file:
        return [[row[key] for key in ("name", "score")]
                for row in csv.DictReader(file)]


@pytest.mark.slow
def test_a_results_folder_of_release_1_1_resumes_whole():
    stored = FIXTURES / "results-1.1"
    copy_folder(stored, "out")
    assert "Round 50" in rps("replay", "out", "dice", "mirror")
    command = ("tournament", FIXTURES / "submissions", "cycle", "--rounds", 50,
               "--matches", 2, "--out", "out")
    assert "--time was 20" in rps(*command, status=1)
    assert "edited" not in rps(*command, "--time", 20)  # with other scores
    rps(*command, "--time", 20, "--playoff")
    for name in ("matches.jsonl", "moves.jsonl"):
        before = (stored / name).read_bytes()
        assert Path("out", name).read_bytes().startswith(before), name
    assert scores_in("out") == scores_in(stored)


@pytest.mark.slow
def test_a_results_folder_of_release_2_keeps_its_number_of_matches():
    copy_folder(stored := FIXTURES / "results-2.0", "out")
    assert "Round 50" in rps("replay", "out", "dice", "mirror")
    said = repr(run_tournament([FIXTURES / "submissions", "cycle"], rounds=50,
                               matches=None, out="out"))
    assert "2 matches of" in said and "lacks" not in said
    assert scores_in("out") == scores_in(stored)


def test_a_results_folder_of_an_invented_game_opens():
    copy_folder(stored := FIXTURES / "results-3.0", "out")
    assert "Round 4: cycle plays well" in rps("replay", "out", "cycle",
                                              "markov")
    run_tournament(["cycle", "markov"], game="out/rules.txt", rounds=20,
                   matches=None, out="out")
    assert scores_in("out") == scores_in(stored)


def test_stored_rules_open_though_a_move_never_loses():
    copy_folder(stored := FIXTURES / "unbeaten-3.0", "out")
    assert "dynamite beats rock" in rps("rules", "out/rules.txt")
    assert "Round 20" in rps("replay", "out", "cycle", "markov")
    for _ in range(2):  # the first run writes rules.txt anew
        run_tournament(["cycle", "markov"], game="out/rules.txt", rounds=20,
                       matches=None, out="out")
        assert scores_in("out") == scores_in(stored)


def test_the_copy_of_the_grades_tells_whose_late_work_is_lacking():
    copy_folder(FIXTURES / "late-3.0", "out")
    write("out/students.csv", "saved;over")
    assert "lacks the late work of dice" in repr(run_tournament(
        FIXTURES / "submissions", against="rock", rounds=5, matches=1,
        out="out"))


def test_a_side_file_of_format_2_is_added():
    copy_folder(FIXTURES / "side-file-2", "old")  # one of the two has moved
    assert "3 rounds" in rps("stats", "old/game.csv")
    SavedRounds("old/game.csv").close()
    assert os.listdir("old") == ["game.csv"]
    assert "3 rounds" in rps("stats", "old/game.csv")


def install_side_files(fixture, pattern):
    """Put stored files in the data folder, as those of ./game.csv."""
    game = Path("game.csv").resolve()
    key = sha256(ascii(os.path.normcase(game)).encode()).hexdigest()[:16]
    for file in (FIXTURES / fixture).glob(pattern):
        write(side_folder() / file.name.replace("KEY", key),
              file.read_bytes().replace(b"PATH", bytes(game)))


def test_side_files_of_format_3_are_added_unless_they_were_already():
    shutil.copy(FIXTURES / "side-file-3" / "game.csv", "game.csv")
    install_side_files("side-file-3", "KEY.*")
    SavedRounds("game.csv").close()
    assert [row["opponent"] for row in grades("game.csv")] == ["rock", "cycle"]
    assert not os.listdir(side_folder())


def test_taken_markers_keep_old_side_files_from_being_added_twice():
    for file in (FIXTURES / "side-file-2").glob("*.rounds"):
        shutil.copy(file, ".")
    shutil.copy(FIXTURES / "side-file-3-markers" / "game.csv", "game.csv")
    install_side_files("side-file-3-markers", "*.taken")
    SavedRounds("game.csv").close()
    assert len(grades("game.csv")) == 3


def test_a_moves_marker_ends_the_warning_about_new_moves():
    shutil.copy(FIXTURES / "side-file-3-markers" / "game.csv", "game.csv")
    assert "Warning" in rps("spock", "--save", "game.csv")
    install_side_files("side-file-3-markers", "*.moves")
    assert "Warning" not in rps("spock", "--save", "game.csv")


def test_a_path_label_names_the_file_that_rounds_are_waiting_for():
    install_side_files("side-file-3-markers", "KEY.*-4243.*")
    assert "game.csv" in rps("--save", "other.csv")


def test_the_tries_of_release_3_open():
    shutil.copy(FIXTURES / "arcade-3.csv.progress", "me.csv.progress")
    save = ("--hard", "--save", "me.csv")
    assert "Played 2, solved 1." in rps("puzzle", "stats", *save)
    assert "after 2 rounds.\nWhen it" in rps("puzzle", 365, *save)
    assert "11/30 DWWDDWWWWWW" in rps("puzzle", 369, *save)


@pytest.mark.slow
def test_a_restarted_campaign_opens():
    shutil.copy(FIXTURES / "arcade-4.csv.progress", "me.csv.progress")
    assert "Opponent 2 of 7" in rps("campaign", "--save", "me.csv")
    assert "10.0 rounds, 1.0 under par" in rps("puzzle", "stats", "--save",
                                               "me.csv")


def test_a_tournament_of_release_1_keeps_its_lines_and_its_standings():
    stored = FIXTURES / "tournament-1"
    lines = (stored / "matches.jsonl").read_bytes()
    journal = write("out/matches.jsonl", lines)
    command = ("tournament", FIXTURES / "submissions", "cycle", "--rounds", 50,
               "--matches", 3, "--out", "out")
    assert "10 stored matches could not be trusted" in rps(*command)
    replayed = journal.read_bytes()
    assert replayed.startswith(lines)
    assert scores_in("out") == scores_in(stored)
    assert "mirror" in Path("out/report.html").read_text()
    assert "trusted" not in rps(*command) and journal.read_bytes() == replayed


@pytest.mark.parametrize(("folder", "names", "shown"), [
    ("rps", ("cycle", "rock"), "Round 2: cycle plays paper, rock plays rock"),
    ("rps", ("cycle", "spock"), "spock failed: illegal move"),
    ("nim", ("random", "perfect"), "threw away a win")])
def test_moves_of_format_1_replay(folder, names, shown):
    assert shown in rps("replay", FIXTURES / "moves-1" / folder, *names)
