"""The surroundings that every outside bot gets."""

import os
import signal
import sys
from contextlib import suppress
from glob import glob

if sys.platform != "win32":
    import resource

MEMORY = 2**30  # bytes, for each process
OVER_MEMORY = f"it needs more than the {MEMORY >> 30} GiB that a bot may use"
LARGEST_SUBMISSION = 2**28  # bytes
LARGEST_WRITE = 2**28  # bytes, for each file
MOST_TASKS = 128  # processes and threads, in a sandbox
TOO_MANY_TASKS = (f"it started more than {MOST_TASKS} processes and threads, "
                  "which is the sandbox's limit")
NEW_TASK = ("_thread.start_", "os.fork", "os.posix_spawn", "subprocess.Popen")
IN_THE_SANDBOX = ("It ran in the sandbox, where a bot has only a copy of its "
                  "own files, no network, and few processes.")
SANDBOX_COPY = "/tmp/rps-sandbox"  # in a /tmp of the sandbox's own
SMALL_READ = 256  # bytes: a buffer that Python has ready to hand

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    # Each thread of numpy's libraries reserves memory, and takes a core.
    "MKL_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Java sizes its heap by the machine, not by the cap.
    "JAVA_TOOL_OPTIONS": "-Xmx512m -XX:+UseSerialGC -XX:-UsePerfData",
}


def scratch_environment(copy: str, folder: str) -> dict[str, str]:
    """Return the variables of a bot that works in `folder`, in its `copy`."""
    return {"PWD": folder, "TEMP": copy, "TMP": copy, "TMPDIR": copy}


def confine() -> None:
    """Cap this process, and any it starts, where the system allows it."""
    if sys.platform == "win32":  # where its job object does that
        return
    # RLIMIT_AS would also count what Java and Node reserve and never use.
    for limit, size in ((resource.RLIMIT_DATA, MEMORY),
                        (resource.RLIMIT_FSIZE, LARGEST_WRITE),
                        (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError, OSError):  # already lower, or refused
            resource.setrlimit(limit, (size, size))


def cap_tasks_of_root() -> None:
    """Refuse a task too many, as Linux does for any other user's sandbox."""
    def audit(event: str, arguments: object) -> None:
        if event.startswith(NEW_TASK) and len(
                glob("/proc/[0-9]*/task/*")) > MOST_TASKS:
            raise RuntimeError(TOO_MANY_TASKS)

    if sys.platform == "linux" and os.getuid() == 0:
        sys.addaudithook(audit)


def kill_group(leader: int) -> None:
    """Kill a process that leads a session, and all that it has started."""
    if sys.platform != "win32":
        # A process that has only just been forked is not in its group yet.
        for kill in (os.kill, os.killpg):
            with suppress(ProcessLookupError, PermissionError):
                kill(leader, signal.SIGKILL)


def children_of(pid: int) -> set[int]:
    children: set[int] = set()
    with suppress(OSError):  # a kernel may be built without these files
        for task in os.listdir(f"/proc/{pid}/task"):
            with open(f"/proc/{pid}/task/{task}/children", "rb", 0) as file:
                children.update(map(int, file.read().split()))
    return children
