"""A take with lost joints and lost frames, in the less plain ways in which each library can store it."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import h5py
import hdf5storage
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import xarray as xr
import xlwt
from ndx_pose import PoseEstimation, PoseEstimationSeries, Skeleton, Skeletons
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from pynwb import NWBHDF5IO, NWBFile
from scipy.io import savemat

from cases import CASES, COLUMNS, FPS, FRAMES, NAMES, PAIR, SCORES, TIMES, Floats, Take, case, pixels, saved

# The first person loses two joints for a while, and is then out of view for five frames.
PEOPLE = PAIR.copy()
PEOPLE[28:40, 0, [7, 15]] = PEOPLE[44:49, 0] = np.nan
ONE = PEOPLE[:, 0]
UNNAMED, NAMED, TIMED = Take(ONE, fps=FPS), Take(ONE, name="KneeLeft"), Take(ONE, fps=FPS, name="KneeLeft")
TWO = Take(PEOPLE, bodies=2)
DATES = pd.Timestamp("2024-05-01 23:59:59") + pd.to_timedelta(TIMES, unit="s")
WIDE = pd.DataFrame(ONE.reshape(FRAMES, -1), columns=COLUMNS)
LEVELS = WIDE.set_axis(pd.MultiIndex.from_product([NAMES, list("xyz")]), axis=1)
KEYS = pd.MultiIndex.from_product([range(FRAMES), ["Anna", "Ben"], NAMES], names=["frame", "person", "joint"])
LONG = pd.DataFrame(PEOPLE.reshape(-1, 3), KEYS, list("xyz"))
ACCENTS = ["tête", "Hüfte", "ño", "鼻", *NAMES[4:]]
PIXELS = pixels(PAIR[:, 0]).round()


def lists(points: Floats) -> object:
    """Nested lists, with None for a lost joint and for a lost pose."""
    return None if np.isnan(points).all() else points.tolist() if points.ndim == 1 else [lists(own) for own in points]


def structs(pose: Floats) -> list[dict[str, object]]:
    points = zip(NAMES, pose.tolist(), strict=True)
    return [{"name": name, "x": x, "y": y, "z": z} for name, (x, y, z) in points if not np.isnan(x)]


def arrow(**columns: object) -> Callable[[Path], None]:
    return lambda path: pq.write_table(pa.table(columns), path, row_group_size=25)


TABLE_WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    ".parquet": pd.DataFrame.to_parquet,
    "_fixed.h5": lambda table, path: table.to_hdf(path, key="df"),
    "_table.h5": lambda table, path: table.to_hdf(path, key="df", format="table"),
    ".xlsx": pd.DataFrame.to_excel,
    ".ods": pd.DataFrame.to_excel,
}
TABLES = {
    "frames_from_10": (WIDE.set_axis(pd.RangeIndex(10, 10 + FRAMES, name="frame")), NAMED),
    "every_other_row": (WIDE.set_axis(pd.RangeIndex(10, 10 + 2 * FRAMES, 2)), NAMED),
    "dates_with_no_name": (WIDE.set_axis(DATES), TIMED),
    "durations": (WIDE.set_axis(pd.to_timedelta(TIMES, unit="s").rename("time")), TIMED),
    "levels_over_times": (LEVELS.set_axis(pd.Index(TIMES, name="time")), TIMED),
    "frame_person_joint": (LONG, replace(TWO, name="KneeLeft")),
    "accents": (LEVELS.rename(columns=dict(zip(NAMES, ACCENTS, strict=True))), Take(ONE, name="Hüfte")),
    "mixed_types": (pd.DataFrame(PIXELS.reshape(FRAMES, -1)).astype({n: int for n in range(3, 40)}), Take(PIXELS)),
}
for name, (table, expected) in TABLES.items():
    for ending, write in TABLE_WRITERS.items():
        CASES[f"gaps_{name}{ending}"] = saved(partial(write, table), replace(expected, csv=table.to_csv()))
# In a workbook pandas writes a duration as a plain number of days, which nothing marks as such.
del CASES["gaps_durations.xlsx"], CASES["gaps_durations.ods"]

CATEGORIES = LONG.reset_index().astype({"person": "category", "joint": "category"})
MICROSECONDS = (2**31 - 500_000 + 1e6 * TIMES).round().astype(np.uint32)
POSES = [lists(pose) for pose in ONE]
PRESENT = [(frame, person) for frame in range(FRAMES) for person in range(2) if lists(PEOPLE[frame, person])]
CASES |= {
    "gaps_categories.h5": saved(lambda path: CATEGORIES.to_hdf(path, key="df", format="table"), TWO),
    "gaps_data_columns.h5": saved(lambda p: CATEGORIES.to_hdf(p, key="df", format="table", data_columns=True), TWO),
    "gaps_empty_rows.xlsx": saved(lambda path: WIDE.to_excel(path, index=False), NAMED),
    "gaps_empty_rows.ods": saved(lambda path: WIDE.to_excel(path, index=False), NAMED),
    "gaps_nested_lists.parquet": saved(arrow(time=TIMES, keypoints=POSES), UNNAMED),
    "gaps_nested_lists_polars.parquet": saved(pl.DataFrame({"time": TIMES, "pose": POSES}).write_parquet, UNNAMED),
    "gaps_fixed_arrays.parquet": saved(pl.DataFrame({"time": TIMES, "pose": ONE}).write_parquet, UNNAMED),
    "gaps_flat_lists.parquet": saved(arrow(time=TIMES, keypoints=list(ONE.reshape(FRAMES, -1))), UNNAMED),
    "gaps_first_group_empty.parquet": saved(
        arrow(time=TIMES, keypoints=[None] * 26 + POSES[26:]),
        Take(np.where(np.arange(FRAMES)[:, None, None] < 26, np.nan, ONE), fps=FPS),
    ),
    "gaps_list_for_each_joint.parquet": saved(
        arrow(time=TIMES, **{name: lists(ONE[:, joint]) for joint, name in enumerate(NAMES)}), TIMED
    ),
    "gaps_list_of_structs.parquet": saved(arrow(time=TIMES, joints=[structs(pose) for pose in ONE]), TIMED),
    "gaps_lists_and_scores.parquet": saved(
        arrow(frame=range(FRAMES), keypoints=lists(pixels(ONE)), scores=list(SCORES)), Take(pixels(ONE))
    ),
    "gaps_list_of_people.parquet": saved(
        arrow(frame=range(FRAMES), people=[[own for own in map(lists, frame) if own] for frame in PEOPLE]), TWO
    ),
    "gaps_row_for_each_person.parquet": saved(
        arrow(
            frame=[frame for frame, _ in PRESENT],
            track_id=[person for _, person in PRESENT],
            keypoints=[lists(PEOPLE[own]) for own in PRESENT],
        ),
        TWO,
    ),
    "gaps_unsigned_times.parquet": saved(
        WIDE.assign(timestamp_us=MICROSECONDS).to_parquet,
        replace(TIMED, csv=WIDE.assign(timestamp_us=MICROSECONDS).to_csv()),
    ),
    "gaps_dates.npz": saved(lambda path: np.savez(path, joints=ONE, time=DATES.to_numpy("M8[ns]")), UNNAMED),
    "gaps_durations.npz": saved(lambda path: np.savez(path, joints=ONE, time=(DATES - DATES[0]).to_numpy()), UNNAMED),
}


@case(".xlsx")
def gaps_dates_from_1904(path: Path) -> Take:
    book = openpyxl.Workbook()
    book.epoch = CALENDAR_MAC_1904
    book.active.append(["time", *COLUMNS])
    for date, row in zip(DATES, WIDE.to_numpy(object, na_value=None), strict=True):
        book.active.append([date.to_pydatetime(), *row])
    book.save(path)
    return replace(TIMED, csv=WIDE.set_axis(DATES.rename("time")).to_csv())


@case(".xls")
def gaps_merged_frames(path: Path) -> Take:
    book = xlwt.Workbook()
    sheet = book.add_sheet("Walk")
    for column, label in enumerate(["frame", "joint", *"xyz"]):
        sheet.write(0, column, label)
    for frame, pose in enumerate(ONE):
        top = 1 + frame * len(NAMES)
        sheet.write_merge(top, top + len(NAMES) - 1, 0, 0, frame)
        for row, (name, point) in enumerate(zip(NAMES, pose, strict=True), top):
            for column, value in enumerate([name, *point[np.isfinite(point)]], 1):
                sheet.write(row, column, value)
    book.save(path)
    return NAMED


@case(".h5")
def gaps_soft_links(path: Path) -> Take:
    with h5py.File(path, "w") as file:
        file["take/points"], file["a/b/c/d/clock"] = ONE, TIMES
        links = {"alias": "/take/points", "take/time": "/a/b/c/d/clock", "take/up_one": "/", "take/gone": "/nothing"}
        for name, target in links.items():
            file[name] = h5py.SoftLink(target)
        file["take/elsewhere"] = h5py.SoftLink("points")
        file["other"] = h5py.ExternalLink("missing.h5", "/")
    return UNNAMED


@case(".nwb")
def gaps_ndx_pose(path: Path) -> Take:
    file = NWBFile("synthetic", "walk", datetime(2024, 5, 1, tzinfo=UTC))
    skeleton = Skeleton(name="person", nodes=NAMES, edges=np.array([[0, 1], [1, 20]], dtype=np.uint8))
    series: list[PoseEstimationSeries] = []
    for joint, name in enumerate(NAMES):
        data, times = pixels(ONE[:, joint]), series[0] if series else TIMES
        own = {"data": data, "confidence": SCORES[:, joint], "timestamps": times}
        series.append(PoseEstimationSeries(name=name, unit="pixels", reference_frame="top left", **own))
    module = file.create_processing_module("behavior", "poses")
    module.add([Skeletons(skeletons=[skeleton]), PoseEstimation(pose_estimation_series=series, skeleton=skeleton)])
    with NWBHDF5IO(path, "w") as writer:
        writer.write(file)
    return Take(pixels(ONE[:, np.argsort(NAMES)]), fps=FPS, name="KneeLeft")


def netcdf(order: str, engine: str, times: object = TIMES, **encoding: object) -> Callable[[Path], object]:
    """Two people in two dimensions, so that no length tells those axes apart."""
    axes = {"time": times, "individuals": ["Anna", "Ben"], "keypoints": NAMES, "space": ["x", "y"]}
    points = xr.DataArray(pixels(PEOPLE), axes, list(axes)).transpose(*order.split())
    points.encoding = encoding
    return lambda path: xr.Dataset({"position": points}).to_netcdf(path, engine=engine)  # type: ignore[call-overload]


ANIMALS = Take(pixels(PEOPLE), bodies=2, fps=FPS, name="KneeLeft")
CASES |= {
    "gaps_space_last.nc": saved(netcdf("time individuals keypoints space", "netcdf4"), ANIMALS),
    "gaps_space_second.nc": saved(netcdf("time space keypoints individuals", "h5netcdf"), ANIMALS),
    "gaps_time_last.nc": saved(netcdf("individuals keypoints space time", "h5netcdf", DATES), ANIMALS),
    "gaps_packed.nc": saved(
        netcdf("time keypoints individuals space", "netcdf4", dtype="i4", scale_factor=1e-3, _FillValue=-9999), ANIMALS
    ),
}


def cells(shape: tuple[int, int], item: Callable[[int, int], object]) -> np.ndarray:
    array = np.empty(shape, dtype=object)
    for place in np.ndindex(shape):
        array[place] = item(*place)
    return array


POSE_CELLS = cells((FRAMES, 2), lambda *own: PEOPLE[own] if own in PRESENT else np.zeros((0, 0)))
RECORDS = np.empty((FRAMES, 2), dtype=[("time", "O"), ("joints", "O")])
RECORDS["time"], RECORDS["joints"] = TIMES[:, None], cells((FRAMES, 2), lambda *own: PEOPLE[own])
MATRICES = {
    "frames_by_people": (POSE_CELLS, TWO),
    "people_by_frames": (POSE_CELLS.T, TWO),
    "frames_by_joints": (cells((FRAMES, len(NAMES)), lambda *own: ONE[own][None]), Take(ONE)),
    "structs_of_people": (RECORDS, replace(TWO, fps=FPS)),
    "structs_of_frames": (RECORDS[:, :1], UNNAMED),
}
for name, (matrix, expected) in MATRICES.items():
    CASES[f"gaps_{name}.mat"] = saved(partial(savemat, mdict={"poses": matrix}), expected)
    newest = partial(hdf5storage.savemat, mdict={"poses": matrix}, store_python_metadata=False)
    CASES[f"gaps_{name}_7_3.mat"] = saved(newest, expected)
