"""Errors that the user can fix, which are shown without a traceback."""

import os
import sys
from importlib.util import find_spec

from rps.support.advice import how_to_install


class UserError(ValueError):
    """rps cannot do what the user asked. The message explains why."""

    exit_status = 1


class UsageError(UserError):
    """The user gave an invalid option or argument."""

    exit_status = 2


def require(feature: str, *modules: str, extra: str = "") -> None:
    """Raise UserError, with an install command, if any module is missing."""
    if not all(find_spec(module) for module in modules):
        raise UserError(f"{feature} needs packages that are missing. Run: "
                        f"{how_to_install(modules, extra)}")


def unwritable(path: str | os.PathLike[str], error: OSError) -> UserError:
    """Return a UserError that explains why `path` could not be written."""
    cause = error.strerror
    if isinstance(error, FileNotFoundError):
        cause = f"the folder {os.path.dirname(path)} does not exist"
    elif isinstance(error, PermissionError) and sys.platform == "win32":
        cause = "it is read-only, or open in another program"
    return UserError(f"cannot write {path}: {cause}")
