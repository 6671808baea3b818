"""Errors that are the user's to mend, so they need no traceback."""

import os
import sys
from importlib.util import find_spec

from rps.support.advice import how_to_install


class UserError(ValueError):
    """The work cannot be done. The message names the cause."""

    exit_status = 1


class UsageError(UserError):
    """The request itself is wrong."""

    exit_status = 2


def require(feature: str, *modules: str, extra: str = "") -> None:
    """Refuse a feature whose packages are missing, with the install line."""
    if not all(find_spec(module) for module in modules):
        raise UserError(f"{feature} needs packages that are missing. Run: "
                        f"{how_to_install(modules, extra)}")


def unwritable(path: str | os.PathLike[str], error: OSError) -> UserError:
    """Return the refusal for a file that the system would not write."""
    cause = error.strerror
    if isinstance(error, FileNotFoundError):
        cause = f"the folder {os.path.dirname(path)} does not exist"
    elif isinstance(error, PermissionError) and sys.platform == "win32":
        cause = "it is read-only, or open in another program"
    return UserError(f"cannot write {path}: {cause}")
