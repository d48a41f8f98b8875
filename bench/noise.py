"""Estimate the error of one render from two that differ only in their seed, and took SECONDS each.

relMSE is the mean of variance / (value^2 + 0.01) over pixels and channels, at an exposure that makes the mean
0.2.

- The value is a 5 x 5 median, because dividing by the noisy pixel itself would hide fireflies.
- Pixels on or next to a visible emitter are left out, because their edges would drown everything else.
- `trimmed` also drops the worst 0.1% of the terms, and is steadier.
- Bias does not show: compare `mean` between renderers.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shapes import Array

Pair = tuple[Array, Array]  # Two renders that differ only in their seed.


class Noise(NamedTuple):
    mean: float
    relmse: float
    trimmed: float


def read_pair(first: Path, second: Path) -> Pair:
    def read(path: Path) -> Array:
        if path.suffix == ".npy":
            return np.asarray(np.load(path)[..., :3], float)
        import OpenEXR

        channels = OpenEXR.File(str(path), separate_channels=True).channels()
        return np.stack([channels[name].pixels for name in "RGB"], -1).astype(float)

    return read(first), read(second)


def neighbourhoods(image: Array) -> Array:
    padded = np.pad(image, ((2, 2), (2, 2), (0, 0)), "reflect")
    return np.lib.stride_tricks.sliding_window_view(padded, (5, 5), (0, 1))


def away_from_emitters(pair: Pair) -> Array:
    return np.asarray(neighbourhoods(np.minimum(*pair)).max((2, 3, 4)) < 4)


def noise_of(pair: Pair) -> Noise:
    a, b = pair
    mean, keep = (a + b) / 2, away_from_emitters(pair)
    level = mean[keep].mean()
    value = np.median(neighbourhoods(mean), (3, 4))
    terms = np.sort(((a - b) ** 2 / 2 / (value**2 + 0.01 * (level / 0.2) ** 2))[keep], axis=None)
    return Noise(level, terms.mean(), terms[: int(terms.size * 0.999)].mean())


def z_scores(ours: Pair, theirs: Pair, block: int) -> Array:
    """How far apart two renderers are in each square of pixels and channel, in standard deviations."""

    def sums(image: Array) -> Array:
        return np.asarray(image.reshape(len(image) // block, block, -1, block, 3).sum((1, 3)))

    # a + b has the variance of a - b, whose mean is known to be 0.
    difference = sums(np.add(*ours) - np.add(*theirs))
    variance = sums(np.subtract(*ours) ** 2 + np.subtract(*theirs) ** 2)
    return np.asarray(difference[variance > 0] / np.sqrt(variance[variance > 0]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pictures", type=Path, nargs=2, metavar="EXR")
    parser.add_argument("seconds", type=float, metavar="SECONDS")
    args = parser.parse_args()
    mean, relmse, trimmed = noise_of(read_pair(*args.pictures))
    print(
        f"mean={mean:.4f} relmse={relmse:.4g} trimmed={trimmed:.4g} "
        f"relmse_x_s={relmse * args.seconds:.4g} trimmed_x_s={trimmed * args.seconds:.4g}"
    )


if __name__ == "__main__":
    main()
