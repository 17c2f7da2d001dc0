"""Files as arrays."""

import gc
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import skelplay
from common import DEMO, answer, command


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({}, ""),
        ({"fps": 60, "mirror": True, "level": False, "unit": None}, "--fps 60 --mirror"),
        ({"up": "-z", "unit": "cm", "skeleton": "kinect2"}, "--up -z --unit cm --skeleton kinect2"),
        ({"from_": np.int64(30), "to": "2.5s", "level": np.True_}, "--from 30 --to 2.5s --level"),
        ({"delimiter": ",", "encoding": "latin-1", "min_confidence": np.float32(0.5)}, "--min-confidence 0.5"),
    ],
)
def test_the_arrays_are_what_convert_writes(flawed, keywords, flags):
    take = skelplay.open(flawed, **keywords)
    command("convert", flawed, "-o", "out.npz", *flags.split())
    written = np.load("out.npz")
    assert (take.points.dtype, take.points.shape[1:]) == (np.float32, (25, 3))
    np.testing.assert_array_equal(take.points, written["points"])
    np.testing.assert_allclose(take.times, written["times"], atol=1e-6)


def test_the_facts_are_those_of_info(demo):
    info = answer("info", DEMO)
    assert (demo.name, len(demo.times), demo.skeleton, demo.in_metres) == (str(DEMO), info["frames"], "kinect2", True)
    assert (demo.fps, demo.duration) == pytest.approx((info["fps"], info["duration_s"]))
    assert [decision._asdict() for decision in demo.decisions] == info["decisions"]
    assert {"Neck", "Head"} in [{demo.joints[a], demo.joints[b]} for a, b in demo.bones]
    assert (demo.confidences, demo.events, demo.left_out) == (None, [], {})
    assert repr(demo).endswith("360 frames at 30 fps, 25 joints (kinect2)>")


def test_a_missing_point_is_nan(flawed):
    take = skelplay.open(flawed)
    frames, joints = np.isnan(take.points).all(axis=2).nonzero()
    assert (list(frames), {take.joints[joint] for joint in joints}) == (list(range(60, 69)), {"ElbowRight"})


def test_every_body_has_every_frame(crowd):
    take = skelplay.open(crowd)
    ann, bob = take.bodies
    assert (ann.name, bob.name, bob.points.shape) == ("Ann", "Bob", (60, 25, 3))
    assert list(np.isfinite(bob.points[:, 0, 0]).nonzero()[0]) == list(range(20, 50))
    np.testing.assert_allclose(bob.points[20:50], ann.points[20:50] + (2, 0, 0), atol=1e-4)
    assert [body.name for body in take.trim(0, 19).bodies] == ["Ann"]


def test_a_column_that_is_no_point_is_listed():
    pd.read_csv(DEMO, comment="#").assign(remark="fine").to_csv("take.csv", index=False)
    assert list(skelplay.open("take.csv").left_out) == ["remark"]


def test_map_coordinates_keep_their_precision(demo):
    far = demo.points.astype(np.float64) + (500_000, 0, 6_000_000)
    np.testing.assert_allclose(skelplay.from_array(far, up="+y", unit="m").points, far, rtol=0, atol=1e-4)


def test_arrays_are_read_only_and_outlive_their_take(demo):
    take = skelplay.open(DEMO)
    points, times = take.points, take.times
    del take
    gc.collect()
    skelplay.open(DEMO, mirror=True, fps=7)
    np.testing.assert_array_equal(points, demo.points)
    np.testing.assert_array_equal(times, demo.times)
    with pytest.raises(ValueError, match="read-only"):
        points[0] = 0


@pytest.mark.parametrize("name", ["-take.csv", "ходьба 1.csv", b"caf\xe9.csv", Path("take")])
def test_any_file_name_opens(demo, name):
    shutil.copy(DEMO, os.fsdecode(name))
    np.testing.assert_array_equal(skelplay.open(name).points, demo.points)


def test_find_lists_the_takes_that_check_reads(demo, folder):
    (folder / "set/day 2").mkdir(parents=True)
    demo.save("set/b.trc")
    demo.save("set/day 2/a.npz")
    (folder / "set/notes.md").write_text("The sensor was moved.")
    assert skelplay.find("set") == [Path("set/b.trc"), Path("set/day 2/a.npz")]
    (folder / "empty").mkdir()
    for name, cause in [("empty", "no recording"), ("typo", "no such folder")]:
        with pytest.raises(skelplay.Error, match=cause):
            skelplay.find(name)
