"""Runs the linters and the quick tests, or with --all every test.

It makes its own virtual environment, and passes its arguments on to pytest.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin") / "python"
INSTALL = ["pip", "install", "--quiet", "--disable-pip-version-check",
           "--no-cache-dir"]
WINDOWS_CODE = ["rps/support/windows.py", "rps/support/files.py",
                "rps/cli/streams.py", "rps/bots/folders.py",
                "rps/bots/python_host/server.py",
                "rps/bots/runner/launch.py", "rps/network/terminal.py"]


def run(*step):
    print("==", *step, flush=True)
    return subprocess.run([PYTHON, "-m", *step], cwd=ROOT,
                          check=False).returncode


def require(*step):
    if status := run(*step):
        sys.exit(status)


def main():
    if not ENVIRONMENT.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if "--all" in sys.argv:
        require(*INSTALL, "--editable", ".[dev,cluster]")
        if run(*INSTALL, "-qq", "--only-binary=open_spiel", "open_spiel>=1.6"):
            print("open_spiel cannot be installed, so its tests are skipped.")
    else:
        require(*INSTALL, "--editable", ".[dev]")
    require("pycodestyle", "rps", "tests")
    require("ruff", "check", "rps", "tests")
    require("mypy")
    require("mypy", "--platform=win32", "--follow-imports=silent",
            *WINDOWS_CODE)
    # One more than the cores, as many tests wait for a clock or a peer.
    require("pytest", f"--numprocesses={(os.cpu_count() or 1) + 1}",
            "--dist=worksteal", *sys.argv[1:])


if __name__ == "__main__":
    main()
