"""Conversions of NumPy arrays between colour spaces, against scikit-image."""

import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np

from contenders import ROOT
from sections import Settings, print_table

PAIRS = [("srgb", space) for space in ("xyz", "lab", "luv", "hsv", "ypbpr")]
PAIRS += [("xyz", "lab"), ("xyz", "luv")]
SIDES = (64, 256, 2048)
PIXELS_A_TURN = 200_000


def seconds_a_call(call: Callable[[], object], count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        call()
    return (time.perf_counter() - start) / count


def color(settings: Settings) -> None:
    sys.path.insert(0, str(ROOT / "build/python"))
    import halation as hl
    import skimage.color

    warnings.simplefilter("ignore")  # scikit-image reports each Z that rounds below 0.
    random = np.random.default_rng(settings.seed)
    pictures = [random.random((side, side, 3)) for side in SIDES]
    rows = []
    for source, target in [pair for forth in PAIRS for pair in (forth, forth[::-1])]:
        name = f"{source}2{target}".replace("srgb", "rgb")
        print(f"color: {name}", file=sys.stderr)
        row, worst = {"Conversion": f"{source} to {target}"}, 0.0
        # Its hues run from 0 to 1.
        scale_in, scale_out = (np.array([360 if space == "hsv" else 1, 1, 1]) for space in (source, target))
        for dtype in (np.float32, np.float64):
            for picture in pictures:
                given = hl.color.convert(picture, "srgb", source, dtype=dtype)
                ours = partial(hl.color.convert, given, source, target)
                theirs = partial(getattr(skimage.color, name), (given / scale_in).astype(dtype))
                if picture is pictures[0]:
                    worst = max(worst, np.abs(ours() - theirs() * scale_out).max())
                count = max(1, PIXELS_A_TURN // len(picture) ** 2)
                turns = [
                    [seconds_a_call(call, count) for call in (ours, theirs)] for _ in range(settings.rounds)
                ]
                own, peer = (median(column) for column in zip(*turns, strict=True))
                row[f"{dtype.__name__}, {len(picture)}²"] = f"{peer / own:.1f}x ({own * 1e3:.3g})"
        rows.append(row | {"Largest difference": f"{worst:.1e}"})
    print_table("Colour conversion: speed-up over scikit-image (and halation's ms)", rows)
