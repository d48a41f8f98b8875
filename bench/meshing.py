"""Fields of 256 x 256 x 256 samples to triangles with normals, against scikit-image's marching cubes."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module, metadata
from statistics import median

import numpy as np

from contenders import ROOT, WORK, output_of
from sections import Row, Settings, print_table
from shapes import Array

PROGRAM = ROOT / "build/bench/bench_mesher"
SIDE = 256
ACROSS = np.linspace(-1, 1, SIDE, dtype=np.float32)
X, Y, Z = ACROSS, ACROSS[:, None], ACROSS[:, None, None]


@dataclass
class Result:
    ms: float
    triangles: float
    area: float
    volume: float


def blobs(random: np.random.Generator) -> Array:
    """A dozen balls that melt together: most of the grid is far from the surface."""
    values = np.ones((SIDE, SIDE, SIDE), np.float32)
    for x, y, z in random.uniform(-0.5, 0.5, (12, 3)).tolist():
        values -= 2 * np.exp(-16 * ((X - x) ** 2 + (Y - y) ** 2 + (Z - z) ** 2))
    return values


def gyroid(k: float) -> Array:
    """A ball of gyroid: the surface is everywhere."""
    waves = np.sin(k * X) * np.cos(k * Y) + np.sin(k * Y) * np.cos(k * Z) + np.sin(k * Z) * np.cos(k * X)
    values: Array = np.maximum(waves, 8 * (X**2 + Y**2 + Z**2 - 0.95))
    return values


def gyroid_text(k: float) -> str:
    waves = " + ".join(f"sin({k}*{a})*cos({k}*{b})" for a, b in ("xy", "yz", "zx"))
    return f"max({waves}, 8*(x^2 + y^2 + z^2 - 0.95))"


def with_halation(threads: int, kind: str, field: str) -> Result:
    return Result(*map(float, output_of([PROGRAM, str(threads), str(SIDE), kind, field]).split()))


def with_scikit_image(method: str, sample: Callable[[], Array]) -> Result:
    marching_cubes = import_module("skimage.measure").marching_cubes
    start = time.perf_counter()
    vertices, faces, _, _ = marching_cubes(sample(), 0, method=method)
    ms = 1000 * (time.perf_counter() - start)
    a, b, c = (vertices.astype(np.float64) * (2 / (SIDE - 1)) - 1)[faces.T]
    area = np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
    return Result(ms, len(faces), area, abs((a * np.cross(b, c)).sum()) / 6)


def race(title: str, kind: str, field: str, sample: Callable[[], Array], rounds: int) -> Row:
    print(f"mesher: {title}", file=sys.stderr)
    entrants = [partial(with_halation, threads, kind, field) for threads in (0, 1)]
    entrants += [partial(with_scikit_image, method, sample) for method in ("lewiner", "lorensen")]
    results = [[entrant() for entrant in entrants] for _ in range(rounds)]
    ours, alone, *peers = (median(result.ms for result in own) for own in zip(*results, strict=True))
    mine, theirs = results[0][0], results[0][2]
    # Marching cubes bevels creases, which costs it some area.
    if abs(mine.volume / theirs.volume - 1) > 0.005 or abs(mine.area / theirs.area - 1) > 0.02:
        sys.exit(f"{title}: the meshes disagree: {mine} against {theirs}")
    return {
        "Field": title,
        "Triangles": f"{mine.triangles:,.0f}",
        "halation, ms": f"{ours:.0f}",
        "On one thread": f"{alone:.0f}",
        "scikit-image, ms": f"{min(peers):.0f}",
        "Times faster": f"{min(peers) / ours:.1f}",
        "Volumes differ by": f"{abs(mine.volume / theirs.volume - 1):.2%}",
    }


def meshing(settings: Settings) -> None:
    random = np.random.default_rng(settings.seed)
    k = round(random.uniform(14, 16), 3)
    file = WORK / "samples.f32"
    rows = []
    for name, values in {"blobs": blobs(random), "gyroid": gyroid(k)}.items():
        values.tofile(file)
        rows.append(race(f"{name}, sampled", "grid", str(file), values.view, settings.rounds))
    rows.append(race("gyroid, as a formula", "formula", gyroid_text(k), partial(gyroid, k), settings.rounds))
    print_table(f"Meshing {SIDE} cubed, against scikit-image {metadata.version('scikit-image')}", rows)
