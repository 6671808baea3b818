"""The line that the host shows, and reading it back as it was pasted."""

import re
import subprocess
import sys
from types import SimpleNamespace

import pytest

from rps.cli import join
from rps.network import terminal
from tests.helpers import COMMAND, linux_only, needs, rps, write

CODE = "k7m29xq4d3fa0wte"


@pytest.mark.parametrize(("words", "name", "port"), [
    ("10.0.0.2:80 k7m2-9xq4-d3fa-0wte", "10.0.0.2", 80),
    ("laptop k7m2 9xq4 d3fa Owte.", "laptop", 7877),
    ("::1 K7M2\u20139XQ4\u2011D3FA\u22120WTE", "::1", 7877),
    ('"[fd00::2]:80" k7m2\xa09xq4-d3fa-0wte. --name Bo', "fd00::2", 80)])
def test_a_line_is_read_as_people_paste_it(words, name, port, monkeypatch):
    monkeypatch.setattr(join, "Connector", lambda *given: given)
    assert join._parse(words.split(" "))[0] == (name, port, CODE)


def test_a_wrong_address_or_code_is_refused():
    assert "not HOST:PORT" in rps("join", "a:99999", CODE, status=2)
    assert "not the code" in rps("join", "a", CODE[1:], status=1)


def test_only_games_that_can_be_hosted_are_offered():
    assert "nim" not in rps("host", "--help")


def test_libedits_previous_line_is_not_shown_again(monkeypatch):
    for buffer, shown in [("rock\n", ""), ("ro", "ro")]:
        monkeypatch.setitem(sys.modules, "readline", SimpleNamespace(
            get_line_buffer=lambda buffer=buffer: buffer))
        assert terminal._line_so_far() == shown


# This runs in a network of its own, where no other machine can be reached.
ALONE = """
import subprocess, sys
setup, listen, *command = sys.argv[1:]
subprocess.run(f"ip link set lo up; {setup}", shell=True, check=True)
host = subprocess.Popen([*command, "host", "--player=rock", "--rounds=1",
                         f"--listen={listen}"], stdout=subprocess.PIPE,
                        text=True)
try:
    lines = [host.stdout.readline()]
    host.terminate()
    print(*lines, host.stdout.read(), sep="")
finally:
    host.kill()
"""
TWO_NETWORKS = ("ip link add wifi type veth peer name vpn && "
                "ip address add 10.1.0.2/24 dev wifi && "
                "ip address add 10.2.0.2/24 dev vpn && "
                "ip link set wifi up && ip link set vpn up && "
                "ip address add fd00::7/64 dev vpn")


def invitation(setup, listen=""):
    unshare = ["unshare", "--map-root-user", "--net"]
    if subprocess.run([*unshare, "sh", "-c", setup], check=False).returncode:
        pytest.skip("this machine cannot make such a network namespace")
    return rps(command=[*unshare, sys.executable, write("alone.py", ALONE),
                        setup, listen, *COMMAND])


@pytest.mark.slow
@linux_only
@needs("ip")
@pytest.mark.parametrize("listen", ["", "::", "0.0.0.0"])
def test_each_address_that_is_served_gets_a_line(listen):
    expected = {("wifi", "10.1.0.2"), ("vpn", "10.2.0.2")}
    if listen != "0.0.0.0":
        expected.add(("vpn", '"[fd00::7]'))
    assert set(re.findall(r"On (\w+) .*\n.* join (\S+):7877",
                          invitation(TWO_NETWORKS, listen))) == expected


@pytest.mark.slow
@linux_only
@needs("ip")
def test_with_no_address_the_host_is_told_how_to_look():
    said = invitation("true")
    assert "ip address" in said and "join ADDRESS:7877" in said
    assert "localhost" not in said and "127.0" not in said
