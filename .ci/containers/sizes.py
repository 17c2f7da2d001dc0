#!/usr/bin/env python3
"""Check that a release build opens very long takes, and refuses input past a limit within 10 s and 1 GiB."""

import argparse
import gzip
import json
import multiprocessing
import shutil
import struct
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

import h5py
import numpy as np
import polars as pl
from scipy.io import savemat

from array_files import sleap
from bounded import run
from cases import BODY_25, COLUMNS, FRAMES, WALK, Floats, pixels
from json_files import dump_frames, flat, named, openpose_frame

HOUR = 108_000
MIB = 1 << 20
Writer = Callable[[Path], None]
# For each file, what writes it, and either its frames or the words with which it is refused.
FILES: dict[str, tuple[Writer, int | str]] = {}


def file(extension: str, expected: int | str) -> Callable[[Writer], Writer]:
    def register(write: Writer) -> Writer:
        FILES[write.__name__ + extension] = write, expected
        return write

    return register


def repeat(path: Path, start: bytes, piece: bytes, mebibytes: int, end: bytes = b"") -> None:
    with gzip.open(path, "wb", 1) if path.suffix == ".gz" else path.open("wb") as out:
        out.writelines([start, *[piece * (MIB // len(piece))] * mebibytes, end])


def pack(path: Path, members: dict[str, Iterable[bytes]]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in members.items():
            with archive.open(name, "w", force_zip64=True) as member:
                member.writelines(pieces)


def walk(frames: int) -> Floats:
    return np.tile(WALK.astype(np.float32), (frames // FRAMES, 1, 1))


@file(".npz", 10 * HOUR)
def ten_hours_of_arrays(path: Path) -> None:
    np.savez(path, joints=walk(10 * HOUR))


@file(".mat", 10 * HOUR)
def ten_hours_of_matlab(path: Path) -> None:
    savemat(path, {"joints": walk(10 * HOUR)})


@file(".h5", 10 * HOUR)
def ten_hours_of_hdf5(path: Path) -> None:
    with h5py.File(path, "w") as own:
        own.create_dataset("joints", data=walk(10 * HOUR), compression="lzf")


@file(".parquet", 10 * HOUR)
def ten_hours_of_columns(path: Path) -> None:
    pl.DataFrame(walk(10 * HOUR).reshape(10 * HOUR, -1), COLUMNS).write_parquet(path)


@file(".jsonl", HOUR)
def an_hour_of_named_joints(path: Path) -> None:
    path.write_text("".join(json.dumps(named(pose.round(4))) + "\n" for pose in WALK) * (HOUR // FRAMES))


@file("", HOUR)
def an_hour_of_openpose(path: Path) -> None:
    frames = [openpose_frame([{"pose_keypoints_2d": flat(pose)}]) for pose in pixels(WALK[:, BODY_25])]
    dump_frames(path, frames * (HOUR // FRAMES))


@file(".xlsx", HOUR // 6)
def ten_minutes_in_a_sheet(path: Path) -> None:
    pl.DataFrame(walk(HOUR // 6).reshape(HOUR // 6, -1), COLUMNS).write_excel(path)


@file(".h5", 6_000)
def five_hundred_short_tracks(path: Path) -> None:
    frames = np.arange(6_000)
    tracks = np.full((len(frames), 500, 13, 2), np.nan)
    tracks[frames, frames // 12] = pixels(walk(len(frames))[:, :13])
    sleap(path, tracks)


@file(".json", "limit")
def endless_numbers(path: Path) -> None:
    repeat(path, b'{"a":[', b"0,", 500, b"0]}")


@file(".json", "limit")
def endless_objects(path: Path) -> None:
    repeat(path, b"[", b'{"a":[1]},', 500, b"{}]")


@file(".json", "limit")
def endless_rows(path: Path) -> None:
    repeat(path, b"[", b"[1,2,3],", 500, b"null]")


@file(".json", "no joint positions")
def endless_keys(path: Path) -> None:
    path.write_text(json.dumps({f"key{n // 2}{'xy'[n % 2]}": [1] * 5 + ["a", []] for n in range(400_000)}))


@file(".h5", "every joint is missing")
def many_empty_arrays(path: Path) -> None:
    with h5py.File(path, "w") as own:
        for take in range(32):
            own.create_dataset(f"joints{take}", (10 * HOUR, 25, 3), "f4", chunks=True, fillvalue=np.nan)


@file(".jsonl", "limit")
def endless_lines(path: Path) -> None:
    repeat(path, b"", b"{}\n", 500)


@file(".json.gz", "limit")
def endless_text(path: Path) -> None:
    repeat(path, b'{"a":"', b"a", 1100)


@file(".csv.gz", "limit")
def endless_blank_rows(path: Path) -> None:
    repeat(path, b"a_x,a_y,b_x,b_y\n1,2,3,4\n", b" " * 63 + b"\n", 1100)


@file(".xlsx", "limit")
def endless_sheet(path: Path) -> None:
    pack(path, {"xl/workbook.xml": [b" " * MIB] * 1100})


@file(".mat", "limit")
def endless_variable(path: Path) -> None:
    packer = zlib.compressobj(1)
    packed = b"".join(packer.compress(bytes(MIB)) for _ in range(1100)) + packer.flush()
    path.write_bytes(b"MATLAB 5.0".ljust(124) + b"\0\x01IM" + struct.pack("<II", 15, len(packed)) + packed)


@file("", "limit")
def endless_frames(path: Path) -> None:
    path.mkdir()
    for frame in range(500_001):
        # Links are made far faster than files, but a file can have only so many.
        own, first = path / f"{frame}.json", path / f"{frame - frame % 1000}.json"
        own.hardlink_to(first) if own != first else own.write_text('{"people":[]}')


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--only", default="", help="only the files whose name contains this")
    args = parser.parse_args()
    passed = []
    for name, (write, expected) in FILES.items():
        if args.only not in name:
            continue
        path = Path(tempfile.mkdtemp(), name)
        # Memory that this process took would count as skelplay's.
        writer = multiprocessing.Process(target=write, args=[path])
        writer.start()
        writer.join()
        done = run(args.binary, "info", path, "--json")
        shutil.rmtree(path.parent)
        if isinstance(expected, str):
            passed.append(done.status == 2 and expected in done.message and done.is_within_bounds())
        else:
            passed.append(done.status == 0 and json.loads(done.output)["frames"] == expected)
        print(
            "ok    " if passed[-1] else "FAILED", name, done._replace(message=done.message.split(name)[-1]), flush=True
        )
    return int(not passed or not all(passed))


if __name__ == "__main__":
    sys.exit(main())
