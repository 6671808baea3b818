"""Commands to suggest, which work as typed in this shell and this folder."""

import os
import re
import sys

# What installs an extra's packages, for a copy of rps that is no clone.
EXTRAS = {"cluster": "dask[distributed]", "roshambo": "open_spiel"}


def command_line(*words: object) -> str:
    """Join words, quoting any that a shell would split or expand."""
    if sys.platform == "win32":  # cmd.exe knows only double quotes
        return " ".join(word if re.fullmatch(r"[\w\\/.:=+~-]+", word)
                        else f'"{word}"' for word in map(str, words))
    import shlex  # slow to load

    return shlex.join(map(str, words))


def rps_command(*words: object) -> str:
    """Return a command that starts rps in the way that it was just started.

    No one way always works: a clone has no `rps`, and beside a learner's own
    rps.py, `python -m rps` starts that.
    """
    script = sys.argv[0]
    if os.path.basename(script) == "__main__.py":
        return command_line(_as_typed(sys.executable), "-m", "rps", *words)
    if os.path.isdir(script):
        return command_line(_as_typed(sys.executable), script, *words)
    is_ours = os.path.basename(script) in ("rps", "rps.exe")
    return command_line(_as_typed(script) if is_ours else "rps", *words)


def how_to_install(packages: tuple[str, ...], extra: str) -> str:
    """Return the line that adds packages to the Python that is running."""
    import sysconfig  # slow to load

    project = os.path.abspath(os.path.join(__file__, "..", "..", ".."))
    if os.path.exists(os.path.join(project, "pyproject.toml")):
        packages = (f"{project}[{extra}]" if extra else project,)
    elif extra:
        packages = (EXTRAS[extra],)
    install = "-m pip install " + " ".join(f'"{each}"' for each in packages)
    python = command_line(_as_typed(sys.executable))
    # Debian's and Homebrew's own Pythons let pip install nothing.
    if sys.prefix == sys.base_prefix and os.path.exists(os.path.join(
            sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED")):
        python += " -m venv .venv && . .venv/bin/activate && python"
    return f"{python} {install}"


def _as_typed(program: str) -> str:
    """Shorten a program's path to its name, if that name leads to it."""
    from shutil import which  # slow to load

    folder, name = os.path.split(os.path.abspath(program))
    name = name.removesuffix(".exe")
    found = which(name)
    if found and os.path.samefile(os.path.dirname(found) or os.curdir, folder):
        return name
    return program
