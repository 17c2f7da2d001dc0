"""The installed command, the package's surface and the manual."""

import importlib.metadata
import inspect
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import skelplay
from common import COMMAND, DEMO, PATIENCE_S, REPOSITORY, command, finish, wait_for

MANUAL = (REPOSITORY / "docs/python.md").read_text()


def test_the_command_has_the_usual_exit_statuses(flawed):
    assert command("--version").stdout == f"skelplay {skelplay.__version__}\n"
    command("check", DEMO, statuses=(0,))
    command("check", flawed, "--strict", statuses=(1,))
    command("check", "absent.csv", statuses=(2,))
    assert "Usage: skelplay check" in command("check", "--hats", statuses=(2,)).stderr


def test_the_command_works_in_a_pipe():
    assert (
        command("convert", "-", "-o", "-", input=DEMO.read_text()).stdout == command("convert", DEMO, "-o", "-").stdout
    )


def test_the_command_cleans_up_on_ctrl_c(folder):
    with subprocess.Popen([COMMAND, "render", "-o", "slow.gif", "--speed", "0.01"]) as program:
        wait_for(lambda: list(folder.iterdir()))
        program.send_signal(signal.SIGINT)
        assert program.wait(PATIENCE_S) == 130
    assert list(folder.iterdir()) == []


@pytest.mark.display
def test_the_command_opens_its_window():
    command("--screenshot", "demo.png", "--size", "480x320")
    assert Path("demo.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_does_not_wait_for_numpy():
    words = [sys.executable, "-X", "importtime", "-m", "skelplay", "--version"]
    imports = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    assert "skelplay._native" in imports and "numpy" not in imports


def test_numpy_is_the_only_dependency():
    assert [re.match(r"\w+", one)[0] for one in importlib.metadata.requires("skelplay")] == ["numpy"]


def test_every_public_name_has_a_docstring_and_is_in_the_manual():
    public = {name: getattr(skelplay, name) for name in skelplay.__all__ if name != "__version__"}
    public |= {name: member for name, member in vars(skelplay.Take).items() if not name.startswith("_")}
    assert [name for name, member in public.items() if not inspect.getdoc(member)] == []
    assert [name for name in public if not re.search(rf"[`.]{name}\b", MANUAL)] == []


@pytest.mark.display
def test_the_examples_of_the_manual_run(start, flawed, folder):
    (folder / "takes").mkdir()
    for source, name in [(flawed, "take.csv"), (DEMO, "truth.csv"), (flawed, "takes/a.csv"), (DEMO, "takes/b.csv")]:
        shutil.copy(source, name)
    Path("takes/c.csv").write_text("time,Head_x,Head_y,Head_z\n")
    *session, script = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    # Nobody is there to close the windows.
    unattended = re.sub(r"(\.show\(.*)\)", r"\1, screenshot='shown.png', force=True)", "".join(session))
    promised = re.findall(r"^print\(.*  # (.*)$", "".join(session), re.MULTILINE)
    printed = finish(start(unattended.replace("(, ", "("), prelude=""))
    assert promised and [line for line in promised if line not in printed] == []
    assert len(finish(start(script, prelude=""))) == 3
    assert sorted(path.name for path in Path("clean").iterdir()) == ["a.csv.npz", "b.csv.npz"]
