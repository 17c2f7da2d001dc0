"""`peer_ezc3d.py TRIAL.c3d...` only loads trials and their plates, which is the first step of a gait script."""

import sys

import ezc3d

for trial in sys.argv[1:]:
    ezc3d.c3d(trial, extract_forceplat_data=True)
