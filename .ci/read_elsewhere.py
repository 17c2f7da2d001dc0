"""Open the demo's CSV, TRC and NPY with pandas, trc-data-reader and NumPy, and compare each with `skelplay info`."""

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
    csv, trc, npy = (folder / f"demo.{extension}" for extension in ("csv", "trc", "npy"))
    for path in (csv, trc, npy):
        subprocess.run([skelplay, "convert", "-o", path], check=True)
    info = json.loads(subprocess.check_output([skelplay, "info", csv, "--json", "--frame", str(FRAME)]))
    joints, expected = info["bodies"][0]["joints"], info["pose"]["world"][0]

    table = pd.read_csv(csv, comment="#")
    markers = TRCData()
    markers.load(str(trc))
    array = np.load(npy)
    readings = {
        "pandas": (len(table), [[table[f"{joint}_{axis}"][FRAME] for axis in "xyz"] for joint in joints]),
        "trc-data-reader": (len(markers["Time"]), [markers[joint][FRAME] for joint in joints]),
        "numpy": (len(array), array[FRAME]),
    }
    for reader, (frames, pose) in readings.items():
        np.testing.assert_equal(frames, info["frames"], err_msg=reader)
        np.testing.assert_allclose(pose, expected, atol=1e-6, err_msg=reader)
        print(f"{reader}: {frames} frames, and the same pose in frame {FRAME}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
