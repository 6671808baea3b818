"""What must happen before rps imports anything else."""

import os
import sys

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("rps needs Python 3.10 or later.")

# `python -m rps` searches the current folder before the standard library, and
# that folder may hold a student's random.py. While Python is looking for the
# module of `python -m`, argv[0] is "-m".
_started_as_command = sys.argv[:1] == ["-m"] and "rps" in sys.orig_argv
if _started_as_command and os.path.isdir(sys.path[0]) and os.path.samefile(
        sys.path[0], os.curdir):
    sys.path.append(sys.path.pop(0))
