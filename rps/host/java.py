"""Runs a .java file that has a byte-order mark, which Java refuses."""

import subprocess
import sys
from pathlib import Path

from rps.host.source import read_source


def main(java: str, path: str) -> None:
    """Run a clean copy, in the scratch folder."""
    copy = Path(Path(path).name)
    copy.write_text(read_source(Path(path)), encoding="utf-8")
    sys.exit(subprocess.call([java, copy]))
