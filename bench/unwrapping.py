"""How fast and how well meshes are unwrapped into an atlas, against xatlas."""

import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np
from numpy.typing import NDArray

from contenders import ROOT, WORK, output_of
from sections import Row, Settings, corpus_folder, print_table

MODELS = {"bunny": "meshes/stanford-bunny.obj", "Lucy": "meshes/lucy_100k_binary.ply"}
RESOLUTION, PADDING = 1024, 2

Floats = NDArray[np.float64]


@dataclass
class Unwrapped:
    ms: float
    charts: int
    size: tuple[int, int]
    positions: Floats  # For each corner of each triangle.
    uvs: Floats


def with_halation(model: Path) -> Unwrapped:
    file = WORK / "corners.bin"
    ms, charts = output_of(
        [ROOT / "build/bench/bench_unwrap", model, str(RESOLUTION), str(PADDING), file]
    ).split()
    corners = np.fromfile(file, np.float32).reshape(-1, 3, 5).astype(np.float64)
    return Unwrapped(float(ms), int(charts), (RESOLUTION, RESOLUTION), corners[..., :3], corners[..., 3:])


def with_xatlas(corners: Floats) -> Unwrapped:
    """By default it leaves a texel around each chart, so two between them. The resolution is a hint."""
    import xatlas

    # In metres the bunny's triangles are below its tolerances, and it makes far more charts.
    corners = corners * (1000 / np.abs(corners).max())
    positions, triangles = np.unique(corners.reshape(-1, 3).astype(np.float32), axis=0, return_inverse=True)
    options = xatlas.PackOptions()
    options.resolution = RESOLUTION
    start = time.perf_counter()
    atlas = xatlas.Atlas()
    atlas.add_mesh(positions, triangles.reshape(-1, 3).astype(np.uint32))
    atlas.generate(pack_options=options)
    sources, indices, uvs = atlas[0]
    ms = 1000 * (time.perf_counter() - start)
    size = (atlas.width, atlas.height)
    return Unwrapped(
        ms, atlas.chart_count, size, positions[sources][indices].astype(float), uvs[indices].astype(float)
    )


def quality(result: Unwrapped) -> Row:
    """Stretch is the L2 norm of Sander et al. 2001, "Texture Mapping Progressive Meshes": 1 at best."""
    edges = (result.positions[:, 1:] - result.positions[:, :1]).transpose(0, 2, 1)
    flat_edges = ((result.uvs[:, 1:] - result.uvs[:, :1]) * result.size).transpose(0, 2, 1)
    areas = np.linalg.norm(np.cross(edges[..., 0], edges[..., 1]), axis=1) / 2
    texels = np.abs(np.linalg.det(flat_edges)) / 2
    shown = (areas > 0) & (texels > 0)
    scales = np.linalg.svd(edges[shown] @ np.linalg.inv(flat_edges[shown]), compute_uv=False)
    scales *= np.sqrt(texels.sum() / areas.sum())
    stretch = np.sqrt(np.average((scales**2).mean(axis=1), weights=areas[shown]))
    distorted = (scales[:, 0] > 1.5) | (scales[:, 1] < 1 / 1.5)
    return {
        "Image": "{} x {}".format(*result.size),
        "Used": f"{texels.sum() / np.prod(result.size):.1%}",
        "Charts": str(result.charts),
        "Stretch": f"{stretch:.3f}",
        "Area stretched over 1.5x": f"{areas[shown][distorted].sum() / areas.sum():.2%}",
    }


def unwrap(settings: Settings) -> None:
    if not (corpus := corpus_folder("unwrapping")):
        return
    rows = []
    for name, file in MODELS.items():
        runs: dict[str, list[Unwrapped]] = {"halation": [], "xatlas": []}
        for number in range(settings.rounds):
            print(f"unwrap {name}: round {number + 1} of {settings.rounds}", file=sys.stderr)
            runs["halation"].append(with_halation(corpus / file))
            runs["xatlas"].append(with_xatlas(runs["halation"][0].positions))
        ms = {program: median(run.ms for run in results) for program, results in runs.items()}
        rows += [
            {
                "Model": name,
                "Program": program,
                "ms": f"{ms[program]:.0f}",
                "Speed-up": f"{ms['xatlas'] / ms[program]:.1f}x",
                **quality(results[0]),
            }
            for program, results in runs.items()
        ]
    print_table(f"Unwrapping at {RESOLUTION} texels, with {PADDING} between charts, against xatlas", rows)
