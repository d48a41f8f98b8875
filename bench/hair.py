"""A ball of hair, against Mitsuba's `hair`: whether they agree, and how quickly noise falls.

Only Mitsuba's `bsplinecurve` draws hair rightly. Its `linearcurve` is quicker, but has no tangents in 3.9,
so the lobes point any way. It is here for its time alone.
"""

import struct
import sys
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np

import tracers
from contenders import WORK
from noise import noise_of, z_scores
from path_tracing import Entry, render_twice
from sections import Row, Settings, print_table
from shapes import Array
from tracers import Job, Tracer

STRANDS, POINTS = 20_000, 9
SIZE, SPP, BLOCK = 128, 16, 16
SHAPES = ("bsplinecurve", "linearcurve")

# peers/mitsuba_hair.py has the same.
SCENE = """version = 1
camera = { eye = [0, 0, 6], target = [0, 0, 0], fov = 24 }
light = [{ kind = "sun", direction = [-1, -1, -0.5], lux = 2 }]
object = [
    { file = "ball.hair", up = "y", material = { fibre = { eumelanin = 0.5, pheomelanin = 0.2 } } },
    { shape = "sphere", radius = 0.49, material = { color = 0.3, specular = 0 } },
]
"""


def grow(seed: int, share: Array, square: Array) -> Array:
    """Each strand's points and radii, at these shares of its length, along a parabola."""
    random = np.random.default_rng(seed)
    roots, bends = random.normal(size=(2, STRANDS, 1, 3))
    roots /= np.linalg.norm(roots, axis=2, keepdims=True)
    points = roots * (0.5 + 0.6 * share) + (0.08 * bends + (0, -0.15, 0)) * square
    return np.dstack([points, np.broadcast_to(0.002 * (1 - 0.7 * share), (STRANDS, len(share), 1))])


def write_ball(seed: int) -> Path:
    folder = WORK / "hair"
    folder.mkdir(exist_ok=True)
    step = 1 / (POINTS - 1)
    share = np.arange(-1, POINTS + 1)[:, None] * step
    chains = grow(seed, share, share**2)[:, 1:-1]
    # A B-spline through the same points has one more control point at each end, and bends a little less.
    splines = grow(seed, share, share**2 - step**2 / 3)
    for shape, rows in {"linearcurve": chains, "bsplinecurve": splines}.items():
        np.savetxt(
            folder / f"{shape}.txt", rows.reshape(STRANDS, -1), "%.7f %.7f %.7f %.7f\n" * rows.shape[1]
        )
    header = struct.pack("<4s4I5f88x", b"HAIR", STRANDS, STRANDS * POINTS, 6, POINTS - 1, 0, 0, 1, 1, 1)
    arrays = (chains[..., :3], 2 * chains[..., 3])
    (folder / "ball.hair").write_bytes(header + b"".join(array.astype("<f4").tobytes() for array in arrays))
    (folder / "ball.toml").write_text(SCENE)
    return folder / "ball.toml"


def hair(settings: Settings) -> None:
    job = Job(write_ball(settings.seed), min(settings.size // BLOCK * BLOCK, SIZE), SPP, "0.5,0.5,0.5")
    driver = [sys.executable, str(tracers.PEERS / "mitsuba_hair.py")]
    peers = [Tracer(f"Mitsuba, {name}", partial(tracers.run_driver, [*driver, name])) for name in SHAPES]
    entries = [Entry(tracer, job) for tracer in (tracers.halation(), *peers)]
    render_twice("hair", entries)

    noises = [noise_of(entry.pair()) for entry in entries]
    costs = [noise.trimmed * mean(entry.seconds) for entry, noise in zip(entries, noises, strict=True)]
    rows: list[Row] = []
    for entry, noise, cost in zip(entries, noises, costs, strict=True):
        z = z_scores(entries[0].pair(), entry.pair(), BLOCK)
        is_peer = entry is entries[1]
        rows.append(
            {
                "Renderer": entry.tracer.name,
                "Error": f"{noise.trimmed:.4g}",
                "Seconds": f"{mean(entry.seconds):.2f}",
                "Error x seconds, over Mitsuba's B-splines": f"{cost / costs[1]:.2f}",
                "Mean": f"{noise.mean:.4f}",
                "halation's difference": f"{noises[0].mean / noise.mean - 1:+.2%}" if is_peer else "",
                "RMS z": f"{np.sqrt(np.mean(z**2)):.2f}" if is_peer else "",
            }
        )
    print_table(f"{STRANDS} hairs, in {job.size} x {job.size} pixels with {SPP} samples each", rows)
