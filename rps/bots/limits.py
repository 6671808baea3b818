"""The resource limits and environment variables of a bot's process."""

import os
import signal
import sys
from contextlib import suppress
from glob import glob

if sys.platform != "win32":
    import resource

MAX_MEMORY_BYTES = 2**30  # for each process
OVER_MEMORY = (f"it needs more than the {MAX_MEMORY_BYTES >> 30} GiB that a "
               "bot may use")
MAX_SUBMISSION_BYTES = 2**28
MAX_WRITE_BYTES = 2**28  # for each file that a bot writes
MAX_TASKS = 128  # processes and threads, in a sandbox
TOO_MANY_TASKS = (f"it started more than {MAX_TASKS} processes and threads, "
                  "which is the sandbox's limit")
NEW_TASK = ("_thread.start_", "os.fork", "os.posix_spawn", "subprocess.Popen")
IN_THE_SANDBOX = ("It ran in the sandbox, where a bot has only a copy of its "
                  "own files, no network, and few processes.")
# The folder that holds a copy of a bot's files, in the sandbox's private /tmp.
SANDBOX_COPY = "/tmp/rps-sandbox"
# How many bytes to read from a pipe at a time. Each read allocates a buffer,
# and Python allocates small buffers faster than large ones.
SMALL_READ_BYTES = 256

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    # Keep numpy's libraries to one thread, because each thread reserves memory
    # and uses a core.
    "MKL_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Limit Java's heap to 512 MiB. Java's default limit depends on how much
    # memory the machine has, and could exceed the bot's memory limit.
    "JAVA_TOOL_OPTIONS": "-Xmx512m -XX:+UseSerialGC -XX:-UsePerfData",
}


def scratch_environment(copy: str, folder: str) -> dict[str, str]:
    """Return the environment variables that name a bot's folders.

    `copy` is the folder for the bot's temporary files.
    `folder` is the bot's working folder.
    """
    return {"PWD": folder, "TEMP": copy, "TMP": copy, "TMPDIR": copy}


def confine() -> None:
    """Limit this process's memory, and the size of any file that it writes.

    Child processes inherit the limits.
    """
    # On Windows, rps limits memory with the Job Object API instead.
    if sys.platform == "win32":
        return
    # Use RLIMIT_DATA for the memory limit. RLIMIT_AS would also count the
    # address space that Java and Node reserve but never use.
    for limit, size in ((resource.RLIMIT_DATA, MAX_MEMORY_BYTES),
                        (resource.RLIMIT_FSIZE, MAX_WRITE_BYTES),
                        (resource.RLIMIT_CORE, 0)):
        # This fails if the limit is already lower, or is not supported.
        with suppress(ValueError, OSError):
            resource.setrlimit(limit, (size, size))


def cap_tasks_of_root() -> None:
    """Enforce the limit on processes and threads when running as root.

    Linux exempts root from that limit, so an audit hook does the check.
    """
    def audit(event: str, arguments: object) -> None:
        if event.startswith(NEW_TASK) and len(
                glob("/proc/[0-9]*/task/*")) > MAX_TASKS:
            raise RuntimeError(TOO_MANY_TASKS)

    if sys.platform == "linux" and os.getuid() == 0:
        sys.addaudithook(audit)


def kill_group(leader: int) -> None:
    """Kill the process `leader`, and the rest of its process group."""
    if sys.platform != "win32":
        # Kill the process directly as well as through its group, because a
        # process that has just started may not have created its group yet.
        for kill in (os.kill, os.killpg):
            with suppress(ProcessLookupError, PermissionError):
                kill(leader, signal.SIGKILL)


def children_of(pid: int) -> set[int]:
    children: set[int] = set()
    # Some kernels don't provide these files.
    with suppress(OSError):
        for task in os.listdir(f"/proc/{pid}/task"):
            with open(f"/proc/{pid}/task/{task}/children", "rb", 0) as file:
                children.update(map(int, file.read().split()))
    return children
