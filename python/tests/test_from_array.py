"""Arrays as takes."""

import numpy as np
import pandas as pd
import pytest

import skelplay
from common import DEMO


class Tensor:
    """What PyTorch and JAX offer to NumPy."""

    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return self.values


FORMS = {
    "float16": lambda points: points.astype(np.float16),
    "float64": lambda points: points.astype(np.float64),
    "long double": lambda points: points.astype(np.longdouble),
    "big-endian": lambda points: points.astype(">f4"),
    "whole millimetres": lambda points: np.round(1000 * points).astype(np.int16),
    "Fortran order": np.asfortranarray,
    "strided": lambda points: np.repeat(points, 2, axis=1)[:, ::2],
    "negative strides": lambda points: points[::-1].copy()[::-1],
    "flat rows": lambda points: points.reshape(len(points), -1),
    "a batch of one": lambda points: points[None],
    "z up in centimetres": lambda points: 100 * points[..., [0, 2, 1]] * (1, -1, 1),
    "lists": lambda points: points.tolist(),
    "tensor": Tensor,
    "data frame": lambda points: pd.DataFrame(points.reshape(len(points), -1)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_array_gives_the_same_take(demo, form):
    take = skelplay.from_array(FORMS[form](demo.points), fps=60)
    assert (take.skeleton, take.joints, take.times[60]) == ("kinect2", demo.joints, pytest.approx(1))
    np.testing.assert_allclose(take.points, demo.points, atol=2e-3)


def test_an_array_is_read_as_its_file_is(flawed):
    points = 1000 * skelplay.open(flawed).points[..., [0, 2, 1]] * (1, -1, 1)
    np.save("take.npy", points)
    array, file = skelplay.from_array(points), skelplay.open("take.npy")
    np.testing.assert_array_equal(array.points, file.points)
    assert (array.decisions, array.check().findings) == (file.decisions, file.check().findings)


def test_the_take_has_a_copy(demo):
    points = demo.points.copy()
    take = skelplay.from_array(points)
    points[:] = 0
    np.testing.assert_array_equal(take.points, demo.points)


@pytest.mark.parametrize("mark", [np.nan, np.inf, np.ma.masked, None])
def test_a_point_can_be_marked_as_missing(demo, mark):
    points = demo.points.astype(object) if mark is None else np.ma.array(demo.points, copy=True)
    points[5, 3] = mark
    assert np.argwhere(np.isnan(skelplay.from_array(points).points[..., 0])).tolist() == [[5, 3]]


@pytest.mark.parametrize("dtype", ["float64", "Float64"])
def test_a_data_frame_is_read_as_a_table_with_a_header(demo, dtype):
    table = pd.read_csv(DEMO, comment="#").astype(dtype)
    table["time"] *= 2
    table.loc[5, ["Head_x", "Head_y", "Head_z"]] = None
    take = skelplay.from_array(table)
    assert (take.joints, take.fps) == (demo.joints, pytest.approx(15, rel=1e-3))
    assert np.argwhere(np.isnan(take.points[..., 0])).tolist() == [[5, 3]]


def test_names_bones_and_times_are_kept(demo):
    names, bones, times = ["a", "b", "c", "d", "e"], [(0, 1), (1, 2), (2, 4)], 100 + demo.times / 2
    take = skelplay.from_array(
        demo.points[:, :5], joints=names, bones=bones, times=times, name="arm", up="+y", unit="m"
    )
    assert (take.name, take.joints, take.bones, take.fps) == ("arm", names, bones, pytest.approx(60, rel=1e-3))
    np.testing.assert_allclose(take.times, times)


def test_names_that_say_nothing_are_kept_beside_the_detected_skeleton(demo):
    names = [f"j{number}" for number in range(25)]
    take = skelplay.from_array(demo.points, joints=names)
    assert (take.joints, take.skeleton, take.bones) == (names, "kinect2", demo.bones)
    assert skelplay.compare(demo, take, same_space=True, offset=0).mpjpe_mm == 0


def test_pixels_stay_pixels(demo):
    take = skelplay.from_array((320, 460) + 200 * demo.points[..., :2] * (1, -1))
    head, foot = (take.points[0, take.joints.index(name), 1] for name in ("Head", "FootLeft"))
    assert (take.points.shape, take.in_metres) == ((360, 25, 3), False)
    assert head - foot > 250


def test_several_bodies_and_confidences(demo):
    sure = np.concatenate([demo.points, np.full((360, 25, 1), 0.8)], axis=2)
    take = skelplay.from_array(np.stack([sure, sure + (2, 0, 0, -0.2)], axis=1))
    assert [body.confidences.shape for body in take.bodies] == [(360, 25)] * 2
    assert [body.confidences.mean() for body in take.bodies] == pytest.approx([0.8, 0.6], abs=0.005)


def test_one_pose_is_a_take_of_one_frame(demo):
    np.testing.assert_allclose(skelplay.from_array(demo.points[0]).points, demo.points[:1], atol=1e-6)


@pytest.mark.parametrize("shape", [(0, 25, 3), (9, 0, 3), (9, 25, 0), (0,), (9,), (9, 25, 7), (2,) * 7, (1, 20_000, 3)])
def test_a_shape_with_no_poses_is_refused(shape):
    with pytest.raises(ValueError, match="array"):
        skelplay.from_array(np.ones(shape))


@pytest.mark.parametrize("points", ["take.csv", None, 5, {}, np.ones((9, 25, 3), complex), np.ones((9, 25, 3), bool)])
def test_what_is_no_array_of_numbers_is_refused(points):
    with pytest.raises(TypeError, match="points must be"):
        skelplay.from_array(points)


@pytest.mark.parametrize(
    "keywords",
    [
        {"joints": ["a", "b"]},
        {"joints": ["x", "y", "z"]},
        {"bones": [(0, 25)]},
        {"bones": [(-1, 2)]},
        {"bones": [1, 2, 3]},
        {"times": [0, 1]},
        {"times": np.full(360, np.nan)},
        {"skeleton": "coco17"},
    ],
    ids=str,
)
def test_a_keyword_that_does_not_fit_the_array_is_refused(demo, keywords):
    with pytest.raises(ValueError, match="|".join([*keywords, "coco17"])):
        skelplay.from_array(demo.points, **keywords)
