"""Synthetic takes. Each test runs in an empty folder."""

import os
import runpy
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import skelplay
from common import DEMO, REPOSITORY

OPEN_DEMO = f"import skelplay\ntake = skelplay.open({str(DEMO)!r})\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def start(tmp_path_factory):
    """Starts a script in a process group of its own, and ends what is left of that after the test."""
    scripts = []

    def start(source, prelude=OPEN_DEMO, **options):
        path = Path(tmp_path_factory.mktemp("script"), "script.py")
        path.write_text(prelude + textwrap.dedent(source))
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        scripts.append(subprocess.Popen([sys.executable, "-u", path], start_new_session=True, **pipes, **options))
        return scripts[-1]

    # A shell starts a background job with SIGINT ignored, and the scripts would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    yield start
    for script in scripts:
        with script:
            if script.poll() is None:
                os.killpg(script.pid, signal.SIGKILL)


@pytest.fixture(scope="session")
def demo():
    return skelplay.open(DEMO)


@pytest.fixture(scope="session")
def flawed(tmp_path_factory):
    """The path of the demo with noise, a spike, a gap, a swap and lost frames."""
    folder = tmp_path_factory.mktemp("flawed")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        runpy.run_path(str(REPOSITORY / "docs/flawed_take.py"), run_name="__main__")
    return folder / "flawed.csv"


@pytest.fixture
def crowd(demo, folder):
    """The path of a table with a row for each person and frame. Bob is there from frame 20 to 49."""
    rows = [",".join(["frame", "person", *(f"{joint}_{axis}" for joint in demo.joints for axis in "xyz")])]
    for frame, pose in enumerate(demo.points[:60]):
        people = [("Ann", pose)] + [("Bob", pose + (2, 0, 0))] * (20 <= frame < 50)
        rows += [",".join([str(frame), name, *(f"{value:.5f}" for value in own.flat)]) for name, own in people]
    (folder / "crowd.csv").write_text("\n".join(rows) + "\n")
    return folder / "crowd.csv"
