"""A hand-written player: read the CSV row by row, project by hand, draw with pygame."""

import csv
import subprocess
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pygame

from kinect import CHAINS, FPS, HEIGHT, VIDEO_FRAMES, WIDTH, parse_args

FOCAL_PX = 800.0
Point = tuple[float, float]


def projected_frames(path: Path) -> Iterator[list[Point]]:
    """Yield each row's joints in pixels, as seen from the sensor."""
    with path.open(newline="") as file:
        for row in islice(csv.reader(file), 1, None):
            values = [float(cell) for cell in row]
            yield [
                (WIDTH / 2 + FOCAL_PX * x / z, HEIGHT / 2 - FOCAL_PX * y / z)
                for x, y, z in zip(values[0::3], values[1::3], values[2::3], strict=True)
            ]


def draw(screen: pygame.Surface, joints: list[Point]) -> None:
    screen.fill("black")
    for chain in CHAINS:
        pygame.draw.lines(screen, "green", False, [joints[i] for i in chain], 2)
    for joint in joints:
        pygame.draw.circle(screen, "green", joint, 4)


def write_video(frames: Iterator[list[Point]], out: Path) -> None:
    surface = pygame.Surface((WIDTH, HEIGHT))
    source = f"-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r {FPS} -i -"
    command = [*f"ffmpeg -y -v error {source} -pix_fmt yuv420p".split(), str(out)]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin is not None
        for joints in islice(frames, VIDEO_FRAMES):
            draw(surface, joints)
            ffmpeg.stdin.write(pygame.image.tobytes(surface, "RGB"))
    if ffmpeg.returncode:
        raise SystemExit(ffmpeg.returncode)


def main() -> None:
    args = parse_args("first-frame", "video")
    frames = projected_frames(args.csv)
    if args.mode == "video":
        write_video(frames, args.out)
        return
    screen = pygame.display.set_mode((WIDTH, HEIGHT))
    draw(screen, next(frames))
    pygame.display.flip()
    pygame.image.save(screen, args.out)


if __name__ == "__main__":
    main()
