"""Open the TRC, force and C3D files that `convert` writes with OpenSim and ezc3d."""

import subprocess
import sys
import tempfile
from pathlib import Path

import ezc3d
import numpy as np
import opensim
from numpy.typing import NDArray

FPS = 100
WALK = Path(__file__).resolve().parents[2] / "data/walk-synthetic.c3d"
Floats = NDArray[np.float64]


def convert(skelplay: str, source: Path, extension: str) -> str:
    output = source.with_name(f"{source.stem}-out.{extension}")
    subprocess.run([skelplay, "convert", source, "-o", output, "--up", "+y", "--skeleton", "links"], check=True)
    return str(output)


def markers(frames: int, count: int) -> Floats:
    """Trembling points in metres. The last marker is missing in some frames, and every marker in one."""
    random = np.random.default_rng(1)
    points = random.uniform(0.1, 2.0, (count, 3)) + random.uniform(0.0, 0.01, (frames, count, 3))
    points[[0, 3, -1], -1] = np.nan
    points[5] = np.nan
    return points


def table(path: Path, names: list[str], times: Floats, points: Floats) -> Path:
    header = "# skelplay 1 up=+y unit=m\ntime," + ",".join(f"{name}_{axis}" for name in names for axis in "xyz")
    rows = np.column_stack([times, points.reshape(len(times), -1)])
    np.savetxt(path, rows, fmt="%.6f", delimiter=",", header=header, comments="")
    return path


def points_of(loaded: opensim.TimeSeriesTableVec3) -> Floats:
    # The matrix is a view, which must not outlive its table.
    flat = loaded.flatten()
    return np.array(flat.getMatrix().to_numpy()).reshape(loaded.getNumRows(), -1, 3)


def opensim_reads_gaps_and_repeated_times(skelplay: str, folder: Path) -> None:
    names, points, times = ["LASI", "R Knee", "Toe", "Toe"], markers(40, 4), np.arange(40) / FPS
    times[10], times[20] = times[9], times[18]
    loaded = opensim.TimeSeriesTableVec3(convert(skelplay, table(folder / "gaps.csv", names, times, points), "trc"))
    assert list(loaded.getColumnLabels())[:3] == names[:3]
    np.testing.assert_allclose(points_of(loaded), points, atol=1e-5)
    np.testing.assert_allclose(np.delete(loaded.getIndependentColumn(), [10, 20]), np.delete(times, [10, 20]))


def ezc3d_reads_many_markers_and_many_frames(skelplay: str, folder: Path) -> None:
    for frames, count in [(20, 300), (70_000, 2)]:
        names, points = [f"M{index}" for index in range(count)], markers(frames, count)
        source = table(folder / f"{count}.csv", names, np.arange(frames) / FPS, points)
        loaded = ezc3d.c3d(convert(skelplay, source, "c3d"))
        point = loaded["parameters"]["POINT"]
        assert point["LABELS"]["value"] + point.get("LABELS2", {"value": []})["value"] == names
        assert (point["UNITS"]["value"], point["RATE"]["value"][0]) == (["mm"], FPS)
        np.testing.assert_allclose(loaded["data"]["points"][:3].T, 1000 * points, atol=0.01)


def events_and_the_start_survive(skelplay: str, folder: Path) -> None:
    points, source = markers(50, 3), folder / "events.c3d"
    made = ezc3d.c3d()
    for key, value in {"RATE": [FPS], "LABELS": ["A", "B", "C"], "UNITS": ["m"]}.items():
        made["parameters"]["POINT"][key]["value"] = value
    made["header"]["points"]["first_frame"] = 6000
    made["data"]["points"] = np.concatenate([points.T, np.ones((1, 3, 50))])
    made.add_event([1, 0.1], "Left", "Foot Strike")
    made.add_event([1, 0.4], "Right", "Foot Off")
    made.write(str(source))

    loaded = ezc3d.c3d(convert(skelplay, source, "c3d"))
    event = loaded["parameters"]["EVENT"]
    assert (event["LABELS"]["value"], event["CONTEXTS"]["value"]) == (["Foot Strike", "Foot Off"], ["Left", "Right"])
    np.testing.assert_allclose(event["TIMES"]["value"], [[1.0, 1.0], [0.1, 0.4]], atol=1e-5)
    assert loaded["header"]["points"]["first_frame"] == 6000


def opensim_applies_each_plates_force_to_its_foot(skelplay: str, folder: Path) -> None:
    subprocess.run([skelplay, "convert", WALK, "-o", folder / "walk.trc", "--face", "+x"], check=True)
    markers = opensim.TimeSeriesTableVec3(str(folder / "walk.trc"))
    times, points = np.array(markers.getIndependentColumn()), points_of(markers)
    model = opensim.Model()
    for name in ("calcn_r", "calcn_l"):
        foot = opensim.Body(name, 1.0, opensim.Vec3(0), opensim.Inertia(1.0))
        model.addBody(foot)
        model.addJoint(opensim.FreeJoint(f"{name}_joint", model.getGround(), foot))
    loads = opensim.ExternalLoads(str(folder / "walk_grf.xml"), True)
    model.addModelComponent(loads)
    model.initSystem()

    plates = ezc3d.c3d(str(WALK), extract_forceplat_data=True)["data"]["platform"]
    for plate, side in zip(plates, ["right", "left", "right"], strict=True):
        sample = int(np.argmax(plate["force"][2]))
        time, load = times[0] + sample / 500, loads.get(side)
        force, centre = load.getForceAtTime(time).to_numpy(), load.getPointAtTime(time).to_numpy()
        # The person walks along the lab's y, and z is up.
        np.testing.assert_allclose(force, plate["force"][[1, 2, 0], sample], atol=0.1)
        np.testing.assert_allclose(1000 * centre, plate["center_of_pressure"][[1, 2, 0], sample], atol=0.1)
        ankle = points[np.searchsorted(times, time), list(markers.getColumnLabels()).index(f"{side[0].upper()}ANK")]
        assert load.getAppliedToBodyName() == f"calcn_{side[0]}" and np.linalg.norm(ankle - centre) < 0.2


def ezc3d_finds_the_labs_data_in_a_cut_trial(skelplay: str, folder: Path) -> None:
    subprocess.run([skelplay, "convert", WALK, "-o", folder / "part.c3d", "--from", "2s", "--to", "3s"], check=True)
    whole, part = (ezc3d.c3d(str(path)) for path in (WALK, folder / "part.c3d"))
    np.testing.assert_array_equal(part["data"]["points"], whole["data"]["points"][..., 100:200])
    np.testing.assert_array_equal(part["data"]["analogs"], whole["data"]["analogs"][..., 500:1000])
    assert part["parameters"]["PROCESSING"]["Bodymass"]["value"][0] == 70


if __name__ == "__main__":
    for test in (
        opensim_reads_gaps_and_repeated_times,
        ezc3d_reads_many_markers_and_many_frames,
        events_and_the_start_survive,
        opensim_applies_each_plates_force_to_its_foot,
        ezc3d_finds_the_labs_data_in_a_cut_trial,
    ):
        with tempfile.TemporaryDirectory() as scratch:
            test(sys.argv[1], Path(scratch))
        print(test.__name__.replace("_", " "))
