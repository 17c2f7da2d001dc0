#!/usr/bin/env python3
"""Corrupt the files that `run.py --keep` left, and check that skelplay never crashes, hangs or fills the memory."""

import argparse
import io
import random
import re
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

from bounded import run

# Lengths and counts at which arithmetic overflows or an allocation fails.
EXTREMES = [b"\0" * 8, b"\xff" * 4, b"\xff" * 8, b"\xff\xff\xff\x7f", b"\0\0\0\x40", b"\xfe\xff\xff\xff\x07", b"\x01"]
TOKENS = [b"null", b"[]", b"{}", b"[[1]]", b'"x"', b"-1", b"0", b"1e308", b"99999999999", b"NaN", b"[1,2]", b'{"x":1}']
TEXT_VALUE = re.compile(rb'-?\d[\d.]*|\[[^\[\]{}]*\]|\{[^\[\]{}]*\}|"[^"]*"(?!:)')


def place(length: int, rng: random.Random) -> int:
    """Structure is described near either end of a file, and plain numbers fill the middle."""
    near = min(length, rng.choice([256, 2048, 8192]))
    return rng.choice([rng.randrange(near), length - 1 - rng.randrange(near), rng.randrange(length)])


def mutated(data: bytes, rng: random.Random) -> bytes:
    if data.startswith(b"PK") and rng.random() < 0.8:
        return with_a_mutated_member(data, rng)
    if rng.random() < 0.05:
        return data[: place(len(data), rng)]
    spoilt, is_text = bytearray(data), data[:1] in b"[{<"
    for _ in range(rng.choice([1, 1, 2, 4, 16])):
        at = place(len(spoilt), rng)
        if is_text and (value := TEXT_VALUE.search(bytes(spoilt), at)):
            spoilt[value.start() : value.end()] = rng.choice(TOKENS)
        else:
            patch = rng.choice([rng.randbytes(1), bytes([spoilt[at] ^ 1 << rng.randrange(8)]), rng.choice(EXTREMES)])
            spoilt[at : at + len(patch)] = patch
    return bytes(spoilt)


def with_a_mutated_member(data: bytes, rng: random.Random) -> bytes:
    """The checksums stay right, so that the damage reaches the parser behind the archive."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(packed, "w") as archive:
        members = {name: source.read(name) for name in source.namelist()}
        [chosen] = rng.choices(list(members), [len(own) ** 0.5 for own in members.values()])
        for name, contents in members.items():
            archive.writestr(name, mutated(contents, rng) if name == chosen else contents)
    return packed.getvalue()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("seeds", type=Path, help="a folder of sound files; each input that fails is left beside it")
    parser.add_argument("--runs", type=int, default=20, help="for each file")
    parser.add_argument("--seconds", type=float, default=0, help="go on until skelplay has used this much CPU time")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="only the files whose name matches this pattern")
    args = parser.parse_args()
    outcomes: Counter[str] = Counter()
    files = sorted(own for own in args.seeds.iterdir() if own.is_file() and re.search(args.only, own.name))
    number, seconds = 0, 0.0
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "take")
        while files and (number < args.runs or seconds < args.seconds):
            for sound in files:
                name = f"{args.seed}-{number}-{sound.name}"
                path.write_bytes(mutated(sound.read_bytes(), random.Random(name)))
                done = run(args.binary, "info", path)
                seconds += done.seconds
                is_sound = done.status in (0, 2) and done.is_within_bounds() and "panicked" not in done.message
                outcomes["failed" if not is_sound else "refused" if done.status else "opened"] += 1
                if not is_sound:
                    args.seeds.with_name(name).write_bytes(path.read_bytes())
                    print(f"{name}: {done}", flush=True)
            number += 1
    print(f"{outcomes.total()} corrupt files in {seconds:.0f} s: {dict(outcomes)}")
    return int(outcomes["failed"] > 0 or not outcomes)


if __name__ == "__main__":
    sys.exit(main())
