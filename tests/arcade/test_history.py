import re
from pathlib import Path

import pytest

from rps.adaptive import AdaptivePlayer
from rps.campaign.saved_rounds import SavedRounds
from rps.rules import CLASSIC
from rps.savefile.side_files import side_folder
from tests.arcade.driver import HEADER, Visit, cracked, piloted, saved
from tests.helpers import write

WIN = CLASSIC.judge("paper", "rock")


@piloted
async def test_each_round_is_in_a_side_file_by_the_time_it_is_shown():
    async with Visit() as visit:
        visit.type("p")
        await visit.sees("YOU WIN", "Saving to me.csv")
        [side] = side_folder().glob("*.rounds")
        text = side.read_text()
    assert re.fullmatch(HEADER + r"paper,rock,win,rock,\d{4}-\d\d-\d\d\n",
                        text)
    assert Path("me.csv").read_text() == text


@piloted
async def test_the_records_cover_earlier_visits():
    write("me.csv", HEADER + "s,r,,cycle,\n" * 11 + "p,r,,rock,\n" * 10)
    async with Visit() as visit:
        visit.type("pt")
        await visit.sees("Best streak 11 wins",
                         "▲ won 100% of your last 11 rounds, and 0% of the 11")
        assert re.search(r"cycle +0 +11 +0 +0\.0%.*\n.*rock +11 +0 +0 +100",
                         visit.text)


@piloted
async def test_adaptive_hears_every_round_once(monkeypatch):
    heard, learn = [], AdaptivePlayer.learn
    monkeypatch.setattr(AdaptivePlayer, "learn", lambda self, *moves: (
        heard.append(moves[1]), learn(self, *moves)))
    write("me.csv", HEADER + "s,p,,cycle,\n" * 30)
    cracked("adaptive")
    async with Visit("adaptive") as visit:
        visit.type("s")
        await visit.sees("rock crushes scissors", "▸scissors")
        assert int(re.search(r"▸scissors +(\d+)%", visit.text)[1]) > 60
        visit.type("l1pp" "l7r" "t")
        await visit.sees("over 34 rounds")
    assert heard == ["scissors"] * 31 + ["paper", "paper", "rock"]


@piloted
async def test_two_arcades_both_keep_their_rounds():
    first = SavedRounds("me.csv")
    first.add(WIN, "cycle")
    async with Visit() as visit:
        visit.type("st")
        await visit.sees("Saving to me.csv", "over 2 rounds")
    first.add(WIN, "cycle")
    first.close()
    assert saved("opponent") == ["rock", "cycle", "cycle"]


@piloted
async def test_a_spoilt_file_is_named_and_left_alone():
    text = HEADER + "rock,banana,win,rock,\n"
    write("me.csv", text)
    async with Visit() as visit:
        visit.type("p")
        await visit.sees("YOU WIN", "! Your records cannot be read: me.csv, ")
    assert Path("me.csv").read_text() == text and "banana" in visit.summary
    write("me.csv", HEADER)
    SavedRounds("me.csv").close()
    assert saved("result") == ["win"]


def test_a_full_disk_is_reported_and_the_file_catches_up():
    resource = pytest.importorskip("resource")
    history = SavedRounds("me.csv")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(HEADER) + 5, limits[1]))
    try:
        history.add(WIN, "rock")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert history.is_in_trouble and "Cannot save" in history.status
    assert Path("me.csv").read_text() == HEADER
    history.add(WIN, "cycle")
    assert not history.is_in_trouble and "works again" in history.close()
    assert saved("opponent") == ["rock", "cycle"]


def test_a_data_folder_that_cannot_be_made():
    write("data", "a file")
    history = SavedRounds("data/rps/me.csv", make_folder=True)
    history.add(WIN, "rock")
    assert "cannot write data/rps/me.csv" in history.status
    assert history.rounds == [WIN]


def test_a_typed_games_file_keeps_its_columns():
    path = write("me.csv", "player_move,opponent_move,result\n")
    history = SavedRounds("me.csv")
    history.add(WIN, "rock")
    assert "no opponent column" in history.close()
    assert path.read_text().endswith("result\npaper,rock,win\n")
