import csv
import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps.rules import CLASSIC
from rps.savefile.table import BadLine, read_table, row_of

HEADER = "player_move,opponent_move,result\n"
CLEAN = HEADER + "rock,paper,loss\nscissors,paper,win\nrock,rock,draw\n"
PLAYED = [CLASSIC.judge("rock", "paper"), CLASSIC.judge("scissors", "paper"),
          CLASSIC.judge("rock", "rock")]
SHAPES = {
    "clean": CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "quotes": '"' + CLEAN.replace(",", '", "').replace("\n", '"\n"')[:-1],
    "capitals": CLEAN.upper().replace("_", " "),
    "spaces": HEADER + CLEAN[len(HEADER):].replace(",", "\xa0, "),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n \n"),
    "title": 'My "games, 2026;;\nsep=,\n\n' + CLEAN,
    "no final newline": CLEAN[:-1],
    "letters": "player_move,opponent_move\nr,P\nS,p\nr,r",
    "no results typed": HEADER + "rock,paper\nscissors,paper,\nrock,rock",
    "columns": "note;Result;opponent_move;;player_move;x\n"
               '"café;\nnoir";loss;paper;;rock\n;w;paper;;scissors;1\n'
               "a note alone\n;;rock;;rock;=1+1",
    "a quoted word": HEADER + 'rock,paper,loss,"good" game\ns,p\nr,r\n',
    "past tense": CLEAN.replace("loss", "Lost").replace("win", "won"),
    "hyphens": CLEAN.replace("_", "-"),
    "camel case": CLEAN.replace("_m", "M"),
    "two files joined": CLEAN.replace("win\n", "win\n" + HEADER),
}
ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"]


def read(data):
    return read_table(data, CLASSIC)


def encoded(text, encoding):
    return ("\ufeff" * (encoding == "utf-16-be") + text).encode(encoding)


def reads_as_a_round(line):
    return re.fullmatch(r"\w+,(r|p|rock|paper)(,|,[wld]|,win|,loss|,draw)?",
                        line) is not None


def with_one_more(data):
    """Return the file as a game leaves it, after paper against rock."""
    table = read(data)
    row = row_of(CLASSIC.judge("paper", "rock"))
    return data[:table.size] + table.missing + table.layout.encode([row])


@pytest.mark.parametrize(("shape", "encoding"), list(product(SHAPES,
                                                             ENCODINGS)))
def test_a_file_as_people_save_it_reads_and_grows(shape, encoding):
    data = encoded(SHAPES[shape], encoding)
    assert read(data).rounds == PLAYED
    grown = with_one_more(data)
    assert grown.startswith(data)
    assert read(grown).rounds == [*PLAYED, CLASSIC.judge("paper", "rock")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_cut_at_any_byte_keeps_every_whole_row(encoding, newline):
    data = CLEAN.replace("\n", newline).encode(encoding)
    for size in range(2, len(data)):
        text = data[:size].decode(encoding, "ignore")
        lines = text.split()[1:]
        whole = sum(row.startswith(line) and reads_as_a_round(line)
                    for row, line in zip(CLEAN.split()[1:], lines))
        assert read(with_one_more(data[:size])).rounds == [
            *PLAYED[:whole], CLASSIC.judge("paper", "rock")], text


@pytest.mark.parametrize("header", [HEADER, "player_move,opponent_move\n"])
@pytest.mark.parametrize("last", ["rock,s", "rock,scissors", "rock,s,w"])
def test_a_typed_last_row_needs_no_newline(header, last):
    data = f"{header}rock,paper,loss\n{last}".encode()
    assert read(data).rounds[1:] == [CLASSIC.judge("rock", "scissors")]
    assert with_one_more(data).startswith(data + b"\n")


@pytest.mark.parametrize("name", ["=1+1", "-x", "@a", 'a,"b";c', "'s", "zoë"])
def test_an_opponents_name_stays_text_and_reads_back(name):
    header = "player_move,opponent_move,Opponent\n"
    row = read(header.encode()).layout.encode(
        [row_of(PLAYED[0], name)]).decode()
    assert read((header + row).encode()).opponents == [name]
    [[_, _, cell]] = csv.reader([row])
    assert cell[0] not in "=+-@"


def test_zeros_left_by_a_power_cut_are_set_aside():
    table = read(CLEAN.encode() + b"ro" + bytes(100))
    assert (table.rounds, table.size) == (PLAYED, len(CLEAN))


@pytest.mark.parametrize(("text", "message"), [
    (CLEAN + "lizard,rock,win\n", "line 5: player_move is 'lizard'"),
    (CLEAN + "rock,lizard,win", "line 5: opponent_move is 'lizard'"),
    (CLEAN + "rock,pap\nrock,rock,draw\n", "line 5: opponent_move is 'pap'"),
    (CLEAN + "rock,paper,win", "line 5: the result says win, but rock"),
    (CLEAN + "rock,paper,yes\n", "line 5: the result is 'yes'"),
    ("Title\n\n" + HEADER + "\nrock\n", "line 5: opponent_move is empty"),
    (HEADER + 'r,r,,"note\nr,p\n', "line 2: a quote is opened"),
    (HEADER + 'r,r,,"\nr,p,,"\n', "line 2: a quote is opened"),
    ("Title\nplayer_move,oponent_move\n", "line 2: this is not a saved"),
    (HEADER[:-1] + ",result\n", "line 1: two columns are named result"),
    ("name,grade\nx,1\n", "not a saved game"),
    ("\0" * 50, "not a saved game"),
    pytest.param(HEADER + "r,r,," + "x" * 200_000 + "\n", "line 2: field",
                 id="huge cell")])
def test_a_bad_file_gets_its_line_and_cause(text, message):
    with pytest.raises(BadLine, match=message):
        read(text.encode())


@given(st.lists(st.sampled_from(
    ["rock", "p", "win", "loss", ",", ",", "\n", "\r", '"', " ", "\0", "é",
     "rock,paper,loss\n", "r,r"]), max_size=12))
def test_whatever_is_accepted_can_be_added_to(pieces):
    data = (HEADER + "".join(pieces)).encode()
    try:
        before = read(data).rounds
    except BadLine as refusal:
        assert str(refusal).startswith("line ")
    else:
        assert read(with_one_more(data)).rounds == [
            *before, CLASSIC.judge("paper", "rock")]
