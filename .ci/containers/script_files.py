"""JSON, as public data sets and people's own scripts have it."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from cases import (
    BODY_25,
    CASES,
    COCO,
    FPS,
    FRAMES,
    NAMED,
    NAMES,
    PAIR,
    SCORES,
    TIMED,
    TIMES,
    WALK,
    Floats,
    Take,
    case,
    pixels,
    scored,
)
from json_files import PAIR_2D, dump, dump_frames, flat, named, xyz

FLAT_WALK = Take(pixels(WALK))
COCO_18 = [3, 20, 8, 9, 10, 4, 5, 6, 16, 17, 18, 12, 13, 14, 3, 3, 2, 2]
HAND = WALK[:, :21] / 8


def document(name: str, contents: object, expected: Take) -> None:
    CASES[f"{name}.json"] = lambda path: dump(path, contents, expected)


def each_frame(name: str, frame: Callable[[int, Floats], object], expected: Take) -> None:
    """A list of frames, each made from its number and the expected points."""
    document(name, [frame(*own) for own in enumerate(expected.points)], expected)


def landmarks(pose: Floats) -> list[dict[str, float]]:
    return [xyz(point) | {"visibility": 0.9} for point in pose]


def upper(point: Floats) -> dict[str, float]:
    return dict(zip("XYZ", point.tolist(), strict=True))


def kinect_body(id: int, pose: Floats) -> dict[str, object]:
    joints = {
        name: {"JointType": n, "Position": upper(pose[n]), "TrackingState": 2 * bool(id)}
        for n, name in enumerate(NAMES)
    }
    turns = {name: {"JointType": 0, "Orientation": {"X": 0, "Y": 0, "Z": 0, "W": 1}} for name in NAMES}
    return {
        "IsTracked": bool(id),
        "TrackingId": id,
        "Joints": joints,
        "JointOrientations": turns,
        "Lean": {"X": 0, "Y": 0},
    }


each_frame(
    "kinect_sdk_with_six_slots",
    lambda n, pose: {"Bodies": [kinect_body(72057594037928000 * (slot == 2), pose * (slot == 2)) for slot in range(6)]},
    NAMED,
)
each_frame(
    "nuitrack",
    lambda n, pose: {
        "Timestamp": 40_000 * n + 1_700_000_000_000_000,
        "Skeletons": [
            {"ID": 1, "Joints": [{"Type": name, "Confidence": 0.75, "Real": at} for name, at in named(pose).items()]}
        ],
    },
    TIMED,
)
each_frame(
    "movenet_with_3d",
    lambda n, pose: [
        {
            "score": 0.9,
            "keypoints": [at | {"score": 0.9, "name": name} for name, at in named(pixels(pose)).items()],
            "keypoints3D": [at | {"score": 0.9, "name": name} for name, at in named(pose).items()],
        }
    ],
    NAMED,
)
each_frame(
    "openpose_frames_in_one_list",
    lambda n, pose: {"people": [{"pose_keypoints": flat(pose)}] * (n > 20), "canvas_height": 720, "canvas_width": 1280},
    Take(pixels(WALK[:, COCO_18])),
)
each_frame(
    "alphapose_with_scores_up_to_six",
    lambda n, pose: {"image_id": n, "keypoints": list(np.c_[pose, 6 * SCORES[n, :17] - 2.9].ravel()), "score": 2.9},
    Take(PAIR_2D[:, 0]),
)
each_frame(
    "openpifpaf",
    lambda n, both: {"frame": n, "predictions": [{"keypoints": flat(own), "bbox": [1, 2, 9, 20]} for own in both]},
    Take(PAIR_2D, bodies=2),
)
each_frame(
    "holistic_with_a_hand_that_comes_late",
    lambda n, pose: {
        "frame": n,
        "pose_landmarks": landmarks(pose[:25]),
        "left_hand_landmarks": None,
        "right_hand_landmarks": landmarks(pose[25:]) if 35 < n < 38 else [],
    },
    Take(np.concatenate([WALK, HAND], axis=1)),
)
each_frame(
    "hands_by_handedness",
    lambda n, both: {
        "hands": [{"handedness": side, "landmarks": landmarks(own)} for side, own in zip("LR", both, strict=True)]
    },
    Take(np.stack([HAND, HAND + 1], axis=1), bodies=2),
)
each_frame("bare_landmarks", lambda n, pose: landmarks(pose), Take(WALK))
each_frame("landmark_keys", lambda n, pose: {f"landmark_{j}": at for j, at in enumerate(landmarks(pose))}, Take(WALK))
each_frame("rows_with_visibility", lambda n, pose: {"t": n / FPS, "pose": scored(pose).tolist()}, Take(WALK, fps=FPS))
each_frame("rows_with_an_index", lambda n, pose: [[j, *at] for j, at in enumerate(pose.tolist())], FLAT_WALK)
each_frame("flat_list_in_each_frame", lambda n, pose: {"frame": n, "joints": list(pose.ravel())}, Take(WALK))
each_frame("flat_pixels_in_each_frame", lambda n, pose: {"keypoints": list(pose.ravel())}, Take(PAIR_2D[:, 0]))
each_frame(
    "numbers_as_text",
    lambda n, pose: {name: {axis: str(value) for axis, value in at.items()} for name, at in named(pose).items()},
    NAMED,
)
each_frame(
    "a_key_for_each_coordinate",
    lambda n, pose: {
        "time": n / FPS,
        "landmarks": {f"{name}_{axis}": value for name, at in named(pose).items() for axis, value in at.items()},
    },
    Take(WALK, fps=FPS, bones=26),
)
each_frame(
    "joints_beside_angles",
    lambda n, pose: {"timestamp": f"2024-05-01T10:00:{n / FPS:06.3f}", "joints": named(pose), "angles": {"knee": 1.5}},
    TIMED,
)
each_frame("lower_body_only", lambda n, pose: dict(zip(NAMES[12:15], pose.tolist(), strict=True)), Take(WALK[:, 12:15]))

KINETICS = pixels(WALK[:, COCO_18]) / 1280
document(
    "kinetics_skeleton",
    {
        "data": [
            {"frame_index": n + 1, "skeleton": [{"pose": list(pose.ravel()), "score": list(SCORES[n, :18])}]}
            for n, pose in enumerate(KINETICS)
        ],
        "label": "walking",
    },
    Take(KINETICS),
)
document("northwestern_ucla", {"file_name": "a01", "skeletons": WALK[:, :20].tolist(), "label": 1}, Take(WALK[:, :20]))
document("human36m_by_action", {"2": {"1": dict(enumerate(WALK.tolist()))}}, Take(WALK))
document("landmarks_by_frame", {n: dict(enumerate(landmarks(pose))) for n, pose in enumerate(WALK)}, Take(WALK))
document("frames_by_time", {f"{time:.2f}": named(pose) for time, pose in zip(TIMES, WALK, strict=True)}, TIMED)
document("array_for_each_person", {"people": PAIR.transpose(1, 0, 2, 3).tolist()}, Take(PAIR, bodies=2))
document(
    "track_for_each_person",
    {"tracks": [{"track_id": id, "keypoints": PAIR[:, id].tolist(), "frames": list(range(FRAMES))} for id in (0, 1)]},
    Take(PAIR, bodies=2),
)
document(
    "list_for_each_axis_of_each_joint",
    {name: dict(zip("xyz", WALK[:, joint].T.tolist(), strict=True)) for joint, name in enumerate(NAMES)},
    NAMED,
)
document(
    "freemocap_by_frame",
    {
        "info": {"schemas": {"forearm": {"proximal": "elbow", "distal": "wrist"}}},
        "data_by_frame": {
            n: {
                "timestamps": {"mean": None, "by_camera": {}},
                "tracked_points": named(pose),
                "reprojection_error": {name: {"value": 1.5} for name in NAMES},
            }
            for n, pose in enumerate(WALK)
        },
    },
    NAMED,
)


@case("")
def panoptic_studio(path: Path) -> Take:
    both = 100 * PAIR[:, :, BODY_25[:19]]
    frames = (
        {"univTime": 40.0 * n, "bodies": [{"id": id, "joints19": flat(pose)} for id, pose in enumerate(people)]}
        for n, people in enumerate(both)
    )
    dump_frames(path, frames, "body3DScene_{:08}.json")
    return Take(both, bodies=2, fps=FPS)


@case("")
def openpose_of_a_room_that_is_mostly_empty(path: Path) -> Take:
    points = pixels(WALK[:, BODY_25])
    dump_frames(path, ({"people": [{"pose_keypoints_2d": flat(pose)}] * (n == 37)} for n, pose in enumerate(points)))
    return Take(points)


@case("")
def yolo_labels(path: Path) -> Take:
    path.mkdir()
    points = pixels(WALK[:, COCO]) / 1280
    for frame, pose in enumerate(points):
        box = [*pose.mean(axis=0), *np.ptp(pose, axis=0)]
        (path / f"clip_{frame + 1}.txt").write_text(" ".join(f"{value:g}" for value in [0, *box, *flat(pose)]) + "\n")
    return Take(points)
