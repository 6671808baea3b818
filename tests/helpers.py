"""Running the real command, and writing the files that it is given."""

import csv
import ctypes
import io
import json
import locale
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from textwrap import dedent
from time import monotonic, sleep
from zipfile import ZIP_DEFLATED, ZipFile

import pexpect
import pytest

from rps.support.advice import command_line

ROOT = Path(__file__).resolve().parents[1]
COMMAND = [sys.executable, "-m", "rps"]
BARE = [sys.executable, "-S", "-m", "rps"]  # sees no installed package
PYTHON = command_line(sys.executable)
BEATEN_BY = {"rock": "paper", "paper": "scissors", "scissors": "rock"}
IS_WINDOWS = sys.platform == "win32"
# Seconds. Off Linux, starting a bot is on its clock, and so is a busy machine.
SHORT_CLOCK = 0.75 if sys.platform == "linux" else 2
IS_WINE = IS_WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")


def words_of(arguments):
    """Unless told otherwise: few matches, and no sandbox."""
    words = list(map(str, arguments))
    if words[:1] == ["tournament"]:  # a later option overrides this
        words[1:1] = ["--matches", "10"]
    if words[:1] in (["check"], ["tournament"]) and not any(
            word.endswith("-sandbox") for word in words):
        words.insert(1, "--no-sandbox")
    return words


def altered(settings):
    """Return the command, with some "module.name" of rps given a new value."""
    lines = [f"import rps.{name.rpartition('.')[0]}; rps.{name} = {value}"
             for name, value in settings.items()]
    return [sys.executable, "-c", "; ".join(
        [*lines, "import rps.cli", "raise SystemExit(rps.cli.main())"])]


def rps(*arguments, typed="", status=0, command=COMMAND, **options):
    """Run rps, check how it ends, and return all that it printed."""
    done = subprocess.run(
        [*command, *words_of(arguments)], timeout=300, check=False,
        input=typed if isinstance(typed, bytes) else typed.encode(),
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
    output = done.stdout.decode(locale.getpreferredencoding(False)).replace(
        os.linesep, "\n")
    assert "Traceback (most" not in output, output
    assert done.returncode == status, output
    return output


def start(*arguments, command=COMMAND):
    """Start rps in a session of its own, with pipes."""
    return subprocess.Popen(
        [*command, *words_of(arguments)], start_new_session=True, text=True,
        stdin=subprocess.PIPE, stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT)


def terminal(*arguments, command=COMMAND):
    """Start rps in a pseudo-terminal, 80 columns wide."""
    if IS_WINDOWS:
        pytest.skip("Windows has no pseudo-terminals")
    return pexpect.spawn(command[0], [*command[1:], *words_of(arguments)],
                         encoding="utf-8", codec_errors="replace", timeout=60,
                         dimensions=(24, 80))


def in_a_shell(*arguments):
    """Start rps from bash, which can suspend it."""
    shell = terminal(command=["bash", "--norc", "-i"])
    shell.sendline(command_line(*COMMAND, *arguments))
    return shell


def wait_for_prompt(child):
    """Wait until the game has prompted for a move, and is waiting for a key.

    Call this before sending a signal. If a signal arrives after input() has
    printed its prompt but before it waits, Python handles it only after Enter.
    """
    child.expect("move> ")
    status = Path(f"/proc/{child.pid}/status")
    if status.exists():
        wait_until(lambda: "S (sleeping)" in status.read_text())
    else:  # Only Linux has /proc.
        sleep(0.2)


def finish(child, status=0):
    """Wait for a terminal's program to end, and return its last output."""
    child.expect(pexpect.EOF)
    child.close()
    assert "Traceback" not in child.before
    assert child.exitstatus == status
    return child.before


def write(name, text):
    """Write a file, and any folders that it needs."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes)
                     else dedent(text).lstrip("\n").encode())
    return path


def copy_folder(folder, to):
    shutil.copytree(folder, to, copy_function=shutil.copy,  # Wine lacks copy2
                    ignore=shutil.ignore_patterns("__pycache__"))


def use_a_copy_of_rps(monkeypatch):
    """Make the working folder a clone, and run that one."""
    copy_folder(ROOT / "rps", "rps")
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()))


def bot(name, move, top=""):
    """Write a one-class bot whose move() has the one-line body `move`."""
    return write(name, f"import os, random, sys, time{top and '; ' + top}\n"
                 "class Bot:\n"
                 "    rounds = 0\n"
                 "    def move(self):\n"
                 f"        {move}\n"
                 "    def learn(self, mine, theirs):\n"
                 "        self.rounds += 1\n"
                 "        self.theirs = theirs\n")


class Scripted:
    """Not a Player: a Game must take anything with the two methods."""

    def __init__(self, *moves):
        self.moves, self.lessons = cycle(moves), []

    def move(self):
        return next(self.moves)

    def learn(self, mine, theirs):
        self.lessons.append((mine, theirs))


def zipped(files, compression=ZIP_DEFLATED):
    data = io.BytesIO()
    with ZipFile(data, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def grades(file="out/students.csv"):
    with open(file, encoding="utf-8-sig", newline="") as rows:
        return list(csv.DictReader(rows))


def nim_faults(who, *options, status=1):
    output = rps("check", who, "--game", "nim", "--json", *options,
                 status=status)
    return {each["student"]: each["fault"] for each in json.JSONDecoder(
        ).raw_decode(output)[0]}


def wait_until(condition):
    deadline = monotonic() + 60
    while not condition():
        assert monotonic() < deadline, "it never happened"
        sleep(0.02)


def processes_of_this_test():
    """List the live processes whose working folder is under this test's."""
    here, found = Path.cwd().parent, []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").readlink().is_relative_to(here):
                found.append(int(process.name))
        except OSError:
            continue
    return found


def needs(program):
    return pytest.mark.skipif(not shutil.which(program),
                              reason=f"{program} is not installed")


def windows_lacks(what):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"Windows has no {what}")


def wine_lacks(what):
    return pytest.mark.skipif(IS_WINE, reason=f"Wine has no {what}")


def oddly_named(*values):
    """Mark a case with a file's name that Windows forbids."""
    return pytest.param(*values, marks=windows_lacks("such file names"))


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
windows_only = pytest.mark.skipif(not IS_WINDOWS, reason="needs Windows")
needs_open_spiel = pytest.mark.skipif(
    IS_WINDOWS or not find_spec("pyspiel"),
    reason="needs open_spiel, with its competition bots")


LANGUAGES = ["py", pytest.param("java", marks=needs("java")),
             pytest.param("js", marks=needs("node"))]
