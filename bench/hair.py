"""A ball of hair, against Mitsuba's `hair` on `linearcurve`: whether they agree, and how noise falls."""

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
SIZE, SPP, BLOCK = 192, 16, 16
VARIANTS = ("llvm_ad_rgb", "scalar_rgb")

# peers/mitsuba_hair.py has the same.
SCENE = """version = 1
camera = { eye = [0, 0, 6], target = [0, 0, 0], fov = 24 }
light = [{ kind = "sun", direction = [-1, -1, -0.5], lux = 2 }]
object = [
    { file = "ball.hair", up = "y", material = { fibre = { eumelanin = 0.5, pheomelanin = 0.2 } } },
    { shape = "sphere", radius = 0.49, material = { color = 0.3, specular = 0 } },
]
"""


def grow(seed: int) -> tuple[Array, Array]:
    """Each strand's points and widths."""
    random = np.random.default_rng(seed)
    roots, bends = random.normal(size=(2, STRANDS, 1, 3))
    roots /= np.linalg.norm(roots, axis=2, keepdims=True)
    share = np.linspace(0, 1, POINTS)[:, None]
    points = roots * (0.5 + 0.6 * share) + (0.08 * bends + (0, -0.15, 0)) * share**2
    return points, np.broadcast_to(0.004 * (1 - 0.7 * share), (STRANDS, POINTS, 1))


def write_ball(seed: int) -> Path:
    points, widths = grow(seed)
    folder = WORK / "hair"
    folder.mkdir(exist_ok=True)
    header = struct.pack("<4s4I5f88x", b"HAIR", STRANDS, STRANDS * POINTS, 6, POINTS - 1, 0, 0, 1, 1, 1)
    (folder / "ball.hair").write_bytes(
        header + points.astype("<f4").tobytes() + widths.astype("<f4").tobytes()
    )
    rows = np.concatenate([points, widths / 2], axis=2).reshape(STRANDS, -1)
    np.savetxt(folder / "ball.txt", rows, "%.7f %.7f %.7f %.7f\n" * POINTS)
    (folder / "ball.toml").write_text(SCENE)
    return folder / "ball.toml"


def hair(settings: Settings) -> None:
    job = Job(write_ball(settings.seed), min(settings.size // BLOCK * BLOCK, SIZE), SPP, "0.5,0.5,0.5")
    driver = [sys.executable, tracers.PEERS / "mitsuba_hair.py"]
    peers = [Tracer(f"Mitsuba, {name}", partial(tracers.run_driver, [*driver, name])) for name in VARIANTS]
    entries = [Entry(tracer, job) for tracer in (tracers.halation(), *peers)]
    render_twice("hair", entries)

    noises = [noise_of(entry.pair()) for entry in entries]
    costs = [noise.trimmed * mean(entry.seconds) for entry, noise in zip(entries, noises, strict=True)]
    rows: list[Row] = []
    for entry, noise, cost in zip(entries, noises, costs, strict=True):
        z = z_scores(entries[0].pair(), entry.pair(), BLOCK)
        is_peer = entry is not entries[0]
        rows.append(
            {
                "Renderer": entry.tracer.name,
                "Error": f"{noise.trimmed:.4g}",
                "Seconds": f"{mean(entry.seconds):.2f}",
                "Error x seconds, over Mitsuba's best": f"{cost / min(costs[1:]):.2f}",
                "Mean": f"{noise.mean:.4f}",
                "halation's difference": f"{noises[0].mean / noise.mean - 1:+.2%}" if is_peer else "",
                "RMS z": f"{np.sqrt(np.mean(z**2)):.2f}" if is_peer else "",
            }
        )
    print_table(f"{STRANDS} hairs, in {job.size} x {job.size} pixels with {SPP} samples each", rows)
