"""Exceptions and warnings."""

import ast
import re
import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest

import skelplay
from common import DEMO, command

BAD_FILES = {
    "empty.csv": b"",
    "prose.txt": b"Dear all,\nno poses here.\n",
    "cut.npy": b"\x93NUMPY\x01",
    "cut.c3d": b"\x02P",
}
# Each function under the name of its keywords' type.
CALLS = {
    "ReadFlags": lambda take, **keywords: skelplay.open(DEMO, **keywords),
    "ArrayFlags": lambda take, **keywords: skelplay.from_array(take.points, **keywords),
    "RepairFlags": lambda take, **keywords: take.repair(**keywords),
    "CompareFlags": lambda take, **keywords: skelplay.compare(take, take, **keywords),
    "SaveFlags": lambda take, **keywords: take.save("out.csv", **keywords),
    "GaitFlags": lambda take, **keywords: take.gait(**keywords),
    "RenderFlags": lambda take, **keywords: take.render("out.png", **keywords),
    "ViewFlags": lambda take, **keywords: take.animate(**keywords),
    "ShowFlags": lambda take, **keywords: take.show(**keywords),
}


@pytest.mark.parametrize("name", [*BAD_FILES, "absent.csv"])
def test_a_bad_file_raises_the_message_of_the_command(name):
    for own, content in BAD_FILES.items():
        Path(own).write_bytes(content)
    with pytest.raises(skelplay.Error) as caught:
        skelplay.open(name)
    assert f"error: {caught.value}\n" == command("info", name, statuses=(2,)).stderr


@pytest.mark.parametrize(
    ("call", "keywords", "kind", "cause"),
    [
        ("ReadFlags", {"unit": "furlong"}, ValueError, "unit: use one of"),
        ("ReadFlags", {"fps": float("nan")}, ValueError, "fps must be"),
        ("ReadFlags", {"from_": -1}, ValueError, "from_: give a frame"),
        ("ReadFlags", {"skeleton": "kinnect"}, ValueError, "kinect2"),
        ("ReadFlags", {"encoding": "runes"}, ValueError, "runes"),
        ("ReadFlags", {"fps": True}, TypeError, "fps: invalid type: boolean"),
        ("ReadFlags", {"fps": [30, 60]}, TypeError, "fps: invalid type: sequence"),
        ("ReadFlags", {"fps": object()}, TypeError, "fps takes numbers"),
        ("ReadFlags", {"mirror": "no"}, TypeError, "mirror: .* expected a boolean"),
        ("RepairFlags", {"smooth": -6}, ValueError, "smooth must be from"),
        ("RepairFlags", {"smooth": False}, ValueError, "no repair"),
        ("CompareFlags", {"scale": True, "same_space": True}, ValueError, "scale cannot be used with --same-space"),
        ("RenderFlags", {"size": (90_000, 90_000)}, ValueError, "8192"),
        ("RenderFlags", {"hide": ["hats"]}, ValueError, "hats"),
        ("ShowFlags", {"speed": 0}, ValueError, "speed must be from"),
    ],
)
def test_a_wrong_keyword_is_not_taken_for_a_bad_file(demo, call, keywords, kind, cause):
    with pytest.raises(kind, match=cause) as caught:
        CALLS[call](demo, **keywords)
    assert not isinstance(caught.value, skelplay.Error)


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        (lambda take: skelplay.open(None), TypeError),
        (lambda take: skelplay.open("nul\0.csv"), skelplay.Error),
        (lambda take: skelplay.Take(take.points), TypeError),
        (lambda take: skelplay.compare(take, take.points), TypeError),
        (lambda take: take.check(ignore="hats"), ValueError),
        (lambda take: take.repair(smooth=1000), ValueError),
        (lambda take: take.trim(5, 360), ValueError),
        (lambda take: take.trim(0.5), TypeError),
        (lambda take: take.angles(body=3), ValueError),
        (lambda take: take.save("out.bvj"), ValueError),
        (lambda take: take.save("out.csv", joints="Tail"), ValueError),
        (lambda take: take.save("absent/out.csv"), ValueError),
        (lambda take: take.render("out.jpg"), ValueError),
        (lambda take: take.render("out.png", frame=360), ValueError),
        (lambda take: take.render("out.png", inspect="Tail"), ValueError),
    ],
)
def test_a_wrong_argument_leaves_no_file(demo, folder, call, kind):
    with pytest.raises(kind):
        call(demo)
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("name", CALLS)
def test_the_stubs_have_every_keyword_and_no_other(demo, name):
    stubs = ast.parse(Path(skelplay.__file__).with_name("_flags.pyi").read_text())
    classes = {node.name: node for node in stubs.body if isinstance(node, ast.ClassDef)}

    def keys(node):
        inherited = [keys(classes[base.id]) for base in node.bases if base.id in classes]
        return {field.target.id for field in node.body}.union(*inherited)

    with pytest.raises(TypeError, match="unexpected keyword argument 'hats'") as caught:
        CALLS[name](demo, hats=1)
    assert keys(classes[name]) == set(str(caught.value).split("it takes ")[1].split(", "))


def test_an_output_is_replaced_only_by_force_and_an_input_never(folder, monkeypatch):
    shutil.copy(DEMO, "take.csv")
    take = skelplay.open("take.csv").repair(smooth=True).trim(0, 9)
    Path("old.csv").write_text("old")
    with pytest.raises(skelplay.Error, match="exists") as caught:
        take.save("old.csv")
    assert Path("old.csv").read_text() == "old" and "force=True" in caught.value.__notes__[0]
    take.save("old.csv", force=True)
    assert len(skelplay.open("old.csv").times) == 10

    monkeypatch.chdir(folder.parent)
    with pytest.raises(skelplay.Error, match="input"):
        take.save(folder / "take.csv", force=True)
    assert (folder / "take.csv").read_bytes() == DEMO.read_bytes()


def test_the_warnings_of_a_reading_point_at_the_caller():
    Path("cut.csv").write_bytes(DEMO.read_bytes()[:-200])
    with pytest.warns(skelplay.TakeWarning) as caught:
        skelplay.open("cut.csv")
    assert [f"warning: {one.message}" for one in caught] == command("convert", "cut.csv", "-o", "-").stderr.splitlines()
    assert {one.filename for one in caught} == {__file__}


def test_a_doubtful_reading_warns_and_is_not_saved():
    np.save("noise.npy", np.random.default_rng(0).normal(size=(90, 25, 3)))
    with pytest.warns(skelplay.TakeWarning, match=re.compile("unsure", re.IGNORECASE)):
        take = skelplay.open("noise.npy")
    with pytest.raises(skelplay.Error) as caught:
        take.save("out.csv")
    assert command("convert", "noise.npy", "-o", "out.csv", statuses=(2,)).stderr.endswith(f"error: {caught.value}\n")


@pytest.mark.parametrize("value", [0, np.nan, 1e-40, 3e38, 1e300])
@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 25, 3), (40, 17, 2), (40, 25, 3)])
def test_a_degenerate_array_gives_a_result_or_a_clear_error(shape, value):
    points = value * np.random.default_rng(0).random(shape)
    jobs = [
        lambda take: take.check(),
        lambda take: take.repair(repair=True, smooth=True, fix_bones=True, ground=True, lock_feet=True),
        lambda take: take.angles(),
        lambda take: skelplay.compare(take, take),
        lambda take: take.save("out.bvh", force=True),
        lambda take: take.render("out.png", size=(64, 48), force=True),
    ]
    for job in jobs:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", skelplay.TakeWarning)
            try:
                job(skelplay.from_array(points, up="+y", unit="m", skeleton="kinect2" if shape[1] == 25 else None))
            except skelplay.Error as error:
                assert "bug" not in str(error)
