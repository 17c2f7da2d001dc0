"""Runs every command in the Linux build and in the Windows build, and requires the same results.

Usage: under_wine.py SKELPLAY SKELPLAY.EXE
"""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

DEMO = Path(__file__).parents[1] / "data/demo-synthetic.csv"
TAKE = "day 1/Ann's Übung 步.csv"
FORMATS = ["csv", "trc", "c3d", "npy", "npz", "json", "bvh", "glb", "fbx"]


class Build:
    """One build of the program, with a folder of takes to work in."""

    def __init__(self, command: list[str], folder: Path) -> None:
        self.command, self.folder = command, folder
        (folder / TAKE).parent.mkdir(parents=True)
        # Three seconds are enough, and the Windows build is not optimised.
        (folder / TAKE).write_text("".join(DEMO.read_text().splitlines(keepends=True)[:92]))

    def run(self, *words: str, status: int = 0) -> str:
        done = subprocess.run([*self.command, *words], cwd=self.folder, capture_output=True, text=True, check=False)
        assert done.returncode == status, (self.command, words, done.returncode, done.stderr)
        return done.stderr if status else done.stdout

    def results(self) -> list[object]:
        results = [json.loads(self.run(command, TAKE, "--json")) for command in ["info", "check"]]
        for extension in FORMATS:
            self.run("convert", TAKE, "-o", f"out.{extension}", "--repair", "--smooth")
            results.append(json.loads(self.run("compare", TAKE, f"out.{extension}", "--offset=0", "--json")))
        self.run("convert", TAKE, "-o", "out.csv", "--force")
        assert "is an input" in self.run("convert", "out.csv", "-o", "./out.csv", "--force", status=2)
        self.run("convert", "day 1", "-o", "clean", "--format", "trc")
        self.run("fuse", TAKE, "out.trc", "-o", "fused.csv")
        self.run("angles", TAKE, "-o", "angles.svg")
        self.run("render", TAKE, "-o", "take.png")
        self.run("check", "clean", "--report", "report.html")
        self.run(TAKE, "--screenshot", "window.png")
        files = sorted(path for path in self.folder.rglob("*") if path.is_file() and path.stat().st_size)
        return [*results, [str(path.relative_to(self.folder)) for path in files]]


def require_same(linux: object, windows: object) -> None:
    """The two systems' mathematical libraries round differently."""
    if isinstance(linux, dict) and isinstance(windows, dict):
        require_same(list(linux.items()), list(windows.items()))
    elif isinstance(linux, list | tuple) and isinstance(windows, list | tuple):
        for pair in zip(linux, windows, strict=True):
            require_same(*pair)
    elif isinstance(linux, float) and isinstance(windows, float):
        assert math.isclose(linux, windows, rel_tol=1e-3, abs_tol=0.05), (linux, windows)
    else:
        assert linux == windows, (linux, windows)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as at_the_end:
        os.environ.update(WINEPREFIX=f"{scratch}/wine", WINEDEBUG="-all", LANG="C.UTF-8")
        at_the_end.callback(subprocess.run, ["wineserver", "--wait"], check=False)
        at_the_end.callback(subprocess.run, ["wineserver", "--kill"], check=False)
        linux = Build([str(Path(sys.argv[1]).resolve())], Path(scratch, "linux"))
        windows = Build(["wine", str(Path(sys.argv[2]).resolve())], Path(scratch, "windows"))
        require_same(linux.results(), windows.results())

        # No Windows shell expands a pattern, and Windows ignores letter case in names.
        shutil.copy(windows.folder / "out.trc", windows.folder / "second.trc")
        assert len(windows.run("check", "*.trc", "--json").splitlines()) == 2
        assert "is an input" in windows.run("convert", "out.csv", "-o", r".\OUT.CSV", "--force", status=2)
    print("The Windows build gives the Linux build's results.")


if __name__ == "__main__":
    main()
