"""Asking bubblewrap for a sandbox. All the enforcing is bubblewrap's."""

import compileall
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from glob import glob
from pathlib import Path

from rps.classroom.folders import PACKAGE
from rps.classroom.limits import ENVIRONMENT, scratch_environment
from rps.support.errors import UserError

SCRATCH = "/rps-scratch"
SCRATCH_BYTES, SHARED_MEMORY_BYTES = 64 * 2**20, 2**20
INSTALL = ("Install it with: sudo apt install bubblewrap (or dnf, or pacman "
           "-S), version 0.8 or later")
ISOLATION = ["--unshare-all", "--unshare-user", "--disable-userns",
             "--cap-drop", "ALL", "--die-with-parent", "--as-pid-1",
             "--hostname", "sandbox"]
# What programs need of the system. /usr/src, /opt and the rest of /etc are
# where people keep things of their own.
SYSTEM = ["/bin", "/sbin", "/lib*", "/usr/bin", "/usr/sbin", "/usr/lib*",
          "/usr/share", "/usr/local/bin", "/usr/local/lib*",
          "/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime",
          "/etc/java*"]
PARTS_OF_AN_INSTALLATION = ("lib", "lib64", "conf", "pyvenv.cfg")


@cache
def bubblewrap() -> str:
    """Return the program, once it has been seen to work here."""
    if sys.platform != "linux":
        raise UserError("--sandbox needs Linux, and bubblewrap. There, or in "
                        f"WSL: {INSTALL}")
    program = shutil.which("bwrap")
    if not program:
        raise UserError(f"--sandbox needs bubblewrap. {INSTALL}")
    trial = subprocess.run(
        [program, *_options([]), sys.executable, "-S", "-c", ""], check=False,
        stdin=subprocess.DEVNULL, capture_output=True, text=True,
        errors="replace", env=environment())
    if trial.returncode:
        raise UserError(
            "--sandbox needs bubblewrap, which does not work here "
            f"({trial.stderr.strip()[:300]}). The system may forbid user "
            f"namespaces, or it may be too old. {INSTALL}")
    # A sandbox cannot write, and would compile rps again for every match.
    compileall.compile_dir(PACKAGE, quiet=2)
    return os.path.abspath(program)


def wrapper(readable: Iterable[str], program: str = "") -> list[str]:
    """Return the words to put before a command that may read these paths."""
    return [bubblewrap(), *_options(readable, program)]


def environment() -> dict[str, str]:
    """Return all the variables that a sandbox gets: none is the user's."""
    variables = {**ENVIRONMENT, **scratch_environment(SCRATCH),
                 "HOME": SCRATCH, "LANG": "C.UTF-8",
                 "PYTHONUSERBASE": site.getuserbase(),
                 "PATH": f"{os.path.dirname(sys.executable)}:{os.defpath}"}
    variables["JAVA_TOOL_OPTIONS"] += f" -Djava.io.tmpdir={SCRATCH}"
    return variables


def check_hidden(path: str | os.PathLike[str],
                 readable: Iterable[str] = ()) -> None:
    """Refuse to keep a class or its results where a sandbox can read."""
    for folder in (*_always_readable(), *readable):
        if Path(path).resolve().is_relative_to(Path(folder).resolve()):
            raise UserError(f"the sandbox cannot hide {path}, because a bot "
                            f"needs to read {folder}. Move it elsewhere.")


def _options(readable: Iterable[str], program: str = "") -> list[str]:
    programs = [step for each in (sys.executable, program) if each
                for step in _links_from(each)]
    libraries = [part for each in programs for part in _libraries_of(each)]
    words, bound = list(ISOLATION), list[str]()
    for path in sorted({*_always_readable(), *programs, *libraries,
                        *readable}):
        if path.startswith(tuple(bound)):
            continue
        bound.append(path + os.sep)
        # A program finds its libraries by following the links to itself.
        if path in programs and os.path.islink(path):
            words += ["--symlink", os.readlink(path), path]
        else:
            words += ["--ro-bind-try", path, path]
    return [*words, "--proc", "/proc", "--dev", "/dev",
            # The locks of multiprocessing live in /dev/shm.
            "--size", str(SHARED_MEMORY_BYTES), "--tmpfs", "/dev/shm",
            "--size", str(SCRATCH_BYTES), "--tmpfs", SCRATCH,
            "--remount-ro", "/dev", "--remount-ro", "/proc",
            "--remount-ro", "/", "--chdir", SCRATCH, "--"]


@cache
def _always_readable() -> list[str]:
    paths = {*(path for pattern in SYSTEM for path in glob(pattern)), PACKAGE,
             site.getusersitepackages(), *site.getsitepackages()}
    return sorted(filter(os.path.exists, paths))


def _links_from(program: str) -> Iterator[str]:
    yield program
    if os.path.islink(program) and os.path.exists(program):
        yield from _links_from(os.path.normpath(os.path.join(
            os.path.dirname(program), os.readlink(program))))


def _libraries_of(program: str) -> list[str]:
    folder = Path(program).parent
    return [str(folder.parent / part) for part in PARTS_OF_AN_INSTALLATION
            if folder.name == "bin"]
