"""The fastest common CSV reader: print the seconds that polars takes to parse the file, import excluded."""

import sys
import time

import polars as pl

from kinect import JOINTS

schema = {f"{joint}_{axis}": pl.Float32 for joint in JOINTS for axis in "XYZ"}
start = time.perf_counter()
pl.read_csv(sys.argv[1], schema=schema)
print(time.perf_counter() - start)
