"""Two bots over loopback: python -m tests.benchmarks.network"""

import socket
import subprocess
import sys
from statistics import median
from time import perf_counter

ROUNDS = 20_000
RPS = [sys.executable, "-m", "rps"]
# The baseline only swaps two short lines each way, for each round.
ECHO = f"""import socket, sys
link = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
for _ in range({2 * ROUNDS}): link.send(b"x"); link.recv(1)"""


def bare():
    with socket.create_server(("127.0.0.1", 0)) as server:
        start = perf_counter()
        with subprocess.Popen([sys.executable, "-c", ECHO,
                               str(server.getsockname()[1])]):
            link, _ = server.accept()
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for _ in range(2 * ROUNDS):
                link.send(b"x")
                link.recv(1)
    return ROUNDS / (perf_counter() - start)


def rps():
    with subprocess.Popen(
            [*RPS, "host", "--listen", "127.0.0.1", "--port", "0", "--player",
             "random", "--rounds", str(ROUNDS)], text=True,
            stdout=subprocess.PIPE) as host:
        host.stdout.readline()
        line, start = host.stdout.readline().split()[-3:], perf_counter()
        with subprocess.Popen([*RPS, *line, "--player", "cycle"],
                              stdout=subprocess.DEVNULL):
            assert f"Round {ROUNDS}:" in host.stdout.read()
    return ROUNDS / (perf_counter() - start)


plain, ours = map(median, zip(*((bare(), rps()) for _ in range(3))))
print(f"rounds a second: rps {ours:,.0f}, bare sockets {plain:,.0f}, "
      f"ratio {ours / plain:.2f}")
