"""The other files that a bot is made of, judged by reading its source."""

import os
import re
import sys
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from rps.host.source import read_source

LARGEST_SOURCE = 16 * 2**20  # bytes
IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from +([\w.]+) +)?import +([^#;\n]+)"
    r"|(?:require\(|from )['\"]\./([^'\"\n]+)", re.MULTILINE)
FILE_NAME = re.compile(r"""["'](\w[\w ./-]{0,100}\.\w{1,9})["']""")
WRITES = re.compile(r"""write|dump|save|["'][wax]b?\+?["']""")


def text_of(path: Path) -> str:
    """Return a file's source, or nothing if it cannot be had."""
    try:
        small = path.stat().st_size <= LARGEST_SOURCE
        return read_source(path) if small else ""
    except OSError:
        return ""


def imported_by(path: Path) -> set[Path]:
    """Return the siblings that a file imports, directly or not."""
    seen, waiting = {path}, [path]
    while waiting:
        for origin, names, script in IMPORT.findall(text_of(waiting.pop())):
            for module in (names or script).split(","):
                new = _files_of(f"{origin}.{module}", path) - seen
                waiting += new
                seen |= new
    return seen - {path}


def parts_of(path: Path) -> list[Path]:
    """List the files whose change makes the bot in `path` a changed bot."""
    sources = [path, *sorted(imported_by(path))]
    text = "".join(map(text_of, sources))
    # A bot that keeps notes in a file would seem changed after every match.
    names = [] if WRITES.search(text) else FILE_NAME.findall(text)
    data = {path.parent / name for name in names} - set(sources)
    return [*sources, *sorted(filter(is_readable, data))]


def fingerprint(files: Iterable[Path]) -> str:
    """Digest what the files hold, wherever they are."""
    digest = sha256()
    for file in files:
        with file.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()[:16]


def is_readable(path: Path) -> bool:
    return os.path.isfile(path) and os.access(path, os.R_OK)


def _files_of(module: str, beside: Path) -> set[Path]:
    """Return the files of a dotted name, which may begin with the folder's."""
    words = [word for word in re.findall(r"[\w-]{1,200}", module)
             if word != beside.parent.name][:1]
    if not words or words[0] == "rps" or words[0] in sys.stdlib_module_names:
        return set()
    package = beside.parent / words[0]
    inside = package.rglob(f"*{beside.suffix}") if package.is_dir() else ()
    return set(filter(is_readable,
                      [package.with_suffix(beside.suffix), *inside]))
