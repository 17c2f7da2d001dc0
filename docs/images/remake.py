#!/usr/bin/env python3
"""Remake the pictures of the viewer, the review and the exports from the synthetic demo, in the real window.

It needs xdotool, ImageMagick, ffmpeg and a font with Chinese:

    xvfb-run -a -s '-noreset -screen 0 1280x1024x24' docs/images/remake.py target/release/skelplay [NAME...]
"""

import argparse
import contextlib
import csv
import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

IMAGES = Path(__file__).resolve().parent
DATA = IMAGES.parent.parent / "data"
DEMO = DATA / "demo-synthetic.csv"
FIRST_LINE, HEADER, *ROWS = csv.reader(DEMO.read_text().splitlines())
JOINTS = [column.removesuffix("_x") for column in HEADER[1::3]]
LEFT_HAND = ("WristLeft", "HandLeft", "HandTipLeft", "ThumbLeft")
LEGS = ("Hip", "Knee", "Ankle", "Foot")
# The figure of the synthetic video: a colour, a width in pixels, and the joints that a stroke passes through.
PAINTED_PARTS = (
    ("#2c3340", 30, "Hip Knee Ankle Foot"),
    ("#5a4a5e", 44, "SpineBase Hip Shoulder SpineShoulder SpineBase"),
    ("#5a4a5e", 24, "Shoulder Elbow Wrist"),
    ("#a98467", 20, "Wrist HandTip"),
    ("#a98467", 36, "Neck Head"),
)

Pose = dict[str, list[float]]
Change = Callable[[int, Pose], None]

# A picture's flags, and then the places to click or the xdotool commands to run before it is taken.
WINDOWS: dict[str, tuple[str, *tuple[str | tuple[int, int], ...]]] = {
    "review": ("takes --size 1200x760 --hide axes", (890, 17), (832, 17), "key n"),
    "viewer/window": ("--frame 20",),
    "viewer/edit": (
        "takes/s04_walk.csv --size 1000x680 --yaw 70 --track",
        *((690, 17), (880, 185), (880, 658), (880, 137), "key f period period period period"),
    ),
    "viewer/findings": ("flawed-synthetic.csv --size 900x600", (590, 17), (532, 17), "key n"),
    "viewer/repair": ("flawed-synthetic.csv --size 900x600 --frame 130 --yaw 70 --track", (752, 17), (780, 83)),
    "viewer/reading": ("flawed-synthetic.csv --size 900x600", (858, 17)),
    "viewer/inspector": ("--frame 150 --inspect KneeLeft --track",),
    "viewer/parallel": ("--view side --parallel --frame 130",),
    "viewer/fov": ("--fov 100 --show fov",),
    "viewer/motion": ("--frame 140 --yaw 70 --show trails,ghosts --track",),
    "viewer/names": ("--show names --theme light",),
    "viewer/room": ("--room studio.room --pitch 24 --show minimap",),
    "viewer/fly": ("--room studio.room --fov 80 --pitch 5 --show minimap", "key k grave keydown s sleep 1 keyup s"),
    "viewer/bodies": ("pair-synthetic.csv --frame 100",),
    "viewer/overlay": ("first-synthetic.csv second-synthetic.csv --align --frame 150 --inspect HandLeft --track",),
    "viewer/live": ("--follow live-synthetic.csv", "key End"),
    "video": ("keypoints-synthetic.csv --video clip-synthetic.mp4 --frame 15",),
}
RENDERS = {
    "solid.png": "--show solid,skeleton --frame 40 --size 810x540 --hide hud,timeline,axes",
    "sheet.png": "--sheet --character mannequin",
    "demo.gif": "--character mannequin --to 4s --size 620x380 --fov 30 --hide hud,timeline,axes,pads",
}
REVIEW = """file,decision,from,to,note
s01_walk.csv,keep,,,
s01_wave.csv,keep,12,140,
s02_turn.csv,reject,,,sensor was moved
s02_walk.csv,keep,,,
s03_turn.csv,,20,330,
"""


def spike(at: int, joint: str) -> Change:
    def change(frame: int, pose: Pose) -> None:
        if frame == at:
            pose[joint] = [value + jump for value, jump in zip(pose[joint], (0.3, 0.2, 0), strict=True)]

    return change


def gap(frames: range, joints: Iterable[str]) -> Change:
    def change(frame: int, pose: Pose) -> None:
        pose.update({joint: [] for joint in joints if frame in frames})

    return change


def swapped_legs(frames: range) -> Change:
    def change(frame: int, pose: Pose) -> None:
        for part in LEGS if frame in frames else ():
            pose[f"{part}Left"], pose[f"{part}Right"] = pose[f"{part}Right"], pose[f"{part}Left"]

    return change


def second_sensor(_: int, pose: Pose) -> None:
    """It stands at a right angle to the first, and is noisy."""
    pose.update({name: [v + random.gauss(0, 0.006) for v in (z, y, 1 - x)] for name, (x, y, z) in pose.items()})


def second_person(_: int, pose: Pose) -> None:
    for name, (x, y, z) in list(pose.items()):
        pose[f"Ada:{name}"], pose[f"小明:{name}"] = pose.pop(name), [-x, y, -z]


def write_take(name: str, frames: range, *changes: Change) -> None:
    with Path(name).open("w", newline="") as file:
        out = csv.writer(file)
        for frame in frames:
            seconds, *numbers = map(float, ROWS[frame])
            pose = {joint: numbers[3 * index : 3 * index + 3] for index, joint in enumerate(JOINTS)}
            for change in changes:
                change(frame, pose)
            if frame == frames.start:
                out.writerows([FIRST_LINE, ["time", *(f"{joint}_{axis}" for joint in pose for axis in "xyz")]])
            out.writerow([seconds, *(point[axis] if point else "" for point in pose.values() for axis in range(3))])


def write_takes() -> None:
    whole = range(len(ROWS))
    flaws = spike(130, "KneeRight"), gap(range(220, 233), LEFT_HAND), spike(290, "ElbowLeft")
    write_take("flawed-synthetic.csv", whole, *flaws)
    write_take("first-synthetic.csv", whole)
    write_take("second-synthetic.csv", whole[20:], second_sensor)
    write_take("pair-synthetic.csv", whole, second_person)
    write_take("live-synthetic.csv", whole[:228])
    Path("studio.room").write_bytes((DATA / "studio.room").read_bytes())
    Path("takes").mkdir()
    write_take("takes/s01_walk.csv", whole[90:])
    write_take("takes/s01_wave.csv", whole[:150])
    write_take("takes/s02_turn.csv", whole, gap(range(60, 330), JOINTS[4:]))
    write_take("takes/s02_walk.csv", whole[120:])
    write_take("takes/s03_turn.csv", whole, spike(44, "KneeLeft"), *flaws[1:], swapped_legs(range(160, 185)))
    write_take("takes/s03_walk.csv", whole[60:])
    write_take("takes/s04_walk.csv", whole[100:], swapped_legs(range(200, 230)))
    write_take("takes/s04_wave.csv", whole[:120])
    Path("takes/s05_turn.csv").touch()
    write_take("takes/s05_walk.csv", whole[30:], flaws[0])
    write_take("takes/s06_walk.csv", whole[75:])
    write_take("takes/s06_wave.csv", whole[:180])
    Path("takes/skelplay-review.csv").write_text(REVIEW)


def write_footage() -> None:
    """A video of a painted figure, and the keypoints that a perfect tracker would find in it."""
    rows = [[f"{joint}_{axis}" for joint in JOINTS for axis in "xy"]]
    for number, row in enumerate(ROWS[30:60]):
        x, y = (list(map(float, row[axis::3])) for axis in (1, 2))
        pixels = {joint: f"{520 + 210 * (x[at] - x[0]):.1f},{500 - 210 * y[at]:.1f}" for at, joint in enumerate(JOINTS)}
        rows.append(",".join(pixels.values()).split(","))
        drawing = "fill #7c6f61 rectangle 0,400 960,540 fill none stroke-linecap round stroke-linejoin round"
        for colour, width, joints in PAINTED_PARTS:
            for side in ("Left", "Right"):
                path = " L ".join(pixels.get(joint) or pixels[joint + side] for joint in joints.split())
                drawing += f" stroke {colour} stroke-width {width} path 'M {path}'"
        run("convert -size 960x540 gradient:#8b97a3-#c3c0b8 -draw", drawing, f"frame{number}.png")
    run("ffmpeg -v error -framerate 30 -i frame%d.png -pix_fmt yuv420p clip-synthetic.mp4")
    Path("keypoints-synthetic.csv").write_text("".join(",".join(row) + "\n" for row in rows))


def run(command: str, *arguments: str | Path) -> str:
    return subprocess.run([*command.split(), *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def photograph(binary: Path, name: str, pause_s: float) -> None:
    flags, *steps = WINDOWS[name]
    size = [] if "--size" in flags else ["--size", "810x540"]
    with subprocess.Popen([binary, "--paused", *size, *flags.split()]) as player:
        try:
            window = run("xdotool search --sync --onlyvisible --name skelplay").split()[0]
            run(f"xdotool windowfocus --sync {window} sleep {2 * pause_s}")
            for step in steps:
                words = step if isinstance(step, str) else f"mousemove --window {window} {step[0]} {step[1]} click 1"
                run(f"xdotool {words}")
                time.sleep(pause_s)
            run(f"xdotool mousemove 1279 1023 sleep {pause_s}")
            run(f"import -silent -window {window} screen.png")
        finally:
            player.terminate()
    # The window stores what was clicked, and the next picture starts afresh.
    Path("skelplay-review.csv").unlink(missing_ok=True)
    Path("takes/skelplay-review.csv").write_text(REVIEW)
    run("convert screen.png -strip", IMAGES / f"{name}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description="Remake the manual's pictures.")
    parser.add_argument("binary", type=Path, help="the skelplay program")
    parser.add_argument("names", nargs="*", default=[*WINDOWS, *RENDERS], help="the pictures to remake; by default all")
    parser.add_argument("--pause", type=float, default=1, help="the seconds that the window gets for each step")
    arguments = parser.parse_args()
    binary = arguments.binary.resolve()
    random.seed(1)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        write_takes()
        if "video" in arguments.names:
            write_footage()
        for name in arguments.names:
            if name in WINDOWS:
                photograph(binary, name, arguments.pause)
            else:
                command = [binary, "render", DEMO, "--force", "-o", IMAGES / name]
                subprocess.run([*command, *RENDERS[name].split()], check=True)


if __name__ == "__main__":
    main()
