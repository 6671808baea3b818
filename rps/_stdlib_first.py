"""Keeps a student's random.py from standing in for the real one.

`python -m rps` searches the current folder before the standard library, and
that folder may be full of hand-ins. This runs before any other import.
"""

import os
import sys

__all__: list[str] = []

# While Python looks for the module of `python -m`, argv[0] is "-m".
_started_as_command = sys.argv[:1] == ["-m"] and "rps" in sys.orig_argv
if _started_as_command and os.path.isdir(sys.path[0]) and os.path.samefile(
        sys.path[0], os.curdir):
    sys.path.append(sys.path.pop(0))
