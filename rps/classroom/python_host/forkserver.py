"""A warm, clean interpreter that forks bots and clears up after them.

It holds nothing of any match. When its socket closes, even because rps was
killed outright, it ends every bot. Linux only.
"""

import ctypes
import gc
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from rps.catalogue import GAMES
from rps.classroom.games import bot_game
from rps.classroom.limits import kill_group, scratch_environment
from rps.classroom.python_host.start import become, never_returning

PR_SET_CHILD_SUBREAPER = 36
LONGEST_REQUEST = 99

Scratches = dict[int, str]  # by process id


def main() -> None:
    """Answer requests on the socket that is standard input."""
    # Adopt whatever a bot leaves behind, even outside its process group.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    # What every match needs, and no more: each page makes a fork dearer.
    import_module("rps.classroom.python_host.server")
    import_module("rps.classroom.python_host.observer")
    for name in GAMES:
        bot_game(name)
    gc.freeze()  # so that collecting in a child copies none of these pages
    live: Scratches = {}
    channel = socket.socket(fileno=0)
    try:
        with suppress(ConnectionError):
            while _serve(channel, live):
                pass
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        for pid in list(live):
            _end(pid, live)


def _serve(channel: socket.socket, live: Scratches) -> bool:
    message, streams, _, _ = socket.recv_fds(channel, LONGEST_REQUEST, 4)
    if not message:
        return False
    number, pid = json.loads(message)
    answer: int | str | None
    try:
        answer = _start(streams, live) if streams else _end(pid, live)
    except OSError as error:
        answer = str(error)[:500]
    for stream in streams:
        os.close(stream)
    channel.send(json.dumps([number, answer]).encode())
    return True


def _start(streams: list[int], live: Scratches) -> int:
    scratch = tempfile.mkdtemp(prefix="rps-")
    pid = os.fork()
    if pid == 0:
        with never_returning():
            _become(streams, scratch)
    live[pid] = scratch
    return pid


def _become(streams: list[int], scratch: str) -> NoReturn:
    os.setsid()
    job_file = streams.pop()
    job = json.loads(os.pread(job_file, os.fstat(job_file).st_size, 0))
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(scratch)
    os.environ.update(scratch_environment(scratch))
    tempfile.tempdir = None  # forget this server's
    if job["sandbox"]:
        command, environment = job["sandbox"]
        os.set_inheritable(job_file, True)
        os.execve(command[0], [*command, str(job_file)], environment)
    os.close(job_file)
    become(job)


def _end(pid: int, live: Scratches) -> int | None:
    if pid not in live:
        return None
    kill_group(pid)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    scratch = live.pop(pid)
    while orphans := _children() - live.keys():
        for orphan in orphans:
            kill_group(orphan)
            os.waitpid(orphan, 0)
    try:
        os.rmdir(scratch)  # most are empty, and this is much quicker
    except OSError:
        shutil.rmtree(scratch, ignore_errors=True)
    return status


def _children() -> set[int]:
    try:
        with open(f"/proc/self/task/{os.getpid()}/children", "rb", 0) as file:
            return set(map(int, file.read().split()))
    except OSError:  # a kernel built without this file
        return set()
