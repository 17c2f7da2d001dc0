"""`Take.gait` gives the command line's result."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import skelplay
from common import DEMO, answer

WALK = Path(DEMO).with_name("walk-synthetic.c3d")


def test_strides_and_cycles_are_those_of_the_command(tmp_path):
    gait = skelplay.open(WALK).gait(report=tmp_path / "gait.html")
    printed = answer("gait", WALK, "-o", tmp_path / "cycles.csv")["takes"][0]
    assert (gait.model, gait.events, gait.strides) == ("conventional", printed["events"], printed["strides"])
    table = pd.read_csv(tmp_path / "cycles.csv", comment="#")
    for name in ("knee_flexion", "force_vertical_n"):
        np.testing.assert_allclose(gait.cycles[name], table[name].to_numpy().reshape(-1, 101), atol=0.006)
    assert "<svg" in (tmp_path / "gait.html").read_text(encoding="utf-8")


def test_the_labs_data_stays_with_a_trimmed_and_pickled_take():
    take = pickle.loads(pickle.dumps(skelplay.open(WALK).trim(20, 300)))
    assert "plates" in {event["source"] for event in take.gait().events}
    np.testing.assert_allclose(take.angles(model="conventional")["pelvic_tilt_l"], 10, atol=0.01)


def test_a_take_with_no_stride_is_refused():
    with pytest.raises(skelplay.Error, match="no whole stride"):
        skelplay.open(DEMO).trim(0, 60).gait()
