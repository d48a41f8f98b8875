"""Conversions of NumPy arrays between colour spaces, against scikit-image."""

import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from importlib import import_module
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

    scikit = import_module("skimage.color")

    warnings.simplefilter("ignore")  # scikit-image reports each Z that rounds below 0.
    random = np.random.default_rng(settings.seed)
    pictures = [random.random((side, side, 3)) for side in SIDES]
    rows, copying = [], {"Conversion": "NumPy's plain copy, for scale"}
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
                theirs = partial(getattr(scikit, name), (given / scale_in).astype(dtype))
                if picture is pictures[0]:
                    worst = max(worst, np.abs(ours() - theirs() * scale_out).max())
                count = max(1, PIXELS_A_TURN // len(picture) ** 2)
                calls = ours, theirs, given.copy
                turns = [[seconds_a_call(call, count) for call in calls] for _ in range(settings.rounds)]
                own, peer, copy = (median(times) for times in zip(*turns, strict=True))
                column = f"{dtype.__name__}, {len(picture)}²"
                row[column], copying[column] = f"{peer / own:.1f}x ({own * 1e3:.3g})", f"({copy * 1e3:.3g})"
        rows.append(row | {"Largest difference": f"{worst:.1e}"})
    rows.append(copying | {"Largest difference": ""})
    print_table("Colour conversion: speed-up over scikit-image (and halation's ms)", rows)
