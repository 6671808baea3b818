"""Errors that are the user's to mend, so they need no traceback."""

import sys


class Refusal(ValueError):
    """The work cannot be done. The message names the cause."""

    exit_status = 1


class UsageError(Refusal):
    """The request itself is wrong."""

    exit_status = 2


def require(feature: str, *modules: str, extra: str = "") -> None:
    """Refuse a feature whose packages are missing, with the install line."""
    from importlib.util import find_spec  # kept off the way to a first prompt
    from pathlib import Path

    if all(find_spec(module) for module in modules):
        return
    project = Path(__file__).parents[1]
    cloned = (project / "pyproject.toml").exists()
    source = f"{project if cloned else '.'}{extra and f'[{extra}]'}"
    raise Refusal(f"{feature} needs packages that are missing. "
                  f"{'Run' if cloned else 'In a clone of rps, run'}: "
                  f'{Path(sys.executable).name} -m pip install "{source}"')
