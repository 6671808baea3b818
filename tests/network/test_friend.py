"""Real processes and real sockets, on loopback alone."""

import os
import re
import signal
import socket
from contextlib import ExitStack, closing
from importlib import import_module
from pathlib import Path
from select import select
from subprocess import PIPE, Popen
from threading import Thread

import pexpect
import pytest

from tests.games import UNBEATEN
from tests.helpers import (
    BARE,
    altered,
    bot,
    finish,
    rps,
    terminal,
    wait_for_prompt,
    windows_lacks,
    write,
)
from tests.network.peer import NONCE, Peer, Relay, connect, hosting

HASTY = altered({"cli.friend_game.GIVE_UP_SECONDS": 1,
                 "cli.friend_game.GOODBYE_SECONDS": 0.5,
                 "network.session.PING_SECONDS": 0.1,
                 "network.connection.SILENCE_SECONDS": 1})
# The last goodbye can be cut too, and is then waited for in vain.
CURT = altered({"cli.friend_game.LAST_RESULT_SECONDS": 3})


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


def play(ann, bo, moves="pr"):
    for each, move in zip((ann, bo), moves):
        each.expect("move> ")
        each.sendline(move)
    for each in (ann, bo):
        each.expect("Score: ")


def ann_ahead(*ending, guest=(), command=BARE):
    """Return both terminals and the line to join with, at 2 to 0."""
    ann, line = at_terminals(*ending, command=command)
    bo = terminal("join", *line, "--name", "Bo", *guest, command=command)
    for _ in range(2):
        play(ann, bo)
    return ann, bo, line


def is_unfinished(said, why, score):
    return (f"unfinished: {why}." in said and f"Score so far: {score}" in said
            and "the game" not in said and "forfeit" not in said)


def test_two_people_play_a_match_and_a_rematch_from_a_bare_clone():
    write("ann.csv", "player_move,opponent_move\nr,r\n")
    ann, line = at_terminals("--best-of", 1, "--save", "ann.csv")
    bo = terminal("join", *line, "--name", "Bo", command=BARE)
    bo.expect("Bo against Ann, best of 1")
    ann.expect("move> ")
    ann.sendline("r")
    ann.expect("Waiting for Bo to move")
    bo.expect("Ann has moved")
    bo.sendline("p")
    for each in (ann, bo):
        each.expect("Round 1: .*Bo wins the game.*again")
        each.sendline("what?\ny")
    play(ann, bo, "sr")
    ann.expect("Matches won: Ann 0, Bo 2.*again")
    bo.expect("Matches won: Bo 2, Ann 0.*again")
    bo.sendline("n")
    finish(bo)
    assert "Bo left" in finish(ann)
    assert rows("ann.csv")[1:] == [["rock", "paper"], ["scissors", "rock"]]


@pytest.mark.slow
@pytest.mark.parametrize("leave", ["quit\r", "\x03", "\x04"])
def test_a_match_that_is_left_has_no_winner(leave):
    ann, bo, _ = ann_ahead("--best-of", 5)
    wait_for_prompt(ann)
    ann.send(leave)
    assert is_unfinished(finish(ann, status=130 * (leave == "\x03")),
                         "you left", "Ann 2, Bo 0")
    assert is_unfinished(finish(bo), "Ann left", "Bo 0, Ann 2")


@pytest.mark.slow
@pytest.mark.parametrize("leaver", [0, 1])
def test_a_game_with_no_set_end_finishes_on_quit(leaver):
    *sides, _ = ann_ahead()
    sides[leaver].expect("move> ")
    sides[leaver].sendline("quit")
    for each in sides:
        assert "Ann wins the game" in finish(each)


@pytest.mark.slow
@pytest.mark.parametrize("ending", [(), ("--best-of", 5)])
def test_leaving_a_friend_who_has_moved_and_sleeps_decides_nothing(ending):
    ann, bo, _ = ann_ahead(*ending, command=HASTY)
    bo.expect("move> ")
    bo.sendline("r")
    ann.expect("Bo has moved")
    bo.kill(signal.SIGSTOP)
    ann.sendline("quit")
    assert "match is unfinished" in finish(ann)
    bo.kill(signal.SIGCONT)
    assert is_unfinished(finish(bo), "Ann left", "Bo 0, Ann 2")


@pytest.mark.slow
@pytest.mark.parametrize("sleeper", [0, 1])
def test_people_wait_out_a_long_sleep(sleeper):
    *sides, _ = ann_ahead("--best-of", 5, command=HASTY)
    awake = sides[1 - sleeper]
    sides[sleeper].kill(signal.SIGSTOP)
    awake.expect("connection is lost")
    awake.sendline("rp"[sleeper])
    assert awake.expect([pexpect.EOF, pexpect.TIMEOUT], timeout=2) == 1
    sides[sleeper].kill(signal.SIGCONT)
    sides[sleeper].sendline("pr"[sleeper])
    for each in sides:
        each.expect("Ann wins the game")
        each.close()


@pytest.mark.slow
def test_a_restarted_guest_carries_on_and_saves_no_round_twice():
    save = ("--save", "bo.csv")
    ann, bo, line = ann_ahead("--best-of", 5, "--save", "ann.csv", guest=save)
    bo.expect("move> ")
    bo.sendline("s")
    ann.expect("Bo has moved")
    bo.kill(signal.SIGKILL)
    ann.expect("connection is lost")
    bo.close()
    bo = terminal("join", *line, *save)
    bo.expect("Carrying on after 2 rounds.  Score: You 0, Ann 2")
    play(ann, bo)
    for each in (ann, bo):
        each.expect("Ann wins the game.*again")
    bo.sendline("n")
    finish(bo)
    assert "Bo left" in finish(ann)
    assert rows("ann.csv") == [["paper", "rock"]] * 3
    assert rows("bo.csv") == [["rock", "paper"]] * 3


@pytest.mark.slow
@windows_lacks("SIGHUP")
@pytest.mark.parametrize("how", ["SIGTERM", "SIGHUP", "end of input"])
def test_a_guest_whose_window_was_closed_can_come_back(how):
    if how == "end of input" and "libedit" in import_module(
            "readline").__doc__:
        pytest.skip("libedit's input() never returns from a closed terminal")
    # Under a shell, a closed terminal ends the input before any signal.
    handler = signal.signal(signal.SIGHUP, signal.SIG_DFL
                            if how == "SIGHUP" else signal.SIG_IGN)
    try:
        ann, bo, line = ann_ahead("--best-of", 5)
    finally:
        signal.signal(signal.SIGHUP, handler)
    wait_for_prompt(bo)
    if how == "end of input":
        bo.ptyproc.fileobj.close()
    else:
        bo.kill(getattr(signal, how))
    ann.expect("connection is lost")
    bo = terminal("join", *line)
    bo.expect("Carrying on after 2 rounds")
    play(ann, bo)
    for each in (ann, bo):
        each.expect("Ann wins the game")
        each.close()


@pytest.mark.slow
def test_quitting_after_the_friend_has_died_is_no_loss():
    ann, bo, _ = ann_ahead("--best-of", 5)
    bo.kill(signal.SIGKILL)
    ann.expect("connection is lost")
    ann.sendline("quit")
    assert is_unfinished(finish(ann), "the connection was lost, and you left",
                         "Ann 2, Bo 0")


@pytest.mark.slow
def test_a_guest_is_told_of_a_round_that_the_host_left_unopened():
    ann, bo, _ = ann_ahead("--best-of", 5, command=HASTY)
    ann.expect("move> ")
    ann.sendline("p")
    bo.expect("Ann has moved")
    ann.kill(signal.SIGSTOP)
    bo.sendline("s")
    bo.expect("Waiting for")
    bo.sendline("quit")
    assert "Round 3 was left unopened, after your move" in finish(bo)
    ann.close(force=True)


@pytest.mark.slow
def test_a_move_typed_while_waiting_is_not_played_in_the_next_round():
    ann, bo, _ = ann_ahead("--rounds", 4)
    ann.expect("move> ")
    ann.send("s\rp\r")
    ann.expect("already sealed")
    os.write(ann.child_fd, b"\xff\r")
    ann.expect("already sealed")
    bo.sendline("r")
    ann.expect("Round 3: .*rock crushes scissors")
    bo.expect("Round 3.*move> ")
    bo.sendline("r")
    ann.expect("Bo has moved")
    ann.sendline("r")
    ann.expect("Round 4: .*Draw")


def test_piped_moves_are_played_in_order():
    with hosting("--player", "rock", "--rounds", 3) as (_, *line):
        said = rps("join", *line, typed="p\ns\nr\n")
    assert re.findall(r"You play (\w+)", said) == ["paper", "scissors", "rock"]


@pytest.mark.slow
@pytest.mark.parametrize("ending", [(), ("--rounds", 9)])
def test_a_bot_that_fails_leaves_the_match_unfinished(ending):
    bot("boom.py", "assert self.rounds < 2; return 'paper'")
    with hosting("--player", "rock", *ending) as (host, *line):
        assert is_unfinished(rps("join", *line, "--player", "boom.py",
                                 status=1), "you left", "boom 2, rock 0")
        assert is_unfinished(ended(host), "boom left", "rock 0, boom 2")


@pytest.mark.slow
def test_control_c_works_while_waiting_and_the_friend_is_told():
    ann, line = at_terminals()
    bo = terminal("join", *line, "--player", "cycle")
    for _ in range(5):  # a bot plays on for as long as the person does
        ann.expect("move> ")
        ann.sendline("r")
    bo.expect("Round 5.*Waiting for Ann")
    bo.sendintr()
    assert "cycle wins the game" in finish(bo, status=130)
    assert re.search("(?s)cycle left.*cycle wins the game", finish(ann))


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
@pytest.mark.parametrize("nth", range(12, 20))
def test_no_round_is_lost_or_repeated_wherever_the_connection_is_cut(nth):
    with hosting("--player", "random", "--rounds", 9, "--save",
                 "host.csv", command=CURT) as (host, place, code):
        relay = Relay(place, nth)
        rps("join", relay.place, code, "--player", "random", "--save", "g.csv")
        assert "connection is back" in ended(host) and relay.cuts > 1
    assert rows("host.csv") == [row[::-1] for row in rows("g.csv")]
    assert len(rows("g.csv")) == 9
    assert code.replace("-", "") not in str(relay.lines).replace("-", "")


@pytest.mark.slow
@pytest.mark.parametrize(("cheat", "words"), [
    ({"sealed": "rock"}, "not what was sealed, in round 1, and so forfeits"),
    ({"round_": 2}, "not what was sealed"), ({"match": 2}, "not what was"),
    ({"side": "host"}, "not what was sealed"),
    ({"move": "well\x1b"}, r"'well\x1b', which is not a move"),
    ({"then": "seal"}, "unfinished: cheat's rps broke the protocol"),
    ({"then": "eval"}, "not in the protocol"), ({}, "cheat wins the game")])
def test_a_cheat_is_caught(cheat, words):
    with (hosting("--player", "rock", "--rounds", 1) as (host, *line),
          closing(Peer(*line).join()) as peer):
        assert peer.hear()["type"] == "seal"
        move = cheat.get("move", "paper")
        own = peer.hash_of(cheat.get("sealed", move), **{
            name: cheat[name] for name in cheat.keys() & {"round_", "match",
                                                          "side"}})
        peer.send("seal", hash=own)
        peer.send(cheat.get("then", "open"), hash=own, move=move, nonce=NONCE)
        if not cheat:
            peer.send("bye", finish=False)
            peer.send("done")
        said = ended(host, status=bool(cheat))
    assert words in said and ("wins the game" in said) != bool(cheat)
    assert ("forfeits" in said) == bool(cheat and "then" not in cheat)


@pytest.mark.slow
def test_the_host_shows_no_move_first_and_has_one_guest_at_a_time():
    with (hosting("--player", "rock", "--rounds", 1) as (_, *line),
          closing(Peer(*line).join()) as peer):
        assert peer.hear().keys() == {"type", "hash"}
        peer.send("seal", hash=peer.hash_of("scissors"))
        assert not select([peer.socket], [], [], 0.3)[0]
        assert "someone else has joined" in rps("join", *line, command=HASTY,
                                                status=1)
        peer.send("open", move="scissors", nonce=NONCE)
        assert peer.hear()["host"] == "rock"


@pytest.mark.slow
def test_a_bot_gives_up_on_a_silent_friend_but_waits_for_a_slow_one():
    ann, line = at_terminals(command=HASTY)
    bo = terminal("join", *line, "--player", "rock", command=HASTY)
    assert bo.expect(["lost", pexpect.TIMEOUT], timeout=2.5) == 1
    ann.close()
    bo.close()
    with (hosting("--player", "rock", command=HASTY) as (host, *line),
          closing(Peer(*line).join("\x1b[2J" + "x" * 99))):
        said = ended(host)
    assert is_unfinished(said, "the connection was lost", "rock 0")
    assert "for up to 1 s" in said
    assert "\x1b[2J" not in said and "x" * 41 not in said


@pytest.mark.slow
def test_a_host_whose_output_is_closed_still_gives_up_on_a_lost_friend():
    with Popen([*HASTY, "host", "--listen", "127.0.0.1", "--port", "0",
                "--player", "rock"], stdout=PIPE, text=True) as host:
        try:
            host.stdout.readline()
            with closing(Peer(*host.stdout.readline().split()[-2:])) as peer:
                peer.join()
                while "Waiting" not in host.stdout.readline():
                    assert host.poll() is None
                host.stdout.close()
            assert host.wait(20) == 0
        finally:
            host.kill()


def test_strangers_neither_end_the_game_nor_flood_the_screen():
    with (hosting("--player", "rock") as (host, place, code),
          ExitStack() as held):
        for said in [b"", b"GET / HTTP/1.1\r\n\r\n", b"x" * 9000, *[b""] * 120,
                     *[b"rps 1 x\n", b"rps 2 0\n0 {}\n"] * 20]:
            held.enter_context(connect(place)).sendall(said)
        with closing(Peer(place, code, id_="\ud800")) as peer:
            assert peer.host_id is None
        assert "refused that code" in rps("join", place, "0" * 16, status=1)
        assert "Round 3" in rps("join", place, code, "--player", "cycle")
        said = ended(host)
    assert said.count("a wrong code") == said.count("version 1") == 1
    assert "lost" not in said


@pytest.mark.slow
def test_a_guest_who_cannot_play_leaves_the_host_waiting():
    write("spock.csv", "player_move,opponent_move\nlizard,spock\n")
    write("broken.py", "def (")
    with hosting("--player", "rock") as (host, *line):
        for words, cause in [("--save no/me.csv", "no does not exist"),
                             ("--save spock.csv", "'lizard', but must be"),
                             ("--player broken.py", "syntax error")]:
            assert cause in rps("join", *line, *words.split(), status=1)
        assert "Round 3" in rps("join", *line, "--player", "cycle")
        assert "lost" not in ended(host)
    # Nothing listens there now, so these are refused before any connection.
    assert "syntax error" in rps("join", *line, "--player", "broken.py",
                                 status=1)
    assert "does not exist" in rps("host", "--listen", "127.0.0.1", "--save",
                                   "no/me.csv", status=1)


@pytest.mark.slow
def test_each_failure_to_meet_gets_one_line():
    def answer(greeting, times):
        for _ in range(times):
            with server.accept()[0] as caller:
                caller.recv(99)
                caller.sendall(greeting)

    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        join = ("join", f"127.0.0.1:{port}", "0" * 16)
        said = [rps("host", "--listen", "127.0.0.1", "--port", port, status=1)]
        for how in [(b"rps 1 x\n", 1), (b"SSH-2.0\n", 1), (b"rps 2 x\n", 5)]:
            Thread(target=answer, args=how).start()
            said.append(rps(*join, status=1))
    said.append(rps(*join, status=1))
    for line, words in zip(said, ["--port 0", "version 1", "not rps host",
                                  "was cut", "cannot reach"], strict=True):
        assert words in line and line.count("\n") == 1
