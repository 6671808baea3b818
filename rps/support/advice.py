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
    if uvx := _uvx_words():
        return command_line(*uvx, "rps", *words)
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

    if extra and (uvx := _uvx_words(extra)):
        return command_line(*uvx, "rps", *sys.argv[1:])
    project = os.path.abspath(os.path.join(__file__, "..", "..", ".."))
    if os.path.exists(os.path.join(project, "pyproject.toml")):
        packages = (f"{project}[{extra}]" if extra else project,)
    elif extra:
        packages = (EXTRAS[extra],)
    quoted = " ".join(f'"{each}"' for each in packages)
    if _is_made_by_uv():  # such an environment has no pip
        return (f"uv pip install --python {command_line(sys.executable)} "
                f"{quoted}")
    python = command_line(_as_typed(sys.executable))
    # Debian's and Homebrew's own Pythons let pip install nothing.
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
    """Return the words that make uvx run this rps, or none if it did not.

    uvx keeps its environments in uv's cache, where nothing may be installed.
    """
    cache_tag = os.path.join(sys.prefix, "..", "..", "CACHEDIR.TAG")
    if not (os.path.exists(cache_tag) and _is_made_by_uv()):
        return []
    import json  # these two are slow to load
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


def _as_typed(program: str) -> str:
    """Shorten a program's path to its name, if that name leads to it."""
    from shutil import which  # slow to load

    if "UV" in os.environ:  # uv has added to PATH for this run alone
        return program
    folder, name = os.path.split(os.path.abspath(program))
    name = name.removesuffix(".exe")
    found = which(name)
    if found and os.path.samefile(os.path.dirname(found) or os.curdir, folder):
        return name
    return program
