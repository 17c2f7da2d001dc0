"""The keywords of each function, for editors and type checkers. `skelplay COMMAND --help` explains them."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Literal, TypedDict

StrPath = str | PathLike[str]
Names = str | Iterable[str]

class ArrayFlags(TypedDict, total=False):
    fps: float | None
    skeleton: StrPath | None
    up: str | None
    unit: str | None
    layout: str | None
    mirror: bool
    swap_sides: bool
    keep_sides: bool
    level: bool
    min_confidence: float | None
    from_: int | str | None
    to: int | str | None

class ReadFlags(ArrayFlags, total=False):
    delimiter: str | None
    encoding: str | None
    select: str | None

class EditFlags(TypedDict, total=False):
    swap: Names | None
    erase: Names | None
    fill: Names | None
    leave: Names | None
    edits: Iterable[Mapping[str, str]] | None

class RecipeFlags(RepairFlags, total=False):
    resample: float | None
    body: int | str | None
    joints: Names | None
    drop: Names | None
    drop_virtual: bool
    rename: Mapping[str, str] | None
    strip_prefix: bool

class RepairFlags(EditFlags, total=False):
    clean: bool
    repair: bool
    unswap: bool
    despike: bool
    fill_gaps: bool | float | None
    smooth: bool | float | None
    fix_bones: bool
    ground: bool
    lock_feet: bool

class CompareFlags(TypedDict, total=False):
    offset: float | None
    scale: bool
    same_space: bool
    warp: bool

class SaveFlags(RecipeFlags, total=False):
    changes: StrPath | None
    format: str | None
    character: StrPath | None
    rig: Literal["native", "humanoid"] | None
    as_recorded: bool
    in_place: bool
    loop: bool
    face: str | None
    force: bool

class GaitFlags(RecipeFlags, total=False):
    output: StrPath | None
    report: StrPath | None
    reference: StrPath | None
    model: Literal["conventional", "geometric"] | None
    force: bool

class ViewFlags(TypedDict, total=False):
    speed: float | None
    size: tuple[int, int] | str | None
    frame: int | None
    view: Literal["front", "side", "top"] | None
    yaw: float | None
    pitch: float | None
    fov: float | None
    parallel: bool
    track: bool
    mirror_view: bool
    theme: Literal["dark", "light"] | None
    character: StrPath | None
    as_recorded: bool
    room: StrPath | None
    video: StrPath | None
    video_offset: int | None
    video_size: tuple[int, int] | str | None
    align: bool
    warp: bool
    inspect: str | None
    show: Names | None
    hide: Names | None

class RenderFlags(ViewFlags, total=False):
    sheet: bool | int | None
    force: bool

class ShowFlags(ViewFlags, total=False):
    paused: bool
    at_end: Literal["loop", "hold", "quit"] | None
    terminal: bool
    screenshot: StrPath | None
    force: bool
