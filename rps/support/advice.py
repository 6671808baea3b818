"""Building commands to suggest to the user.

Each command works exactly as shown, in the user's shell and current folder.
"""

import os
import re
import sys

# Maps each optional extra, as in rps[cluster], to the package it installs.
# Unless rps is running from a clone of its repository, the user is told to
# install that package directly.
EXTRAS = {"cluster": "dask[distributed]", "roshambo": "open_spiel"}


def command_line(*words: object) -> str:
    """Join words into a shell command, quoting them where necessary."""
    if sys.platform == "win32":  # cmd.exe accepts only double quotes.
        return " ".join(word if re.fullmatch(r"[\w\\/.:=+~-]+", word)
                        else f'"{word}"' for word in map(str, words))
    import shlex  # slow to load

    return shlex.join(map(str, words))


def rps_command(*words: object) -> str:
    """Return a command that runs rps with `words` as its arguments.

    The command starts rps the same way as the user did, because no single way
    works everywhere. The `rps` command is missing if the repository was only
    cloned. `python -m rps` runs the wrong program in a folder where a student
    has written an rps.py.
    """
    if uvx := _uvx_words():
        return command_line(*uvx, "rps", *words)
    script = sys.argv[0]
    if os.path.basename(script) == "__main__.py":
        return command_line(_short_name(sys.executable), "-m", "rps", *words)
    if os.path.isdir(script):
        return command_line(_short_name(sys.executable), script, *words)
    is_rps_script = os.path.basename(script) in ("rps", "rps.exe")
    program = _short_name(script) if is_rps_script else "rps"
    return command_line(program, *words)


def how_to_install(packages: tuple[str, ...], extra: str) -> str:
    """Return a shell command that installs `packages` for this Python.

    `extra` is "cluster" if they are installed by rps[cluster], for example. It
    is "" if they are ordinary dependencies.
    """
    import sysconfig  # slow to load

    if extra and (uvx := _uvx_words(extra)):
        return command_line(*uvx, "rps", *sys.argv[1:])
    project = os.path.abspath(os.path.join(__file__, "..", "..", ".."))
    if os.path.exists(os.path.join(project, "pyproject.toml")):
        packages = (f"{project}[{extra}]" if extra else project,)
    elif extra:
        packages = (EXTRAS[extra],)
    quoted = " ".join(f'"{each}"' for each in packages)
    if _is_made_by_uv():  # An environment made by uv has no pip.
        return (f"uv pip install --python {command_line(sys.executable)} "
                f"{quoted}")
    python = command_line(_short_name(sys.executable))
    # Debian's and Homebrew's Pythons don't allow pip to install packages, so
    # the user must create a virtual environment first.
    if sys.prefix == sys.base_prefix and os.path.exists(os.path.join(
            sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED")):
        python += " -m venv .venv && . .venv/bin/activate && python"
    return f"{python} -m pip install {quoted}"


def _is_made_by_uv() -> bool:
    try:
        with open(os.path.join(sys.prefix, "pyvenv.cfg"), "rb") as settings:
            return any(line.startswith(b"uv =") for line in settings)
    except OSError:
        return False


def _uvx_words(new_extra: str = "") -> list[str]:
    """Return the start of a uvx command that runs this copy of rps.

    Return [] if rps was not started by uvx.

    The command has a --with option for each optional extra that is already
    installed, and one for `new_extra` (such as "cluster") if that is given.
    Extras must be added this way, because a uvx environment is part of uv's
    cache and must not be modified.
    """
    cache_tag = os.path.join(sys.prefix, "..", "..", "CACHEDIR.TAG")
    if not (os.path.exists(cache_tag) and _is_made_by_uv()):
        return []
    # These modules are slow to load.
    import json
    from importlib.metadata import distributions

    installed = {each.name.replace("-", "_"): each for each in distributions()}
    record = "rps" in installed and installed["rps"].read_text(
        "direct_url.json")
    if not record:
        return []
    origin = json.loads(record)
    source = origin["url"]
    if vcs := origin.get("vcs_info"):
        source = f"{vcs['vcs']}+{source}"
        if revision := vcs.get("requested_revision"):
            source += f"@{revision}"
    words = ["uvx", "--from", source]
    for extra, package in EXTRAS.items():
        if extra == new_extra or package.partition("[")[0] in installed:
            words += ["--with", package]
    return words


def _short_name(program: str) -> str:
    """Shorten the path `program` to a bare name, if PATH would find it."""
    from shutil import which  # slow to load

    if "UV" in os.environ:
        # rps was started by uv, which adds to PATH for this run only. Keep the
        # full path, because the user's shell may not find the bare name.
        return program
    folder, name = os.path.split(os.path.abspath(program))
    name = name.removesuffix(".exe")
    found = which(name)
    if found and os.path.samefile(os.path.dirname(found) or os.curdir, folder):
        return name
    return program
