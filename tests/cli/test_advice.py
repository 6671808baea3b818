"""Suggested commands, in the environments that uv makes."""

import json
import os
import sys
from importlib import metadata

import pytest

from rps.support.advice import command_line, how_to_install, rps_command
from tests.helpers import windows_lacks, write

PREFIX = "cache/archive-v0/abc"
FROM_GIT = {"url": "file:///rps",
            "vcs_info": {"vcs": "git", "requested_revision": "main"}}


@pytest.fixture
def made_by_uv(monkeypatch):
    write(f"{PREFIX}/pyvenv.cfg", "home = /usr/bin\nuv = 0.14.0\n")
    monkeypatch.setattr(sys, "prefix", os.path.abspath(PREFIX))
    monkeypatch.setattr(sys, "argv", ["rps", "check", "roshambo"])


def test_an_environment_without_pip_is_added_to_by_uv(made_by_uv):
    assert how_to_install(("pyspiel",), "roshambo").startswith(
        command_line("uv", "pip", "install", "--python", sys.executable))
    assert "uvx" not in rps_command("puzzle")


@windows_lacks("quoting of this kind")
@pytest.mark.parametrize(("origin", "source"), [
    (FROM_GIT, "git+file:///rps@main"),
    ({"url": "file:///rps.whl", "archive_info": {}}, "file:///rps.whl")])
def test_uvx_is_run_again_with_what_it_had(made_by_uv, monkeypatch, origin,
                                           source):
    write("cache/CACHEDIR.TAG", "")
    for name in ("rps", "dask"):
        write(f"{name}.dist-info/METADATA", f"Name: {name}\n")
    write("rps.dist-info/direct_url.json", json.dumps(origin))
    monkeypatch.setattr(metadata, "distributions", lambda: [
        metadata.Distribution.at(name) for name in os.listdir()
        if name.endswith(".dist-info")])
    start = f"uvx --from {source} --with 'dask[distributed]'"
    assert rps_command("puzzle") == f"{start} rps puzzle"
    assert how_to_install(("pyspiel",), "roshambo") == (
        f"{start} --with open_spiel rps check roshambo")


@windows_lacks("scripts without an extension")
def test_the_path_that_uv_run_sets_is_not_relied_on(monkeypatch):
    script = write("bin/rps", "").resolve()
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(script.parent))
    monkeypatch.setattr(sys, "argv", [str(script)])
    assert rps_command() == "rps"
    monkeypatch.setenv("UV", "uv")
    assert rps_command() == command_line(script)
