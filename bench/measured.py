"""A measured BRDF in the path tracer, against Mitsuba's `measured`."""

import json
import sys
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np

import tracers
from contenders import WORK, Command
from glb import Glb
from noise import away_from_emitters, noise_of, z_scores
from path_tracing import BLOCK, Entry, render_twice
from sections import Settings, corpus_folder, print_table
from shapes import blob, quad
from tracers import PEERS, Job, Tracer

SPP = 32
EYE, TARGET, FOV = (0.0, 2.2, 4.6), (0.0, 0.6, 0.0), 32
VARIANTS = ("llvm_ad_rgb", "scalar_rgb")


def write_scene(table: Path, seed: int) -> tuple[Path, Path]:
    """Three lumps on a matte floor: a model, and a scene file that gives the lumps the table."""
    folder = WORK / "workloads"
    folder.mkdir(exist_ok=True)
    glb, rng = Glb(), np.random.default_rng(seed)
    floor, film = glb.material((0.4, 0.4, 0.4)), glb.material()
    glb.make_matte()
    glb.doc["materials"][floor]["name"], glb.doc["materials"][film]["name"] = "floor", "measured"
    glb.solid(quad((-20, 0, 20), (40, 0, 0), (0, 0, -40)), floor)
    for at, radius in (((0, 0.95, -0.5), 0.9), ((-0.9, 0.52, 0.9), 0.5), ((0.9, 0.52, 0.9), 0.5)):
        glb.solid(blob(rng, 64, bumps=0.06, octaves=2, radii=(radius,) * 3), film, at)
    glb.camera(EYE, TARGET, np.radians(FOV))
    glb.save(model := folder / "measured.glb")
    (folder / table.name).write_bytes(table.read_bytes())  # A scene file reads only from its own folder.
    scene = folder / "measured.toml"
    scene.write_text(
        f"camera = {{ eye = {list(EYE)}, target = {list(TARGET)}, fov = {FOV} }}\n"
        f'object = {{ file = "{model.name}", materials.measured.measured = {json.dumps(table.name)} }}\n'
    )
    return model, scene


def mitsuba(variant: str, table: Path) -> Tracer:
    driver: Command = [sys.executable, PEERS / "mitsuba_measured.py", variant, table]
    return Tracer(f"{tracers.mitsuba().name}, {variant}", partial(tracers.run_driver, driver))


def measured(settings: Settings) -> None:
    if not (corpus := corpus_folder("the measured BRDF")):
        return
    table, sky = corpus / "brdf/vch_golden_yellow_rgb.bsdf", corpus / "env/lebombo_1k.hdr"
    model, scene = write_scene(table, settings.seed)
    size = max(settings.size * 3 // 4 // BLOCK, 1) * BLOCK
    ours = Entry(tracers.halation(), Job(scene, size, SPP, sky))
    peers = [Entry(mitsuba(variant, table), Job(model, size, SPP, sky)) for variant in VARIANTS]
    render_twice("measured", [ours, *peers])

    def cost(entry: Entry) -> float:
        return noise_of(entry.pair()).trimmed * mean(entry.seconds)

    best = min(peers, key=cost)
    keep = away_from_emitters(best.pair())
    rows = []
    for entry in (ours, *peers):
        means = [np.mean(one.pair(), axis=0)[keep].mean() for one in (entry, best)]
        z = z_scores(entry.pair(), best.pair(), BLOCK)
        rows.append(
            {
                "Renderer": entry.tracer.name,
                "Error": f"{noise_of(entry.pair()).trimmed:.4g}",
                "Seconds": f"{mean(entry.seconds):.2f}",
                "Error x seconds": f"{cost(entry):.4g}",
                "Gain over Mitsuba's best": f"{cost(best) / cost(entry):.2f}x",
                "Difference of means": f"{means[0] / means[1] - 1:+.2%}",
                "RMS z": f"{np.sqrt(np.mean(z**2)):.2f}",
            }
        )
    print_table(f"{table.name}, {size} x {size} pixels, with {SPP} samples each", rows)
