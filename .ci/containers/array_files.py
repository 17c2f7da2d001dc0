"""NPZ, MAT and HDF5 files, written by NumPy, SciPy, hdf5storage and h5py."""

import pickle
from pathlib import Path

import h5py
import hdf5storage
import numpy as np
from scipy.io import savemat

from cases import (
    COCO,
    COLUMNS,
    FLAT,
    FPS,
    FRAMES,
    NAMED,
    NAMES,
    OTHER,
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

CELL_OF_NAMES = np.array(NAMES, dtype=object)


@case(".npz")
def npz_among_decoys(path: Path) -> Take:
    boxes, cameras, turns = np.ones((FRAMES, 4)), np.ones((FRAMES, 3, 3)), WALK / 3
    np.savez_compressed(path, bbox=boxes, K=cameras, rotations=turns, data=WALK, names=NAMES, t=TIMES, scores=SCORES)
    return TIMED


@case(".npz")
def npz_with_a_pickle_beside(path: Path) -> Take:
    np.savez(path, meta=np.array({"subject": 1}), joints=np.asfortranarray(WALK.astype(">f4")), frame_rate=FPS)
    return Take(WALK, fps=FPS)


@case(".npz")
def npz_of_half_floats(path: Path) -> Take:
    np.savez(path, WALK.astype(np.float16), joint_names=np.array(NAMES, dtype="S"))
    return NAMED


@case(".npz")
def npz_joints_first(path: Path) -> Take:
    np.savez(path, positions=WALK.transpose(1, 0, 2))
    return Take(WALK)


@case(".npz")
def npz_coordinates_first(path: Path) -> Take:
    np.savez(path, positions=WALK.transpose(2, 0, 1))
    return Take(WALK)


@case(".npz")
def npz_of_scored_pixels(path: Path) -> Take:
    np.savez(path, reconstruction=scored(pixels(WALK[None, :, COCO])))
    return Take(pixels(WALK[:, COCO]))


@case(".npz")
def npz_in_2d_and_3d(path: Path) -> Take:
    np.savez(path, keypoints_2d=pixels(WALK), keypoints_3d=WALK)
    return Take(WALK)


@case(".npz")
def npz_selected(path: Path) -> Take:
    np.savez(path, truth=WALK, prediction=OTHER)
    return Take(OTHER, flags=("--select", "prediction"))


@case(".npz")
def npz_with_column_names(path: Path) -> Take:
    np.savez(path, values=np.c_[TIMES, FLAT], columns=["time", *COLUMNS])
    return TIMED


@case(".npz")
def videopose3d_dictionary(path: Path) -> Refusal:
    np.savez_compressed(path, positions_3d=np.array({"S1": {"Walking": WALK}}))
    return Refusal("pickled")


@case(".npz")
def amass(path: Path) -> Refusal:
    np.savez(path, poses=np.ones((FRAMES, 156)), trans=WALK[:, 0], betas=np.ones(16), dmpls=np.ones((FRAMES, 8)))
    return Refusal("SMPL")


@case(".npz")
def smpl_with_its_joints(path: Path) -> Take:
    np.savez(path, body_pose=np.ones((FRAMES, 23, 3)), betas=np.ones((FRAMES, 10)), joints3d=WALK)
    return Take(WALK)


@case(".pkl")
def a_pickle(path: Path) -> Refusal:
    path.write_bytes(pickle.dumps(WALK))
    return Refusal("pickle")


@case("")
def npy_for_each_frame(path: Path) -> Take:
    path.mkdir()
    for frame, people in enumerate(PAIR):
        np.save(path / f"{frame}.npy", people)
    return Take(PAIR, bodies=2)


@case("")
def npy_for_each_take(path: Path) -> Refusal:
    path.mkdir()
    for take in range(3):
        np.save(path / f"take{take}.npy", WALK)
    return Refusal("not one take")


@case(".mat")
def mat_struct(path: Path) -> Take:
    savemat(path, {"trial": {"pos": WALK.transpose(2, 1, 0), "labels": CELL_OF_NAMES, "fs": FPS}}, do_compression=True)
    return TIMED


@case(".mat")
def mat_flat_with_padded_names(path: Path) -> Take:
    savemat(path, {"data": FLAT, "marker_names": NAMES, "time": TIMES})
    return TIMED


@case(".mat")
def mat_column_for_each_frame(path: Path) -> Take:
    savemat(path, {"skeleton": FLAT.T})
    return Take(WALK)


@case(".mat")
def penn_action(path: Path) -> Take:
    points = pixels(WALK[:, :13])
    savemat(path, {"x": points[..., 0], "y": points[..., 1], "visibility": SCORES[:, :13] > 0, "bbox": FLAT[:, :4]})
    return Take(points)


@case(".mat")
def mat_cell_for_each_frame(path: Path) -> Take:
    cells = np.empty(FRAMES, dtype=object)
    cells[:] = list(WALK)
    savemat(path, {"frames": cells})
    return Take(WALK)


@case(".mat")
def mat_field_for_each_marker(path: Path) -> Take:
    savemat(path, {"markers": {name: WALK[:, joint] for joint, name in enumerate(NAMES)}, "rate": FPS})
    return TIMED


@case(".mat")
def mat_array_of_structs(path: Path) -> Take:
    savemat(path, {"body": np.array(list(zip(TIMES, WALK, strict=True)), dtype=[("time", "O"), ("joints", "O")])})
    return Take(WALK, fps=FPS)


@case(".mat")
def qualisys(path: Path) -> Take:
    data = np.concatenate([WALK * 1000, 3 * SCORES[..., None]], axis=-1).transpose(1, 2, 0)
    labeled = {"Count": 25, "Labels": CELL_OF_NAMES, "Data": data, "Type": np.ones((25, FRAMES))}
    others = {"Analog": {"Frequency": 1000, "Data": np.ones((8, 40 * FRAMES))}, "StartFrame": 1, "Frames": FRAMES}
    trajectories = {"Labeled": labeled, "Unidentified": {"Count": 6, "Data": data[:6] + 50}}
    savemat(path, {"walk01": others | {"FrameRate": FPS, "Trajectories": trajectories}})
    return Take(WALK * 1000, fps=FPS, name="KneeLeft")


@case(".mat")
def mat_7_3(path: Path) -> Take:
    trial = {"pos": WALK.transpose(1, 2, 0), "labels": CELL_OF_NAMES, "fs": float(FPS)}
    hdf5storage.savemat(str(path), {"trial": trial}, store_python_metadata=False)
    return TIMED


@case(".mat")
def mat_4(path: Path) -> Refusal:
    savemat(path, {"data": FLAT}, format="4")
    return Refusal("version 5 or later")


def sleap(path: Path, tracks: Floats, *, is_standard: bool = False) -> None:
    """The tracks are (frames, tracks, nodes, xy)."""
    with h5py.File(path, "w") as file:
        order = (0, 1, 2, 3) if is_standard else (1, 3, 2, 0)
        file.create_dataset("tracks", data=tracks.transpose(order), compression="gzip", compression_opts=9)
        if is_standard:
            file["tracks"].attrs["dims"] = '["frame", "track", "node", "xy"]'
        scores = scored(tracks)[..., 2]
        file["point_scores"] = scores if is_standard else scores.transpose(1, 2, 0)
        file["instance_scores"] = file["tracking_scores"] = scores[..., 0].T
        file["track_occupancy"] = np.isfinite(tracks).any(axis=(2, 3)).astype(np.uint8)
        file["track_names"] = [f"track_{n}".encode() for n in range(tracks.shape[1])]
        nodes = [f"node{letter}".encode() for letter in "ABCDEFGHIJKLMNOPQRSTUVWXY"[: tracks.shape[2]]]
        file["node_names"], file["edge_inds"] = nodes, [[0, n] for n in range(1, len(nodes))]
        file["edge_names"] = [[nodes[0], node] for node in nodes[1:]]
        file["video_path"], file["video_ind"], file["provenance"] = "a.mp4", 0, "{}"


@case(".h5")
def sleap_pair(path: Path) -> Take:
    sleap(path, pixels(PAIR[:, :, :13]))
    return Take(pixels(PAIR[:, :, :13]), bodies=2, name="nodeM", bones=12)


@case(".h5")
def sleap_one_animal_with_three_nodes(path: Path) -> Take:
    sleap(path, pixels(PAIR[:, :1, :3]))
    return Take(pixels(WALK[:, :3]), name="nodeC", bones=2)


@case(".h5")
def sleap_one_node(path: Path) -> Take:
    sleap(path, pixels(PAIR[:, :1, :1]))
    return Take(pixels(WALK[:, :1]), name="nodeA")


@case(".h5")
def sleap_many_short_tracks(path: Path) -> Take:
    tracks = np.full((FRAMES, 30, 6, 2), np.nan)
    tracks[np.arange(FRAMES), np.arange(FRAMES) // 2] = pixels(WALK[:, 3:9])
    sleap(path, tracks)
    return Take(tracks, bodies=30, bones=5)


@case(".h5")
def sleap_with_frames_first(path: Path) -> Take:
    sleap(path, pixels(PAIR[:, :, :4]), is_standard=True)
    return Take(pixels(PAIR[:, :, :4]), bodies=2, bones=3)


@case(".h5")
def hdf5_newest_layout(path: Path) -> Refusal:
    with h5py.File(path, "w", libver="latest") as file:
        file.create_dataset("points", data=WALK, compression="gzip")
    return Refusal("libver")


@case(".h5")
def hdf5_growable_with_lzf(path: Path) -> Take:
    with h5py.File(path, "w", libver=("v110", "v110")) as file:
        points = file.create_dataset("a/b", data=WALK, compression="lzf", shuffle=True, maxshape=(None, 25, 3))
        points.attrs["joint_names"], file["a/timestamps"] = NAMES, TIMES
    return TIMED


@case(".h5")
def hdf5_group_for_each_frame(path: Path) -> Take:
    with h5py.File(path, "w") as file:
        for frame, pose in enumerate(WALK):
            file[f"frame_{frame}/joints"] = pose
            file[f"frame_{frame}"].attrs["time"] = frame / FPS
    return Take(WALK, fps=FPS)


@case(".h5")
def hdf5_group_for_each_take(path: Path) -> Take:
    with h5py.File(path, "w") as file:
        for subject, (points, rate) in enumerate([(WALK, 60), (OTHER, FPS)]):
            file[f"S{subject}/positions"], file[f"S{subject}/fps"] = points, rate
    return Take(OTHER, fps=FPS, flags=("--select", "S1/positions"))


@case(".h5")
def hdf5_with_a_user_block(path: Path) -> Take:
    with h5py.File(path, "w", userblock_size=512) as file:
        file["points"] = WALK
    return Take(WALK)


@case(".nc")
def movement_data_set(path: Path) -> Take:
    with h5py.File(path, "w") as file:
        file["position"] = pixels(PAIR).transpose(0, 3, 2, 1)
        file["time"], file["space"], file["keypoints"], file["individuals"] = TIMES, ["x", "y"], NAMES, ["a", "b"]
    return Take(pixels(PAIR), bodies=2, fps=FPS, name="KneeLeft")


@case(".nwb")
def neurodata_without_borders(path: Path) -> Take:
    with h5py.File(path, "w") as file:
        estimate = file.create_group("processing/behavior/PoseEstimation")
        estimate["nodes"], estimate["dimensions"] = NAMES, [[720, 1280]]
        for joint, name in enumerate(NAMES):
            series = estimate.create_group(name)
            series["data"], series["confidence"], series["timestamps"] = pixels(WALK[:, joint]), SCORES[:, 0], TIMES
    return Take(pixels(WALK[:, np.argsort(NAMES)]), fps=FPS, name="KneeLeft")


@case(".h5")
def human36m_with_a_column_for_each_frame(path: Path) -> Take:
    with h5py.File(path, "w") as file:
        file["3D_positions"] = 1000 * FLAT.T
    return Take(1000 * WALK)


@case(".npz")
def isaac_lab(path: Path) -> Take:
    np.savez(
        path,
        fps=FPS,
        dof_names=[f"hinge{n}" for n in range(28)],
        dof_positions=np.sin(np.outer(TIMES, range(28))),
        body_names=NAMES,
        body_positions=WALK,
        body_rotations=scored(WALK),
        body_linear_velocities=WALK / 2,
    )
    return TIMED


@case(".npz")
def training_set(path: Path) -> Take:
    takes = np.stack([WALK + shift for shift in range(40)])
    np.savez(path, x_train=takes, y_train=np.arange(40))
    return Take(takes.transpose(1, 0, 2, 3), bodies=40, is_unsure=True)


@case(".npz")
def npz_with_parents(path: Path) -> Take:
    np.savez(path, global_positions=WALK[:, 12:20], parents=[-1, 0, 1, 2, 0, 4, 5, 6])
    return Take(WALK[:, 12:20], bones=7)


@case(".npz")
def npz_of_people_with_scores(path: Path) -> Take:
    points = pixels(PAIR[:, :, COCO])
    np.savez(path, keypoints=points.transpose(1, 0, 2, 3), scores=scored(points)[..., 2].transpose(1, 0, 2))
    return Take(points, bodies=2)


@case(".mat")
def jhmdb(path: Path) -> Take:
    points = pixels(WALK[:, :15])
    savemat(path, {"pos_img": points.T, "scale": np.ones(FRAMES), "viewpoint": "E"})
    return Take(points)


@case(".mat")
def dannce(path: Path) -> Take:
    savemat(path, {"pred": WALK.transpose(0, 2, 1), "p_max": SCORES, "sampleID": np.arange(FRAMES)})
    return Take(WALK)


@case(".mat")
def mat_cell_for_each_joint(path: Path) -> Take:
    cells = np.empty(25, dtype=object)
    cells[:] = list(WALK.transpose(1, 0, 2))
    savemat(path, {"joints": cells})
    return Take(WALK)


@case(".mat")
def kinect_toolbox(path: Path) -> Take:
    bodies = np.zeros((FRAMES, 25, 3, 6))
    bodies[..., 2] = WALK
    frames = [(own, pixels(own.transpose(0, 2, 1)).transpose(0, 2, 1) * own[:, :1].astype(bool)) for own in bodies]
    savemat(path, {"meta": np.array(frames, dtype=[("JointPositions", "O"), ("ColorJointIndices", "O")])})
    return Take(WALK)
