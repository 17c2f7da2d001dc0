"""The installed command, the package's surface and the manual."""

import importlib.metadata
import inspect
import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import skelplay
from common import COMMAND, DEMO, PATIENCE_S, REPOSITORY, command, finish, is_writing, wait_for

MANUAL = (REPOSITORY / "docs/python.md").read_text()


def examples(page):
    return re.findall(r"```python\n(.*?)```", page, re.DOTALL)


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
        wait_for(lambda: is_writing(program, folder))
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
def test_the_examples_of_the_manual_run(start, flawed):
    shutil.copy(flawed, "take.csv")
    shutil.copy(DEMO, "truth.csv")
    session = "".join(examples(MANUAL))
    # Nobody is there to close the windows.
    unattended = re.sub(r"(\.show\(.*)\)", r"\1, screenshot='shown.png', force=True)", session)
    promised = re.findall(r"^print\(.*  # (.*)$", session, re.MULTILINE)
    printed = finish(start(unattended.replace("(, ", "("), prelude=""))
    assert promised and [line for line in promised if line not in printed] == []


def test_the_dask_script_of_the_manual_gives_the_commands_result(flawed):
    names = [f"day{number % 2}/{number}.csv" for number in range(6)]
    for number, name in enumerate(names):
        Path("takes", name).parent.mkdir(parents=True, exist_ok=True)
        command("convert", flawed if number % 3 else DEMO, "-o", Path("takes", name), "--from", 10 * number)
    Path("job.py").write_text(*examples((REPOSITORY / "docs/datasets.md").read_text()))
    done = subprocess.run([sys.executable, "job.py"], capture_output=True, text=True, timeout=PATIENCE_S, check=True)

    command("convert", "takes", "-o", "theirs", "--clean")
    assert [name for name in names if Path("clean", name).read_bytes() != Path("theirs", name).read_bytes()] == []
    reports = map(json.loads, command("check", "takes", "--json").stdout.splitlines())
    assert sorted(done.stdout.splitlines()) == sorted(
        f"{one['verdict']} {one['score']} {one['file']}" for one in reports
    )
