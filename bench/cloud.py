"""A cloud against Mitsuba's `volpath`: whether they agree, and how quickly their noise falls."""

import sys
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np

import cloud_scene
import tracers
from contenders import WORK, Command, output_of
from noise import noise_of, z_scores
from path_tracing import BLOCK, Entry, render_twice
from sections import Settings, print_table
from tracers import PEERS, Job, Tracer

LARGEST_SIZE, SPP = 192, 16
WRITE_VOL = (
    "import sys, numpy, mitsuba as mi; mi.set_variant('scalar_rgb'); "
    "mi.VolumeGrid(numpy.load(sys.argv[1])[..., None]).write(sys.argv[2])"
)


def write_scene(seed: int) -> tuple[Path, Path]:
    """Mitsuba writes the grid that both read."""
    folder = WORK / "workloads"
    folder.mkdir(parents=True, exist_ok=True)
    scene, array, grid = (folder / f"cloud.{ending}" for ending in ("toml", "npy", "vol"))
    np.save(array, cloud_scene.densities(seed))
    output_of([sys.executable, "-c", WRITE_VOL, array, grid])
    scene.write_text(cloud_scene.scene_file(grid.name))
    return scene, grid


def volpath(variant: str) -> Tracer:
    driver: Command = [sys.executable, PEERS / "mitsuba_cloud.py", variant]
    return Tracer(f"{tracers.mitsuba().name}, {variant}", partial(tracers.run_driver, driver))


def cloud(settings: Settings) -> None:
    scene, grid = write_scene(settings.seed)
    size = min(settings.size // BLOCK * BLOCK, LARGEST_SIZE)
    ours = Entry(tracers.halation(), Job(scene, size, SPP, cloud_scene.SKY))
    peers = [
        Entry(volpath(name), Job(grid, size, SPP, cloud_scene.SKY)) for name in ("llvm_ad_rgb", "scalar_rgb")
    ]
    entries = [ours, *peers]
    render_twice("cloud", entries)
    noises = [noise_of(entry.pair()) for entry in entries]
    costs = [noise.trimmed * mean(entry.seconds) for entry, noise in zip(entries, noises, strict=True)]
    rows = []
    for entry, noise, cost in zip(entries, noises, costs, strict=True):
        row = {
            "Renderer": entry.tracer.name,
            "Error": f"{noise.trimmed:.4g}",
            "Seconds": f"{mean(entry.seconds):.2f}",
            "Error x seconds": f"{cost:.4g}",
            "Gain over the best peer": f"{min(costs[1:]) / cost:.2f}x",
            "halation's mean differs by": "",
            "RMS z": "",
        }
        if entry is not ours:
            row["halation's mean differs by"] = f"{np.mean(ours.pair()) / np.mean(entry.pair()) - 1:+.2%}"
            row["RMS z"] = f"{rms_z(ours, entry):.2f}"
        rows.append(row)
    print_table(f"A cloud in {size} x {size} pixels, with {SPP} samples each", rows)


def rms_z(ours: Entry, theirs: Entry) -> float:
    """The open sky has no noise but rounding, so it is made the same in both."""
    sky = np.array(cloud_scene.SKY.split(","), float)
    a, b, c, d = (
        np.where(np.isclose(image, sky, 1e-4), sky, image) for image in (*ours.pair(), *theirs.pair())
    )
    return float(np.sqrt(np.mean(z_scores((a, b), (c, d), BLOCK) ** 2)))
