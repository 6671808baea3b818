"""Real processes and real sockets, on loopback alone."""

import json
import socket
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from select import select
from subprocess import PIPE, Popen
from threading import Thread

import pexpect
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps.network.wire import FIELDS, Nonsense, parse
from tests.games import UNBEATEN
from tests.helpers import (
    BARE,
    altered,
    bot,
    finish,
    rps,
    terminal,
    wait_until,
    write,
)
from tests.network.peer import NONCE, Peer, Relay, connect, hosting

HASTY = altered({"network.link.PATIENCE": 0.5, "network.link.PING_EVERY": 0.1,
                 "network.wire.SILENCE": 1})
# The last acknowledgement can be cut too, and is then waited for in vain.
CURT = altered({"cli.friend_game.LONG_GOODBYE": 2})


def ended(host, status=0):
    output = host.communicate(timeout=60)[0]
    assert host.returncode == status and "Traceback" not in output, output
    return output


def rows(file):
    return [line.split(",")[:2] for line in Path(file).read_text().split()[1:]]


def at_terminals(*arguments, command=BARE):
    host = terminal("host", "--listen", "127.0.0.1", "--port", 0, "--name",
                    "Ann", *arguments, command=command)
    host.expect(r"join (\S+) (\S+)\r")
    return host, host.match.groups()


def test_two_people_play_a_match_and_a_rematch_from_a_bare_clone():
    ann, line = at_terminals("--best-of", 1, "--save", "ann.csv")
    bo = terminal("join", *line, "--name", "Bo", command=BARE)
    bo.expect("Bo against Ann, best of 1")
    ann.expect("move> ")
    ann.sendline("r")
    ann.expect("Waiting for Bo to move")
    bo.expect("Ann has moved")
    bo.sendline("p")
    for each in (ann, bo):
        each.expect("Bo wins the game.*again")
        each.sendline("what?\ny")
    bo.expect("move> ")
    bo.sendline("s")
    bo.expect("Waiting for Ann")
    bo.sendline("quit")
    finish(bo)
    assert "Bo has left" in finish(ann)
    assert rows("ann.csv") == [["rock", "paper"]]


@pytest.mark.parametrize("leave", ["quit\r", "\x03"])
def test_whoever_leaves_a_match_loses_it_though_ahead(leave):
    ann, line = at_terminals("--best-of", 5)
    bo = terminal("join", *line, "--player", "rock")
    ann.expect("move> ")
    ann.sendline("p")
    ann.expect("move> ")
    ann.send(leave)
    for said in (finish(ann, status=130 * (leave == "\x03")), finish(bo)):
        assert "Ann forfeits the match" in said and "rock wins the g" in said


def test_a_bot_that_fails_while_ahead_loses_the_match():
    bot("boom.py", "assert self.rounds < 2; return 'paper'")
    with hosting("--player", "rock", "--rounds", 9) as (host, *line):
        rps("join", *line, "--player", "boom.py", status=1)
        assert "rock wins the game" in ended(host)


def test_control_c_works_while_waiting_and_the_friend_is_told():
    ann, line = at_terminals()
    bo = terminal("join", *line, "--player", "cycle")
    for _ in range(5):  # a bot plays on for as long as the person does
        ann.expect("move> ")
        ann.sendline("r")
    bo.expect("Round 5.*Waiting for Ann")
    bo.sendintr()
    finish(bo, status=130)
    assert "cycle has left" in finish(ann)


@pytest.mark.slow
@pytest.mark.parametrize("listen", ["::1", "localhost"])
def test_two_bots_play_the_hosts_invented_game(listen):
    if listen == "::1" and not socket.has_dualstack_ipv6():
        pytest.skip("this machine has no IPv6")
    bot("mine.py", "return self.rulebook.moves[-1]")
    with hosting("--game", write("odd.txt", UNBEATEN), "--player", "rock",
                 "--lead", 4, listen=listen) as (host, place, code):
        said = rps("join", place, code.upper(), "--player", "mine.py")
        assert "Final score: mine 0, rock 4" in said
        assert "Final score: rock 4, mine 0" in ended(host)


@pytest.mark.slow
@pytest.mark.parametrize("nth", range(4, 12))
def test_no_round_is_lost_or_repeated_wherever_the_connection_is_cut(nth):
    with hosting("--player", "random", "--rounds", 6, "--save",
                 "host.csv", command=CURT) as (host, place, code):
        relay = Relay(place, nth)
        rps("join", relay.place, code, "--player", "random", "--save", "g.csv",
            command=CURT)
        assert "connection is back" in ended(host) and relay.cuts > 1
    assert rows("host.csv") == [row[::-1] for row in rows("g.csv")]
    assert len(rows("g.csv")) == 6
    assert code.replace("-", "") not in str(relay.lines).replace("-", "")


@pytest.mark.slow
@pytest.mark.parametrize(("cheat", "words"), [
    ({"sealed": "rock"}, "not what was sealed"),
    ({"round_": 2}, "not what was sealed"), ({"game": 2}, "not what was"),
    ({"mirror": True}, "not what was sealed"),
    ({"move": "well\x1b"}, r"'well\x1b', which is not a move"),
    ({"then": "seal"}, "sent seal out of turn"),
    ({"then": "eval"}, "not in the protocol"),
    ({"then": "bye"}, "left round 1 unopened"), ({}, "cheat wins the game")])
def test_a_cheat_is_caught(cheat, words):
    with (hosting("--player", "rock", "--rounds", 1) as (host, *line),
          closing(Peer(*line).sit_down()) as peer):
        theirs, move = peer.hear(), cheat.get("move", "paper")
        own = peer.hash_of(cheat.get("sealed", move), cheat.get("round_", 1),
                           cheat.get("game", 1))
        peer.send("seal", hash=theirs["hash"] if "mirror" in cheat else own)
        opened = peer.hear()
        if "mirror" not in cheat:
            opened |= {"move": move, "nonce": NONCE}
        peer.send(cheat.get("then", opened.pop("type")), hash=own, **opened)
        if not cheat:
            peer.send("bye")
        said = ended(host, status=bool(cheat))
    assert words in said and ("wins the game" in said) != bool(cheat)


def test_a_friend_who_is_lost_before_seeing_a_move_forfeits_nothing():
    ann, line = at_terminals(command=HASTY)
    with closing(Peer(*line).sit_down("Ann")) as peer:
        peer.send("seal", hash="")
    ann.expect("connection is lost")
    ann.sendline("r")
    said = finish(ann)
    assert "left unopened" in said and "forfeits" not in said


def test_a_move_is_not_shown_before_the_other_is_sealed_and_a_seal_stands():
    with hosting("--player", "rock", "--rounds", 1) as (host, *line):
        with closing(Peer(*line).sit_down()) as peer:
            assert peer.hear().keys() == {"type", "hash"}
            assert not select([peer.socket], [], [], 0.3)[0]
            with pytest.raises(ConnectionRefusedError):  # it listens no more
                connect(line[0])
            peer.send("seal", hash=peer.hash_of("scissors"))
            assert peer.hear()["move"] == "rock"
        while "lost" not in host.stdout.readline():
            assert host.poll() is None
        wait_until(lambda: is_listening(line[0]))
        with closing(Peer(*line, id_="another")) as other:
            assert other.host_id is None
        with closing(Peer(*line, heard=4)) as peer:
            peer.send("open", move="paper", nonce=NONCE)
            assert "not what was sealed" in ended(host, status=1)


def is_listening(place):
    with suppress(ConnectionRefusedError), connect(place):
        return True
    return False


@pytest.mark.slow
def test_a_silent_friend_is_noticed_but_a_slow_one_is_waited_for():
    ann, line = at_terminals(command=HASTY)
    bo = terminal("join", *line, command=HASTY)
    ann.expect("move> ")
    assert ann.expect(["lost", pexpect.TIMEOUT], timeout=2) == 1
    ann.close()
    bo.close()
    ann, line = at_terminals(command=HASTY)
    with closing(Peer(*line).sit_down("\x1b[2J" + "x" * 99)) as peer:
        peer.send("seal", hash="")
        said = finish(ann)
    assert "has not come back" in said and "left unopened" in said
    assert "\x1b[2J" not in said and "x" * 41 not in said


def test_a_host_whose_output_is_closed_still_gives_up_on_a_lost_friend():
    with Popen([*HASTY, "host", "--listen", "127.0.0.1", "--port", "0",
                "--player", "rock"], stdout=PIPE, text=True) as host:
        try:
            host.stdout.readline()
            with closing(Peer(*host.stdout.readline().split()[-2:])) as peer:
                peer.sit_down()
                while "Waiting" not in host.stdout.readline():
                    assert host.poll() is None
                host.stdout.close()
            assert host.wait(20) == 0
        finally:
            host.kill()


def test_strangers_neither_end_the_game_nor_hold_up_the_friend():
    with (hosting("--player", "rock") as (host, place, code),
          ExitStack() as held):
        for said in [b"", b"GET / HTTP/1.1\r\n\r\n", b"x" * 9000, b"rps 2 x\n",
                     b"rps 1 0\n0 {}\n", *[b""] * 120]:
            held.enter_context(connect(place)).sendall(said)
        assert "refused that code" in rps("join", place, "0" * 16, status=1)
        assert "Round 3" in rps("join", place, code, "--player", "cycle")
        assert "lost" not in ended(host)


def test_a_file_that_cannot_be_saved_wastes_no_invitation():
    save = ("--save", "no/me.csv")
    with hosting("--player", "rock") as (host, *line):
        for words in (["host", "--listen", "127.0.0.1"], ["join", *line]):
            assert rps(*words, *save, status=1) == (
                "rps: cannot write no/me.csv: the folder no does not exist\n")
        assert "Round 3" in rps("join", *line, "--player", "cycle")
        ended(host)


@pytest.mark.slow
def test_each_failure_to_meet_gets_one_line():
    def answer(greeting):
        with server.accept()[0] as caller:
            caller.recv(99)
            caller.sendall(greeting)

    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        join = ("join", f"127.0.0.1:{port}", "0" * 16)
        said = [rps("host", "--listen", "127.0.0.1", "--port", port, status=1)]
        for greeting in (b"rps 2 x\n", b"SSH-2.0\n"):
            Thread(target=answer, args=[greeting]).start()
            said.append(rps(*join, status=1))
    said.append(rps(*join, status=1))
    for line, words in zip(said, ["--port 0", "version 2", "not rps host",
                                  "cannot reach"], strict=True):
        assert words in line and line.count("\n") == 1


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=5)
NEARLY = st.one_of(st.fixed_dictionaries({"type": st.just(kind) | JSON},
                                         optional=dict.fromkeys(fields, JSON))
                   for kind, fields in FIELDS.items())


@pytest.mark.slow
@given(st.binary() | st.just(b"[" * 4000)
       | (JSON | NEARLY).map(lambda data: json.dumps(data).encode()))
def test_any_bytes_are_a_well_typed_message_or_nonsense(text):
    with suppress(Nonsense):
        message = parse(text)
        kind = message.pop("type")
        assert {name: type(value)
                for name, value in message.items()} == FIELDS[kind]
