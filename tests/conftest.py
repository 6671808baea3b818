import os
import signal
import sys

import pytest
from hypothesis import settings

from tests.helpers import ROOT

# A shell starts a background job with SIGINT ignored, and children inherit it.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None,
                          database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true",
                     help="also run the tests that are marked as slow")


def pytest_configure(config):
    if not (config.option.all or config.option.markexpr):
        config.option.markexpr = "not slow"


def pytest_report_header(config):
    if config.option.markexpr == "not slow":
        return "This is the quick suite. Add --all for the slow tests too."
    return None


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Give each test its own working, home and temporary folders."""
    for name in ("work", "home", "temp"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("TERM", "xterm")
    for name in ("NO_COLOR", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE",
                 "XDG_DATA_HOME", "COLUMNS", "UV"):
        monkeypatch.delenv(name, raising=False)
    os.unsetenv("COLUMNS")  # which readline has set, unknown to os.environ
    yield
    # Only a test that has run a bot has a launcher to close.
    if launch := sys.modules.get("rps.bots.runner.launch"):
        launch.launcher.close()
