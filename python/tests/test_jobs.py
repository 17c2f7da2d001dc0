"""Each job gives exactly the command line's result."""

import dataclasses
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import skelplay
from common import DEMO, answer, command


def assert_same_files(extension):
    assert Path(f"ours.{extension}").read_bytes() == Path(f"theirs.{extension}").read_bytes()


def assert_same_fields(report, printed):
    fields = dataclasses.asdict(report)
    assert fields == {name: printed[name] for name in fields}


@pytest.mark.parametrize("ignore", [[], ["spike", "gap"]])
def test_check(flawed, ignore):
    report = skelplay.open(flawed).check(ignore=ignore)
    assert_same_fields(report, answer("check", flawed, *(f"--ignore={kind}" for kind in ignore)))
    spikes = [(one.joints, one.start, one.end) for one in report.findings if one.kind == "spike"]
    assert ((["KneeLeft"], 40, 40) in spikes) == (not ignore)


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({}, "--repair"),
        ({"clean": True}, "--clean"),
        ({"despike": True, "smooth": 4, "ground": False}, "--despike --smooth=4"),
        ({"fill_gaps": 0.25, "unswap": True, "smooth": True}, "--fill-gaps=0.25 --unswap --smooth"),
        (
            {"repair": True, "fix_bones": True, "ground": True, "lock_feet": True},
            "--repair --fix-bones --ground --lock-feet",
        ),
    ],
)
def test_repair(flawed, keywords, flags):
    take = skelplay.open(flawed)
    repaired = take.repair(**keywords)
    notes = repaired.notes + repaired.save("ours.csv")
    assert notes == command("convert", flawed, "-o", "theirs.csv", *flags.split()).stderr.splitlines()
    assert_same_files("csv")
    np.testing.assert_array_equal(take.points, skelplay.open(flawed).points)


@pytest.mark.parametrize("extension", ["csv", "trc", "c3d", "npy", "npz", "json", "bvh", "glb"])
def test_save(flawed, folder, extension):
    (folder / "ours").mkdir()
    (folder / "theirs").mkdir()
    # A TRC file holds its own name.
    ours, theirs = (folder / owner / f"take.{extension}" for owner in ("ours", "theirs"))
    assert skelplay.open(flawed).save(ours) == command("convert", flawed, "-o", theirs).stderr.splitlines()
    assert ours.read_bytes() == theirs.read_bytes()


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({"format": "glb", "rig": "humanoid", "resample": 12.5}, "--format glb --rig humanoid --resample 12.5"),
        (
            {"format": "fbx", "body": "Bob", "character": "mannequin", "loop": True, "in_place": True},
            "--format fbx --body Bob --character mannequin --loop --in-place",
        ),
        ({"body": 1, "joints": ["*Left", "Head"], "drop": "Hand*"}, "--body 1 --joints *Left,Head --drop Hand*"),
        ({"body": "Bob", "rename": {"Head": "Top", "Neck": "C7"}}, "--body Bob --rename Head=Top,Neck=C7"),
        ({"swap": "Head,Neck@2-5", "erase": ["Head@3"]}, "--swap Head,Neck@2-5 --erase Head@3"),
        ({"edits": [{"erase": "Head@3"}, {"swap": "Head,Neck@2-5"}]}, "--erase Head@3 --swap Head,Neck@2-5"),
    ],
)
def test_save_takes_the_flags_of_convert(crowd, keywords, flags):
    skelplay.open(crowd).save("ours.csv", **keywords)
    command("convert", crowd, "-o", "theirs.csv", *flags.split())
    assert_same_files("csv")


def test_trim(flawed):
    skelplay.open(flawed).trim(30, 90).save("ours.csv")
    command("convert", flawed, "-o", "theirs.csv", "--from", 30, "--to", 90)
    assert_same_files("csv")


@pytest.mark.parametrize("body", [None, "Bob"])
def test_angles(crowd, body):
    angles = skelplay.open(crowd).angles(body=body)
    command("angles", crowd, "-o", "angles.csv", *(["--body", body] if body else []))
    written = pd.read_csv("angles.csv")
    assert list(angles) == list(written) and ("knee_flexion_l" if body else "Ann:knee_flexion_l") in angles
    # The file has two decimals.
    np.testing.assert_allclose(pd.DataFrame(angles), written, rtol=0, atol=0.0051)


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({}, ""),
        ({"same_space": True, "offset": 0}, "--same-space --offset 0"),
        ({"scale": True, "offset": -0.1}, "--scale --offset=-0.1"),
        ({"warp": True}, "--warp"),
    ],
)
@pytest.mark.filterwarnings("ignore::skelplay.TakeWarning")
def test_compare(demo, flawed, keywords, flags):
    comparison = skelplay.compare(demo, skelplay.open(flawed), **keywords)
    assert_same_fields(comparison, answer("compare", DEMO, flawed, *flags.split())["takes"][0])


@pytest.mark.parametrize(
    ("extension", "keywords", "flags"),
    [
        ("png", {}, ""),
        (
            "png",
            {"frame": 40, "yaw": -30, "theme": "light", "parallel": True},
            "--frame 40 --yaw -30 --theme light --parallel",
        ),
        ("png", {"hide": ["hud", "timeline"], "show": "names"}, "--hide hud,timeline --show names"),
        ("png", {"sheet": 4, "view": "side"}, "--sheet=4 --view side"),
        ("gif", {"speed": 40}, "--speed 40"),
        pytest.param("mp4", {"speed": 40}, "--speed 40", marks=pytest.mark.ffmpeg),
    ],
)
def test_render(flawed, extension, keywords, flags):
    skelplay.open(flawed).render(f"ours.{extension}", size=(320, 240), **keywords)
    command("render", flawed, "-o", f"theirs.{extension}", "--size", "320x240", *flags.split())
    assert_same_files(extension)


def test_several_takes_are_drawn_together(demo, flawed):
    animation = demo.animate(skelplay.open(flawed), align=True, speed=40, size="160x120")
    command("render", DEMO, flawed, "-o", "both.gif", "--align", "--speed", 40, "--size", "160x120")
    assert animation.gif == Path("both.gif").read_bytes()


def test_a_notebook_shows_a_character(demo):
    animation = demo.animate(character="mannequin", show=["skeleton"], speed=40, size="160x120")
    flags = "--character mannequin --show skeleton --speed 40 --size 160x120"
    command("render", DEMO, "-o", "theirs.gif", *flags.split())
    assert animation.gif == Path("theirs.gif").read_bytes() != demo.animate(speed=40, size="160x120").gif


def test_takes_of_one_name_are_numbered_in_the_legend(demo):
    first, twin, second = (skelplay.from_array(demo.points[:9], name=name) for name in ("a", "a", "a (2)"))
    first.render("ours.png", twin, size=(320, 240))
    first.render("theirs.png", second, size=(320, 240))
    assert_same_files("png")


@pytest.mark.ffmpeg
def test_keypoints_are_drawn_over_their_video(demo):
    np.save("pixels.npy", (160, 230) + 100 * demo.points[:30, :, :2] * (1, -1))
    subprocess.run("ffmpeg -v error -f lavfi -i testsrc=size=320x240:rate=30:duration=1 clip.mp4".split(), check=True)
    skelplay.open("pixels.npy").render("ours.png", video="clip.mp4", video_size=(320, 240), frame=20)
    command("render", "pixels.npy", "-o", "theirs.png", "--video", "clip.mp4", "--video-size", "320x240", "--frame", 20)
    assert_same_files("png")
