"""The notebook approach: pandas loads the CSV, mplot3d draws and animates it."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist

from kinect import CHAINS, FPS, HEIGHT, VIDEO_FRAMES, WIDTH, parse_args

DPI = 100


def main() -> None:
    args = parse_args("first-frame", "video")
    # Kinect is Y-up and mplot3d is Z-up, so turn the data about X.
    poses = pd.read_csv(args.csv).to_numpy().reshape(-1, 25, 3)[..., [0, 2, 1]]
    poses[..., 0] *= -1
    x, y, z = poses[0].mean(axis=0)

    plt.switch_backend("agg")
    figure = plt.figure(figsize=(WIDTH / DPI, HEIGHT / DPI), dpi=DPI)
    axes = figure.add_subplot(projection="3d")
    axes.set(xlim=(x - 1, x + 1), ylim=(y - 1, y + 1), zlim=(z - 1, z + 1), aspect="equal")
    lines = [axes.plot([], [], [], "o-", markersize=3)[0] for _ in CHAINS]

    def show(frame: int) -> list[Artist]:
        for line, chain in zip(lines, CHAINS, strict=True):
            line.set_data_3d(*poses[frame, list(chain)].T)
        return lines

    if args.mode == "video":
        FuncAnimation(figure, show, frames=min(VIDEO_FRAMES, len(poses))).save(args.out, fps=FPS)
    else:
        show(0)
        figure.savefig(args.out)


if __name__ == "__main__":
    main()
