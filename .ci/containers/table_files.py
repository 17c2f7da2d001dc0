"""Tables that pandas, polars and pyarrow save as Parquet, HDF5, JSON or a workbook."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from cases import (
    CASES,
    COLUMNS,
    FLAT,
    FPS,
    FRAMES,
    NAMED,
    NAMES,
    OTHER,
    PAIR,
    TIMED,
    TIMES,
    WALK,
    Floats,
    Refusal,
    Take,
    case,
    pixels,
    saved,
    scored,
)

WIDE = pd.DataFrame(np.c_[TIMES, FLAT], columns=["time", *COLUMNS])
DATED = WIDE.assign(time=pd.Timestamp("2024-05-01 10:00") + pd.to_timedelta(TIMES, unit="s"))


def long(points: Floats) -> pd.DataFrame:
    keys = {"frame": np.repeat(np.arange(FRAMES), 25), "keypoint": NAMES * FRAMES}
    return pd.DataFrame(keys | dict(zip("xyz", points.reshape(-1, 3).T, strict=True)))


def deeplabcut(points: Floats, **levels: list[str]) -> pd.DataFrame:
    labels = {"scorer": ["DLC_resnet50"], **levels, "bodyparts": NAMES, "coords": ["x", "y", "likelihood"]}
    columns = pd.MultiIndex.from_product(list(labels.values()), names=list(labels))
    return pd.DataFrame(scored(pixels(points)).reshape(FRAMES, -1), columns=columns)


def arrow(**options: object) -> Callable[[Path], None]:
    return lambda path: pq.write_table(pa.Table.from_pandas(WIDE), path, **options)


ONE_ANIMAL = Take(pixels(WALK), name="KneeLeft")
TWO_ANIMALS = Take(pixels(PAIR), bodies=2, name="KneeLeft")
DLC, MULTI_DLC = deeplabcut(WALK), deeplabcut(PAIR, individuals=["mouse1", "mouse2"])
LONG = long(WALK)
CATEGORIES = LONG.astype({"keypoint": "category"})
LISTS = pl.DataFrame({"time": TIMES} | {name: WALK[:, joint] for joint, name in enumerate(NAMES)})
STRUCTS = LISTS.with_columns(pl.col(NAMES).arr.to_struct(["x", "y", "z"]))
NESTED = pl.DataFrame({"time": TIMES, "keypoints": WALK.tolist()})

for codec in ("none", "snappy", "gzip", "zstd", "lz4"):
    CASES[f"pyarrow_{codec}.parquet"] = saved(arrow(compression=codec, row_group_size=25), TIMED)
for orient in ("records", "columns", "index", "split", "table"):
    CASES[f"pandas_{orient}.json"] = saved(lambda path, orient=orient: WIDE.to_json(path, orient=orient), TIMED)  # type: ignore[misc]
CASES |= {
    "pyarrow_brotli.parquet": saved(arrow(compression="brotli"), Refusal("Brotli")),
    "pyarrow_second_page_version.parquet": saved(arrow(data_page_version="2.0", compression="zstd"), TIMED),
    "pyarrow_split_bytes.parquet": saved(arrow(use_dictionary=False, use_byte_stream_split=True), TIMED),
    "pandas_dates_as_index.parquet": saved(DATED.set_index("time").to_parquet, TIMED),
    "pandas_durations.parquet": saved(WIDE.assign(time=pd.to_timedelta(TIMES, unit="s")).to_parquet, TIMED),
    "pandas_numbered_columns.parquet": saved(pd.DataFrame(FLAT).to_parquet, Take(WALK)),
    "pandas_long_with_categories.parquet": saved(CATEGORIES.to_parquet, NAMED),
    "pandas_long_by_joint.parquet": saved(
        LONG.sort_values("keypoint", kind="stable").to_parquet, Take(WALK[:, np.argsort(NAMES)])
    ),
    "pandas_levels.parquet": saved(MULTI_DLC.to_parquet, TWO_ANIMALS),
    "polars_wide.parquet": saved(pl.from_pandas(WIDE.astype(np.float32)).write_parquet, TIMED),
    "polars_long.parquet": saved(pl.from_pandas(CATEGORIES).write_parquet, NAMED),
    "polars_list_for_each_joint.parquet": saved(LISTS.write_parquet, TIMED),
    "polars_struct_for_each_joint.parquet": saved(STRUCTS.write_parquet, TIMED),
    "polars_nested_lists.parquet": saved(NESTED.write_parquet, Take(WALK, fps=FPS)),
    "polars.feather": saved(LISTS.write_ipc, Refusal("Parquet or CSV")),
    "deeplabcut.h5": saved(lambda path: DLC.to_hdf(path, key="df_with_missing", format="table"), ONE_ANIMAL),
    "deeplabcut_fixed.h5": saved(lambda path: DLC.to_hdf(path, key="df_with_missing"), ONE_ANIMAL),
    "deeplabcut_two_animals.h5": saved(lambda path: MULTI_DLC.to_hdf(path, key="tracks", format="table"), TWO_ANIMALS),
    "pandas_dates.h5": saved(lambda path: DATED.to_hdf(path, key="df", complevel=5), TIMED),
    "pandas_long.h5": saved(lambda path: LONG.to_hdf(path, key="df", format="table"), NAMED),
    "pandas_long_fixed.h5": saved(lambda path: LONG.to_hdf(path, key="df"), Refusal("pickled")),
    "pandas_blosc.h5": saved(lambda path: WIDE.to_hdf(path, key="df", complevel=5, complib="blosc"), Refusal("gzip")),
    "pandas_long.jsonl": saved(lambda path: LONG.to_json(path, orient="records", lines=True), NAMED),
    "pandas_dates.xlsx": saved(DATED.to_excel, TIMED),
    "pandas_merged_header.xlsx": saved(MULTI_DLC.to_excel, TWO_ANIMALS),
    "pandas_long.xlsx": saved(lambda path: LONG.to_excel(path, index=False, engine="xlsxwriter"), NAMED),
    "pandas.ods": saved(WIDE.to_excel, TIMED),
    "pandas.tsv.gz": saved(lambda path: WIDE.to_csv(path, sep="\t"), TIMED),
    "pandas.csv.xz": saved(WIDE.to_csv, Refusal("unpack")),
}


@case(".parquet")
def decimals_with_nulls(path: Path) -> Take:
    points = WALK.copy()
    points[:, 5] = np.where(np.arange(FRAMES)[:, None] > 30, np.nan, points[:, 5])
    table = pl.DataFrame(np.c_[TIMES, points.reshape(FRAMES, -1)], ["time", *COLUMNS], nan_to_null=True)
    table.cast(pl.Decimal(9, 5)).write_parquet(path)
    return Take(points, fps=FPS, name="KneeLeft")


@case(".parquet")
def pages_of_many_rows(path: Path) -> Take:
    """The first page of a large column is unpacked in a way of its own, and the rows are read in several steps."""
    points = np.resize(np.concatenate([WALK, WALK[::-1]])[:, :4], (45_000, 4, 3))
    points += np.random.default_rng(1).normal(0, 1e-4, points.shape)
    points[30:40, 2] = np.nan
    table = pl.DataFrame(points.reshape(len(points), -1), COLUMNS[:12], nan_to_null=True)
    pq.write_table(table.to_arrow(), path, use_dictionary=False, max_rows_per_page=30_000, data_page_version="2.0")
    return Take(points, csv=table.write_csv())


@case(".parquet")
def freemocap(path: Path) -> Take:
    body, rigid = (LONG.assign(model="mediapipe.body", trajectory=own) for own in ("3d_xyz", "rigid_3d_xyz"))
    centre = body[body.keypoint == NAMES[0]].assign(keypoint="total_body_center_of_mass", trajectory="total_body_com")
    table = pd.concat([body, rigid.assign(x=rigid.x + 0.01), centre]).assign(reprojection_error=1.5)
    table.sort_values(["frame", "model", "trajectory"], kind="stable").reset_index(drop=True).to_parquet(path)
    return Take(np.concatenate([WALK, WALK + np.array([0.01, 0, 0]), WALK[:, :1]], axis=1), bodies=3, name="KneeLeft")


@case(".parquet")
def sign_language_landmarks(path: Path) -> Take:
    parts = {"face": WALK[:, :20] / 9, "left_hand": WALK[:, :21] * np.nan, "pose": WALK, "right_hand": WALK[:, :21] / 8}
    rows = [
        (frame + 20, f"{frame + 20}-{part}-{index}", part, index, *point)
        for frame in range(FRAMES)
        for part, points in parts.items()
        for index, point in enumerate(points[frame])
    ]
    pd.DataFrame(rows, columns=["frame", "row_id", "type", "landmark_index", *"xyz"]).to_parquet(path)
    return Take(np.concatenate(list(parts.values()), axis=1))


@case(".parquet")
def fingerspelling_landmarks(path: Path) -> Take:
    parts = {"pose": WALK, "right_hand": WALK[:, :21] / 8}
    columns = {
        f"{axis}_{part}_{joint}": points[:, joint, index]
        for index, axis in enumerate("xyz")
        for part, points in parts.items()
        for joint in range(points.shape[1])
    }
    index = pd.Index([1816796431] * FRAMES, name="sequence_id")
    pd.DataFrame({"frame": range(FRAMES)} | columns, index=index).to_parquet(path)
    return Take(np.concatenate(list(parts.values()), axis=1))


@case(".parquet")
def mice_in_a_long_table(path: Path) -> Take:
    points = pixels(PAIR)
    keys = pd.MultiIndex.from_product([range(FRAMES), [1, 2], NAMES], names=["frame", "individual", "bodypart"])
    pd.DataFrame(points.reshape(-1, 2), keys, ["x", "y"]).reset_index().to_parquet(path)
    return TWO_ANIMALS


@case(".h5")
def deeplabcut_in_3d(path: Path) -> Take:
    columns = pd.MultiIndex.from_product([["DLC_3D"], NAMES, list("xyz")], names=["scorer", "bodyparts", "coords"])
    pd.DataFrame(FLAT, columns=columns).to_hdf(path, key="df_with_missing", format="table")
    return NAMED


@case(".h5")
def deeplabcut_with_numpy_names(path: Path) -> Take:
    table = DLC.copy()
    table.columns = table.columns.set_levels(pd.Index(map(np.str_, table.columns.levels[1]), dtype=object), level=1)
    table.to_hdf(path, key="df_with_missing", format="table")
    return ONE_ANIMAL


@case(".h5")
def deeplabcut_labelled_pictures(path: Path) -> Take:
    index = pd.MultiIndex.from_tuples([("labeled-data", "walk", f"img{frame:03}.png") for frame in range(FRAMES)])
    DLC.drop(columns="likelihood", level="coords").set_axis(index).to_hdf(path, key="df_with_missing")
    return ONE_ANIMAL


@case(".xlsx")
def workbook_with_notes_and_a_margin(path: Path) -> Take:
    book = openpyxl.Workbook()
    for row in [["subject", "height", "mass", "age"], *([f"s{n}", 1.7, 70.5, 30 + n] for n in range(20))]:
        book.active.append(row)
    sheet = book.create_sheet("Walk")
    for row in [["Gait lab"], [], list(WIDE.columns), *WIDE.to_numpy().tolist()]:
        sheet.append([None, None, *row])
    book.save(path)
    return TIMED


@case(".xlsx")
def xsens_workbook(path: Path) -> Take:
    labels = [f"{name} {axis}" for name in NAMES for axis in "xyz"]
    speeds = np.gradient(FLAT, axis=0) * FPS
    sheets = {"Segment Orientation - Euler": 40 * FLAT, "Segment Position": FLAT, "Segment Velocity": speeds}
    with pd.ExcelWriter(path) as book:
        for name, values in sheets.items():
            pd.DataFrame(values, columns=labels).rename_axis("Frame").to_excel(book, sheet_name=name)
    return NAMED


@case(".xlsx")
def sheet_for_each_trial(path: Path) -> Take:
    with pd.ExcelWriter(path) as book:
        for name, points in (("Trial 1", WALK), ("Trial 2", OTHER)):
            pd.DataFrame(points.reshape(FRAMES, -1), columns=COLUMNS).to_excel(book, sheet_name=name, index=False)
    return Take(OTHER, flags=("--select", "trial 2"))
