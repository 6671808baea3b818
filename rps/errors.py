"""Errors that are the user's to mend, so they need no traceback."""

import os
import sys
from importlib.util import find_spec


class Refusal(ValueError):
    """The work cannot be done. The message names the cause."""

    exit_status = 1


class UsageError(Refusal):
    """The request itself is wrong."""

    exit_status = 2


def require(feature: str, *modules: str, extra: str = "") -> None:
    """Refuse a feature whose packages are missing, with the install line."""
    if all(find_spec(module) for module in modules):
        return
    project = os.path.dirname(os.path.dirname(__file__))
    cloned = os.path.exists(os.path.join(project, "pyproject.toml"))
    source = f"{project if cloned else '.'}{extra and f'[{extra}]'}"
    python = os.path.basename(sys.executable)
    raise Refusal(f"{feature} needs packages that are missing. "
                  f"{'Run' if cloned else 'In a clone of rps, run'}: "
                  f'{python} -m pip install "{source}"')
