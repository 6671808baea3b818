"""Checks the Python version and fixes sys.path, before any other import."""

import os
import sys

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("rps needs Python 3.10 or later.")

# `python -m rps` puts the current folder first on sys.path, so a student's
# random.py would hide the standard library's random module. To prevent that,
# move the current folder to the end of sys.path. (sys.argv[0] is "-m" while
# Python is still importing the package named after -m.)
_started_as_command = sys.argv[:1] == ["-m"] and "rps" in sys.orig_argv
if _started_as_command and os.path.isdir(sys.path[0]) and os.path.samefile(
        sys.path[0], os.curdir):
    sys.path.append(sys.path.pop(0))
