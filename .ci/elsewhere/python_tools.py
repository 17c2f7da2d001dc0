"""Open what `convert` writes with pandas, trc-data-reader, NumPy and json, and compare each with `skelplay info`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from trc import TRCData

FRAME = 100


def main(skelplay: str, folder: Path) -> None:
    paths = {extension: folder / f"demo.{extension}" for extension in ("csv", "trc", "npy", "npz", "json")}
    for path in paths.values():
        subprocess.run([skelplay, "convert", "--demo", "-o", path], check=True)
    info = json.loads(subprocess.check_output([skelplay, "info", paths["csv"], "--json", "--frame", str(FRAME)]))
    body, expected = info["bodies"][0], info["pose"]["world"][0]
    joints = body["joints"]

    table = pd.read_csv(paths["csv"], comment="#")
    markers = TRCData()
    markers.load(str(paths["trc"]))
    array = np.load(paths["npy"])
    readings = {
        "pandas": (len(table), [[table[f"{joint}_{axis}"][FRAME] for axis in "xyz"] for joint in joints]),
        "trc-data-reader": (len(markers["Time"]), [markers[joint][FRAME] for joint in joints]),
        "npy": (len(array), array[FRAME]),
    }
    with np.load(paths["npz"]) as archive:
        for reader, take in {"npz": archive, "json": json.loads(paths["json"].read_text())}.items():
            assert (take["format"], take["version"], list(take["joints"])) == ("skelplay", 1, joints), reader
            np.testing.assert_equal(np.asarray(take["bones"]), body["bones"], err_msg=reader)
            np.testing.assert_allclose(take["times"], table["time"], atol=1e-9, err_msg=reader)
            readings[reader] = (len(take["points"]), take["points"][FRAME])
    for reader, (frames, pose) in readings.items():
        np.testing.assert_equal(frames, info["frames"], err_msg=reader)
        np.testing.assert_allclose(pose, expected, atol=1e-6, err_msg=reader)
        print(f"{reader}: {frames} frames, and the same pose in frame {FRAME}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
