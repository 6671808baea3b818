"""Runs every check, in a virtual environment that it makes for itself."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin") / "python"
STEPS = [
    ["pip", "install", "--quiet", "--disable-pip-version-check",
     "--no-cache-dir", "--editable", ".[dev]"],
    ["pycodestyle", "rps", "tests"],
    ["ruff", "check", "rps", "tests"],
    ["mypy"],
    ["pytest", "--numprocesses=auto", *sys.argv[1:]],
]


def main():
    if not ENVIRONMENT.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    for step in STEPS:
        print("==", *step, flush=True)
        done = subprocess.run([PYTHON, "-m", *step], cwd=ROOT, check=False)
        if done.returncode:
            sys.exit(done.returncode)


if __name__ == "__main__":
    main()
