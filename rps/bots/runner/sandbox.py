"""Running bots in a sandbox, whose rules are enforced by bubblewrap."""

import compileall
import os
import re
import shutil
import site
import subprocess
import sys
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache
from glob import glob
from pathlib import Path
from typing import Any

from rps.bots.folders import PACKAGE, size_of
from rps.bots.limits import ENVIRONMENT, SANDBOX_COPY
from rps.bots.python_host.file_access import INSTALLATION
from rps.bots.runner import launch
from rps.bots.runner.launch import FORK_SERVER, Forker, Job, python_running
from rps.support.errors import UserError
from rps.support.text import brief

FILES, SCRATCH = "/rps-files", os.path.dirname(SANDBOX_COPY)
# The space that a bot has for writing files, and the size of its /dev/shm.
SPARE_BYTES, SHARED_MEMORY_BYTES = 64 * 2**20, 2**20
MIN_FILE_BYTES = 4096  # the space that even a tiny file takes
ISOLATION = ["--unshare-all", "--unshare-user", "--disable-userns",
             "--cap-drop", "ALL", "--die-with-parent", "--as-pid-1",
             "--hostname", "sandbox"]
# The system's files that programs need. /usr/src, /opt and the rest of /etc
# are left out, because people keep their own files there.
SYSTEM = ["/bin", "/sbin", "/lib*", "/usr/bin", "/usr/sbin", "/usr/lib*",
          "/usr/share", "/usr/local/bin", "/usr/local/lib*",
          "/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime",
          "/etc/java*", "/etc/crypto-policies", "/etc/pki/java"]
PARTS_OF_AN_INSTALLATION = ("lib", "lib64", "conf", "pyvenv.cfg")
# Patterns for bubblewrap's error messages, and the advice for each.
CAUSES = {
    "Unknown option": "this bubblewrap is older than 0.8. Put a newer one on "
                      "PATH, such as conda-forge's",
    "RTM_NEWADDR|setting up uid map":
        "AppArmor stops bubblewrap. Load the profile bwrap-userns-restrict, "
        "from the package apparmor-profiles",
    "No permissions to creat|Can't mount proc":
        "this container or system forbids it. Run rps on the host, or do "
        "without in a container that you throw away",
    "does not support user namespaces":
        "this kernel has no user namespaces. In WSL, use WSL 2",
    "option is not permitted":
        "this bubblewrap is setuid. Use one that is not"}
# For each program, the arguments that make it print its real location. The
# command on PATH may be only a wrapper from a version manager such as pyenv,
# and a wrapper cannot run in the sandbox.
LOCATION_ARGUMENTS = {"node": ["-p", "process.execPath"],
                      "java": ["-XshowSettings:properties", "-version"],
                      "python": ["-c", "import sys; print(sys.executable)"]}
# For each program, the arguments that make it print its version, as a test
# that it runs. The Python test also starts 40 threads, because Java may need
# that many and the sandbox must allow them.
TRIALS = {"node": ["-p", "process.version"], "java": ["--version"],
          "python": ["-c", ("import sys, threading as t; [t.Thread(target="
                            "t.Event().wait, daemon=True).start() for _ in "
                            "range(40)]; print(sys.version)")]}
WORKAROUND = ("Put another {} first on PATH, such as the system's own, or add "
              "--no-sandbox.")


class Sandbox(Forker):
    """One bot's sandbox, where a fork server starts the bot for each match.

    The sandbox contains a copy of the bot's files, and not the originals.
    """

    def clocked(self, pid: int) -> int:
        return self._pid

    def _start(self, job: Job, streams: Sequence[int]) -> int:
        command = job.command and [self._program(job.command[0]),
                                   *job.command[1:]]
        self._job = job._replace(command=command)
        inside = self._job._replace(originals={
            name: os.path.join(FILES, name) for name in job.originals})
        if self._channel:
            # Try to reuse the running sandbox. That raises UserError if the
            # last match left something behind, such as a file. In that case,
            # start a new sandbox.
            with suppress(UserError):
                return super()._start(inside, streams)
            self.close()
        return super()._start(inside, streams)

    def _program(self, program: str) -> str:
        return _verified_program(program)

    def _start_server(self, channel: int) -> None:
        job = self._job
        size = sum(size_of(path) + MIN_FILE_BYTES
                   for path in job.originals.values())
        words = [*_options(job.readable, job.command[:1], SPARE_BYTES + size),
                 "--ro-bind-try", "files", FILES,
                 "--ro-bind", "passwd", "/etc/passwd"]
        user = f"bot:x:{os.getuid()}:{os.getgid()}::{SANDBOX_COPY}:/bin/sh\n"
        outside = Job(
            _bubblewrap(words, *python_running(FORK_SERVER, "sandbox")),
            originals={os.path.join("files", name): path
                       for name, path in job.originals.items()},
            made={"passwd": b64encode(user.encode()).decode()},
            environment=_environment())
        with open(os.devnull, "w") as nowhere:
            self._pid = launch.launcher.start(
                outside, [channel, nowhere.fileno(), nowhere.fileno()])

    def _end_server(self) -> None:
        launch.launcher.end(self._pid)


class TrialSandbox(Sandbox):
    """A sandbox for testing whether a program works inside a sandbox."""

    def _program(self, program: str) -> str:
        return program

    def output_of(self, *command: str) -> str:
        """Return a command's output, or an error message if it won't start."""
        reader, writer = os.pipe()
        with closing(self), open(reader, errors="replace") as output:
            try:
                with open(os.devnull) as nothing:
                    self.start(Job(list(command)),
                               [nothing.fileno(), writer, writer])
            except UserError as error:
                return str(error)
            finally:
                os.close(writer)
            return output.read()


def why_no_sandbox() -> str:
    """Return "" if a sandbox works here, or else the reason and a remedy."""
    if sys.platform != "linux":
        hint = ", such as WSL 2" if sys.platform == "win32" else ""
        return f"it needs Linux{hint}"
    if not shutil.which("bwrap"):
        return ("it needs bubblewrap. Install bubblewrap with apt, dnf or "
                "pacman")
    trial = _run(*_bubblewrap(_options([], [], SPARE_BYTES), sys.executable,
                              "-c", "import sys; print(sys.version)"),
                 env=_environment())
    if trial.stdout.strip() != sys.version.strip():
        message = (" ".join(trial.stderr.split())[:200]
                   or "another Python starts")
        return next((cause for pattern, cause in CAUSES.items()
                     if re.search(pattern, message)),
                    f"bubblewrap fails ({message})")
    # Compile rps to .pyc files now. A sandbox cannot write them, so otherwise
    # every new sandbox would compile rps again.
    compileall.compile_dir(PACKAGE, quiet=2)
    message = TrialSandbox().output_of(sys.executable, *TRIALS["python"])
    if sys.version not in message:
        return (f"no bot could start in it ({_last_line(message)}). The "
                "limit on processes may be too low: raise ulimit -u, or use "
                "Linux 5.14 or later, which counts only the sandbox's own")
    return ""


def check_hidden(path: str | os.PathLike[str]) -> None:
    """Raise UserError if sandboxed bots would be able to read `path`."""
    for folder in _always_readable():
        if Path(path).resolve().is_relative_to(Path(folder).resolve()):
            raise UserError(f"the sandbox cannot hide {path}, because a bot "
                            f"needs to read {folder}. Move it elsewhere.")


def _bubblewrap(options: list[str], *command: str) -> list[str]:
    return [os.path.abspath(shutil.which("bwrap") or "bwrap"), *options,
            "--remount-ro", "/", "--", *command]


def _run(*command: str, **options: Any) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, check=False, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, errors="replace",
                          **options)


@cache
def _verified_program(program: str) -> str:
    """Check that java, node or python works in the sandbox; return its path.

    If `program` is a wrapper from a version manager such as pyenv, return the
    path of the real program. Raise UserError if the program does not print the
    same version inside the sandbox as outside it.
    """
    language = os.path.basename(program).rstrip("0123456789.")
    if language not in TRIALS or not os.path.isabs(program):
        return program
    outside = _run(program, *TRIALS[language])
    # If the program fails outside too, the sandbox is not the cause.
    if outside.returncode:
        return program
    where = _run(program, *LOCATION_ARGUMENTS[language])
    home = re.search("java.home = (.*)", where.stderr)
    real = f"{home[1]}/bin/java" if home else where.stdout.strip()
    real = real if os.path.isfile(real) else program
    version = outside.stdout.strip().partition("\n")[0]
    inside = TrialSandbox().output_of(real, *TRIALS[language])
    if version not in inside.splitlines():
        raise UserError(
            f"{program} does not run in the sandbox as it does outside, so no "
            f"bot was judged. Outside it says {brief(version)}, and inside: "
            f"{_last_line(inside)}. {WORKAROUND.format(language)}")
    return real


def _last_line(output: str) -> str:
    return output.strip().rpartition("\n")[2][:200] or "nothing"


def _environment() -> dict[str, str]:
    """Return the environment variables to use in a sandbox.

    The user's own variables are not passed on.
    """
    variables = {**ENVIRONMENT, "HOME": SANDBOX_COPY, "USER": "bot",
                 "LANG": "C.UTF-8", "PYTHONUSERBASE": site.getuserbase(),
                 "PATH": f"{os.path.dirname(sys.executable)}:{os.defpath}"}
    variables["JAVA_TOOL_OPTIONS"] += f" -Djava.io.tmpdir={SANDBOX_COPY}"
    return variables


def _options(readable: Iterable[str], programs: Iterable[str],
             scratch_bytes: int) -> list[str]:
    # A virtual environment needs the Python that it was made from, so add that
    # too. Following symbolic links is not enough, because an environment made
    # with `venv --copies` has no link to that Python.
    base = os.path.join(sys.base_prefix, "bin", "python3")
    programs = [step for each in (sys.executable, base, *programs)
                if os.path.isabs(each) for step in _links_from(each)]
    libraries = [part for each in programs for part in _libraries_of(each)]
    # Mount the sandbox's empty /tmp first. Mounting it later would hide any
    # readable path that is inside /tmp.
    words = [*ISOLATION, "--size", str(scratch_bytes), "--tmpfs", SCRATCH]
    bound: list[str] = []
    for path in sorted({*_always_readable(), *programs, *libraries,
                        *readable}):
        if path.startswith(tuple(bound)):
            continue
        bound.append(path + os.sep)
        # If a program is a symbolic link, make the same link in the sandbox.
        # The program must run from its real path to find its libraries.
        if path in programs and os.path.islink(path):
            words += ["--symlink", os.readlink(path), path]
        else:
            words += ["--ro-bind-try", path, path]
    return [*words, "--proc", "/proc", "--dev", "/dev",
            # The multiprocessing module needs /dev/shm for its locks.
            "--size", str(SHARED_MEMORY_BYTES), "--tmpfs", "/dev/shm",
            "--remount-ro", "/dev", "--remount-ro", "/proc",
            "--chdir", SCRATCH]


@cache
def _always_readable() -> list[str]:
    paths = {*(path for pattern in SYSTEM for path in glob(pattern)), PACKAGE,
             site.getusersitepackages(), *site.getsitepackages()}
    paths |= {folder.rstrip(os.sep) for folder in INSTALLATION}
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
