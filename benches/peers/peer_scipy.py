"""`peer_scipy.py TAKE.csv OUT.npy` smooths every column at 6 Hz, which is the usual script for cleaning a take."""

import sys

import numpy as np
import polars as pl
from scipy import signal

from kinect import FPS

source, output = sys.argv[1:]
low_pass = signal.butter(2, 6, fs=FPS, output="sos")
smoothed = signal.sosfiltfilt(low_pass, pl.read_csv(source).to_numpy(), axis=0)
np.save(output, smoothed.astype(np.float32))
