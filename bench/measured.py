"""A measured BRDF in the path tracer, against Mitsuba's `measured`."""

import json
from pathlib import Path
from statistics import mean

import numpy as np

import tracers
from contenders import WORK
from glb import Glb
from noise import away_from_emitters, noise_of, z_scores
from path_tracing import BLOCK, Entry, render_twice
from sections import Settings, corpus_folder, print_table
from shapes import blob, quad
from tracers import Job

SPP = 36  # Mitsuba's sampler rounds a count up to fill a grid.
EYE, TARGET, FOV = (0.0, 2.2, 4.6), (0.0, 0.6, 0.0), 32


def write_scene(table: Path, seed: int) -> tuple[Path, Path]:
    """Three lumps on a matte floor: a model, and a scene file that gives the lumps the table."""
    folder = WORK / "workloads"
    folder.mkdir(exist_ok=True)
    glb, rng = Glb(), np.random.default_rng(seed)
    floor, film = glb.material((0.4, 0.4, 0.4)), glb.material()
    glb.make_matte()
    glb.doc["materials"][floor] |= {"name": "floor"}
    glb.doc["materials"][film] |= {"name": "measured", "extras": {"measured": str(table)}}
    glb.solid(quad((-80, 0, 80), (160, 0, 0), (0, 0, -160)), floor)  # It hides the sky, which has no noise.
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


def measured(settings: Settings) -> None:
    if not (corpus := corpus_folder("the measured BRDF")):
        return
    table, sky = corpus / "brdf/vch_golden_yellow_rgb.bsdf", corpus / "env/lebombo_1k.hdr"
    model, scene = write_scene(table, settings.seed)
    size = max(settings.size // 2 // BLOCK, 1) * BLOCK
    ours = Entry(tracers.halation(), Job(scene, size, SPP, sky))
    theirs = Entry(tracers.mitsuba(), Job(model, size, SPP, sky))
    render_twice("measured", [ours, theirs])
    errors = [noise_of(entry.pair()).trimmed for entry in (ours, theirs)]
    costs = [error * mean(entry.seconds) for entry, error in zip((ours, theirs), errors, strict=True)]
    rows = [
        {
            "Renderer": entry.tracer.name,
            "Error": f"{error:.4g}",
            "Seconds": f"{mean(entry.seconds):.2f}",
            "Error x seconds": f"{cost:.4g}",
            "Gain over Mitsuba": f"{costs[1] / cost:.2f}x",
        }
        for entry, error, cost in zip((ours, theirs), errors, costs, strict=True)
    ]
    print_table(f"{table.name}, {size} x {size} pixels, with {SPP} samples each", rows)
    keep = away_from_emitters(theirs.pair())
    our_mean, their_mean = (np.mean(entry.pair(), axis=0)[keep].mean() for entry in (ours, theirs))
    rms_z = np.sqrt(np.mean(z_scores(ours.pair(), theirs.pair(), BLOCK) ** 2))
    print(f"The means differ by {our_mean / their_mean - 1:+.2%}, and the RMS z is {rms_z:.2f}.\n")
