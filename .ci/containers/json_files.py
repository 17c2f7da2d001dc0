"""JSON, as pose trackers and people's own scripts write it."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from cases import (
    BODY_25,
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
    Refusal,
    Take,
    case,
    pixels,
    scored,
)

PAIR_2D = pixels(PAIR[:, :, COCO])
OPENPOSE = pixels(PAIR[:, :, BODY_25])


def dump(path: Path, document: object, expected: Take | Refusal) -> Take | Refusal:
    path.write_text(json.dumps(document))
    return expected


def dump_frames(folder: Path, documents: Iterable[object], name: str = "clip_{:012}_keypoints.json") -> None:
    folder.mkdir(exist_ok=True)
    for frame, document in enumerate(documents):
        (folder / name.format(frame)).write_text(json.dumps(document))


def xyz(point: Floats) -> dict[str, float]:
    return dict(zip("xyz", point.tolist(), strict=False))


def named(pose: Floats) -> dict[str, dict[str, float]]:
    return {name: xyz(point) for name, point in zip(NAMES, pose, strict=True)}


def flat(pose: Floats) -> list[float]:
    return list(scored(pose).ravel())


def shuffled(frame: int, people: Floats) -> Floats:
    """Trackers list people in any order."""
    return people[::-1] if frame % 3 == 1 else people


def openpose_frame(people: Iterable[dict[str, list[float]]]) -> dict[str, object]:
    parts = [f"{part}_keypoints_{n}d" for n in (2, 3) for part in ("pose", "face", "hand_left", "hand_right")]
    return {"version": 1.3, "people": [{"person_id": [-1], **{part: [] for part in parts}, **own} for own in people]}


@case("")
def openpose_two_people(path: Path) -> Take:
    frames = (shuffled(frame, people) for frame, people in enumerate(OPENPOSE))
    dump_frames(path, (openpose_frame({"pose_keypoints_2d": flat(pose)} for pose in people) for people in frames))
    return Take(OPENPOSE, bodies=2)


@case("")
def openpose_scaled_to_one(path: Path) -> Take:
    dump_frames(path, (openpose_frame([{"pose_keypoints_2d": flat(pose)}]) for pose in OPENPOSE[:, 0] / 1280))
    return Take(OPENPOSE[:, 0] / 1280)


@case("")
def openpose_with_hands(path: Path) -> Take:
    points = np.concatenate([OPENPOSE[:, 0], pixels(WALK[:, :21] / 9), pixels(WALK[:, :21] / 8 + 1)], axis=1)
    parts = {"pose": slice(25), "hand_left": slice(25, 46), "hand_right": slice(46, 67)}
    people = ({f"{part}_keypoints_2d": flat(pose[own]) for part, own in parts.items()} for pose in points)
    dump_frames(path, (openpose_frame([person]) for person in people))
    return Take(points, name="left_hand_thumb_tip")


@case("")
def openpose_in_3d(path: Path) -> Take:
    solid = WALK[:, BODY_25]
    people = ({"pose_keypoints_2d": flat(pixels(pose)), "pose_keypoints_3d": flat(pose)} for pose in solid)
    dump_frames(path, (openpose_frame([person]) for person in people))
    return Take(solid)


@case("")
def openpose_with_part_candidates(path: Path) -> Take:
    def frame(pose: Floats) -> dict[str, object]:
        candidates = [{str(joint): flat(point) * 2 for joint, point in enumerate(pose)}]
        return openpose_frame([{"pose_keypoints_2d": flat(pose)}]) | {"part_candidates": candidates}

    dump_frames(path, map(frame, OPENPOSE[:, 0]))
    return Take(OPENPOSE[:, 0])


@case("")
def openpose_of_two_videos(path: Path) -> Take:
    for person, video in enumerate(("front", "side")):
        frames = (openpose_frame([{"pose_keypoints_2d": flat(pose)}]) for pose in OPENPOSE[:, person])
        dump_frames(path, frames, video + "_{:012}_keypoints.json")
    return Take(OPENPOSE[:, 1], flags=("--select", "side"))


@case("")
def mmpose_file_for_each_picture(path: Path) -> Take:
    def person(pose: Floats) -> dict[str, object]:
        return {"keypoints": pose.tolist(), "keypoint_scores": list(SCORES[0, :17]), "bbox": [[1, 2, 90, 200]]}

    dump_frames(path, ([person(pose) for pose in people] for people in PAIR_2D), "{:06}.json")
    return Take(PAIR_2D, bodies=2)


@case("")
def easymocap_folder(path: Path) -> Take:
    frames = ([{"id": id, "keypoints3d": scored(pose).tolist()} for id, pose in enumerate(both)] for both in PAIR)
    dump_frames(path, frames, "{:06}.json")
    return Take(PAIR, bodies=2)


@case(".json")
def alphapose_tracked(path: Path) -> Take | Refusal:
    results = [
        {"image_id": f"{frame}.jpg", "category_id": 1, "keypoints": flat(pose), "box": [1, 2, 9, 20], "idx": id + 3}
        for frame, people in enumerate(PAIR_2D)
        for id, pose in enumerate(people)
    ]
    return dump(path, results, Take(PAIR_2D, bodies=2))


@case(".json")
def alphapose_in_cmu_form(path: Path) -> Take | Refusal:
    frames = {
        f"{frame}.jpg": {"version": "AlphaPose v0.3", "bodies": [{"joints": flat(pose)} for pose in people]}
        for frame, people in enumerate(PAIR_2D)
    }
    return dump(path, frames, Take(PAIR_2D, bodies=2))


@case(".json")
def coco_annotations(path: Path) -> Take | Refusal:
    points, names = PAIR_2D.round(), [f"point {letter}" for letter in "abcdefghijklmnopq"]
    annotations = [
        {"id": 2 * frame + id, "image_id": frame, "category_id": 1, "num_keypoints": 17, "bbox": [1, 2, 9, 20]}
        | {"keypoints": np.c_[pose, np.full(17, 2)].astype(int).ravel().tolist(), "segmentation": [list(range(20))]}
        for frame, people in enumerate(points)
        for id, pose in enumerate(people)
    ]
    images = [{"id": frame, "file_name": f"{frame}.jpg", "width": 1280, "height": 720} for frame in range(FRAMES)]
    categories = [{"id": 1, "name": "person", "keypoints": names, "skeleton": [[n, n + 1] for n in range(1, 17)]}]
    document = {"images": images, "annotations": annotations, "categories": categories}
    return dump(path, document, Take(points, bodies=2, name="point q", bones=16))


@case(".json")
def mmpose_video(path: Path) -> Take | Refusal:
    meta = {"keypoint_id2name": dict(enumerate(NAMES)), "keypoint_colors": [[51, 153, 255]] * 25, "sigmas": [0.1] * 25}
    frames = [
        {
            "frame_id": frame + 1,
            "instances": [
                {"keypoints": pose.tolist(), "keypoint_scores": list(SCORES[frame]), "bbox": [[1, 2, 90, 200]]}
                for pose in shuffled(frame, people)
            ],
        }
        for frame, people in enumerate(pixels(PAIR))
    ]
    return dump(path, {"meta_info": meta, "instance_info": frames}, Take(pixels(PAIR), bodies=2, name="KneeLeft"))


@case(".json")
def azure_kinect_offline_processor(path: Path) -> Take | Refusal:
    def body(id: int, pose: Floats) -> dict[str, object]:
        return {"body_id": id + 1, "joint_orientations": [[1, 0, 0, 0]] * 25, "joint_positions": pose.tolist()}

    frames = [
        {"bodies": [body(*own) for own in enumerate(people)], "frame_id": n, "num_bodies": 2, "timestamp_usec": 4e4 * n}
        for n, people in enumerate(PAIR * 1000)
    ]
    document = {"bone_list": [NAMES[:2], NAMES[2:4]], "frames": frames, "joint_names": NAMES}
    return dump(path, document, Take(PAIR * 1000, bodies=2, fps=FPS, name="KneeLeft"))


@case(".json")
def zed_by_timestamp(path: Path) -> Take | Refusal:
    def frame(time: int, pose: Floats) -> dict[str, object]:
        body = {"id": 0, "position": pose[0].tolist(), "bounding_box": pose[:8].tolist(), "keypoint": pose.tolist()}
        body |= {"keypoint_2d": pixels(pose).tolist(), "local_position_per_joint": (pose - pose[0]).tolist()}
        return {"is_new": True, "timestamp": time * 10**6, "body_list": [body | {"head_bounding_box": [[0, 1, 2]] * 8}]}

    times = [1_700_000_000_000 + 40 * n for n in range(FRAMES)]
    return dump(path, {time: frame(time, pose) for time, pose in zip(times, WALK, strict=True)}, Take(WALK, fps=FPS))


@case(".json")
def posenet(path: Path) -> Take | Refusal:
    def pose(own: Floats) -> list[object]:
        return [{"score": 0.9, "part": name, "position": xyz(at)} for name, at in zip(NAMES, own, strict=True)]

    frames = [{"score": 0.8, "keypoints": pose(own)} for own in pixels(WALK)]
    return dump(path, frames, Take(pixels(WALK), name="KneeLeft"))


@case(".json")
def ultralytics(path: Path) -> Take | Refusal:
    def person(id: int, pose: Floats) -> dict[str, object]:
        points = {"x": list(pose[:, 0]), "y": list(pose[:, 1]), "visible": list(SCORES[0, :17])}
        return {"name": "person", "box": {"x1": 1, "y1": 2, "x2": 9, "y2": 20}, "track_id": id, "keypoints": points}

    return dump(path, [[person(*own) for own in enumerate(people)] for people in PAIR_2D], Take(PAIR_2D, bodies=2))


@case(".json")
def mediapipe_with_world_landmarks(path: Path) -> Take | Refusal:
    def landmarks(pose: Floats) -> list[object]:
        return [[xyz(point) | {"visibility": 0.9} for point in pose]]

    frames = [
        {"landmarks": landmarks(pose * [0.2, -0.2, 0.1] + 0.5), "worldLandmarks": landmarks(pose)} for pose in WALK
    ]
    return dump(path, frames, Take(WALK))


@case(".json")
def sparse_numbered_landmarks(path: Path) -> Take | Refusal:
    frames = [
        {"frame": n, "landmarks": [{"id": id} | xyz(point) for id, point in enumerate(pose) if n % 2 or id % 7]}
        for n, pose in enumerate(WALK)
    ]
    return dump(path, {"fps": FPS, "frames": frames}, Take(WALK, fps=FPS))


@case(".json")
def nested_arrays_with_gaps(path: Path) -> Take | Refusal:
    frames: list[object] = [None if n == 3 else [] if n == 4 else pose.tolist() for n, pose in enumerate(WALK)]
    return dump(path, frames, Take(WALK))


@case(".json")
def nested_arrays_with_nan(path: Path) -> Take:
    points = WALK.copy()
    points[:, 7] = points[0] = np.nan
    path.write_text(json.dumps(points.tolist(), indent=2))
    return Take(points)


@case(".json")
def flat_rows(path: Path) -> Take | Refusal:
    return dump(path, {"data": WALK.reshape(FRAMES, -1).tolist()}, Take(WALK))


@case(".json")
def frames_by_number(path: Path) -> Take | Refusal:
    poses = {f"frame_{n}": dict(zip(NAMES, pose.tolist(), strict=True)) for n, pose in enumerate(WALK)}
    return dump(path, dict(sorted(poses.items())), NAMED)


@case(".json")
def joints_beside_the_time(path: Path) -> Take | Refusal:
    return dump(path, [{"time": time} | named(pose) for time, pose in zip(TIMES, WALK, strict=True)], TIMED)


@case(".json")
def series_for_each_joint(path: Path) -> Take | Refusal:
    return dump(path, {"fps": FPS} | {name: WALK[:, joint].tolist() for joint, name in enumerate(NAMES)}, TIMED)


@case(".json")
def unity_positions_and_rotations(path: Path) -> Take | Refusal:
    turn = {"x": 0, "y": 0, "z": 0, "w": 1}
    frames = [
        {"timestamp": time, "bones": [{"name": name, "position": at, "rotation": turn} for name, at in pose.items()]}
        for time, pose in zip(TIMES, map(named, WALK), strict=True)
    ]
    return dump(path, {"frames": frames}, TIMED)


@case(".json")
def people_by_name(path: Path) -> Take | Refusal:
    frames = [{"t": n / FPS, "people": {"ana": named(one), "bo": named(other)}} for n, (one, other) in enumerate(PAIR)]
    return dump(path, frames, Take(PAIR, bodies=2, fps=FPS))


@case(".jsonl.gz")
def packed_json_lines(path: Path) -> Take:
    lines = (json.dumps({"timestamp_ms": 40 * n, "joints": named(pose)}) for n, pose in enumerate(WALK))
    path.write_bytes(gzip.compress("\r\n".join(lines).encode()))
    return TIMED


@case(".jsonl")
def a_line_for_each_person(path: Path) -> Take:
    poses = ((n, id, pose) for n, people in enumerate(PAIR) for id, pose in enumerate(people))
    path.write_text("".join(json.dumps({"frame": n, "id": id, "pose": pose.tolist()}) + "\n" for n, id, pose in poses))
    return Take(PAIR, bodies=2)


@case(".json")
def written_by_powershell(path: Path) -> Take:
    path.write_text(json.dumps([named(pose) for pose in WALK], indent=4), encoding="utf-16")
    return NAMED


@case(".json")
def two_takes(path: Path) -> Take | Refusal:
    return dump(path, {"walk": PAIR[:, 0].tolist(), "run": PAIR[:, 1].tolist()}, Take(WALK, is_unsure=True))


@case(".json")
def rotations_only(path: Path) -> Take | Refusal:
    frames = [{name: {"rotation": {"x": 0, "y": 0, "z": 0, "w": 1}} for name in NAMES}] * FRAMES
    return dump(path, {"frames": frames}, Refusal("rotations"))


@case(".json")
def bare_quaternions(path: Path) -> Take | Refusal:
    turns = scored(WALK) / np.linalg.norm(scored(WALK), axis=-1, keepdims=True)
    return dump(path, {"frames": turns.tolist()}, Refusal("rotations"))
