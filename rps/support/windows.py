"""Windows system calls that rps needs and the standard library lacks."""

import ctypes
import sys
from ctypes.wintypes import DWORD, HANDLE, LARGE_INTEGER
from hashlib import sha256

assert sys.platform == "win32"

KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)

# These constants have the same names as in the Windows API.
CREATE_SUSPENDED = 0x4
ERROR_ALREADY_EXISTS = 183
INFINITE = DWORD(0xFFFFFFFF)
PROCESS_ALL_ACCESS = 0x1FFFFF
JOB_OBJECT_EXTENDED_LIMIT_INFORMATION = 9
JOB_OBJECT_LIMIT_PROCESS_MEMORY = 0x100
# This flag stops Windows from showing a dialogue box when a process crashes.
JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION = 0x400
JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000


class NamedEvent:
    """A Windows event, shared by every process that uses the same `name`.

    Windows deletes the event once all those processes have closed it or
    exited. `is_new` is True if the event did not already exist.
    """

    def __init__(self, name: str) -> None:
        digest = sha256(ascii(name).encode()).hexdigest()
        self._handle = HANDLE(_checked(
            KERNEL.CreateEventW(None, True, False, f"rps-{digest}")))
        self.is_new = ctypes.get_last_error() != ERROR_ALREADY_EXISTS

    def set(self) -> None:
        KERNEL.SetEvent(self._handle)

    def wait(self) -> None:
        KERNEL.WaitForSingleObject(self._handle, INFINITE)

    def close(self) -> None:
        KERNEL.CloseHandle(self._handle)
        self._handle = HANDLE()


class BasicLimits(ctypes.Structure):
    """The Windows structure JOBOBJECT_BASIC_LIMIT_INFORMATION."""

    _fields_ = (("times", LARGE_INTEGER * 2), ("flags", DWORD),
                ("working_set", ctypes.c_size_t * 2), ("processes", DWORD),
                ("affinity", ctypes.c_size_t), ("classes", DWORD * 2))


class ExtendedLimits(ctypes.Structure):
    """The Windows structure JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (("basic", BasicLimits), ("io_counts", LARGE_INTEGER * 6),
                ("process_memory", ctypes.c_size_t),
                ("other_memory", ctypes.c_size_t * 3))


class JobObject:
    """A Windows job, which groups a process with every process it starts.

    Each process may use up to `max_memory_bytes`. Windows kills every process
    in the job when the job is closed, or when the job's creator dies.
    """

    def __init__(self, max_memory_bytes: int) -> None:
        self._handle = HANDLE(_checked(KERNEL.CreateJobObjectW(None, None)))
        limits = ExtendedLimits(process_memory=max_memory_bytes)
        limits.basic.flags = (JOB_OBJECT_LIMIT_PROCESS_MEMORY
                              | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
                              | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
        _checked(KERNEL.SetInformationJobObject(
            self._handle, JOB_OBJECT_EXTENDED_LIMIT_INFORMATION,
            ctypes.byref(limits), ctypes.sizeof(limits)))

    def add_and_resume(self, pid: int) -> None:
        """Add a suspended process to this job, and resume the process.

        The process is resumed even if Windows refuses to add it to the job.
        """
        process = HANDLE(_checked(
            KERNEL.OpenProcess(PROCESS_ALL_ACCESS, False, pid)))
        KERNEL.AssignProcessToJobObject(self._handle, process)
        ctypes.windll.ntdll.NtResumeProcess(process)
        KERNEL.CloseHandle(process)

    def close(self) -> None:
        KERNEL.CloseHandle(self._handle)


def _checked(result: int) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
