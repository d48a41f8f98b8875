"""Time halation and its peers in turn, for several rounds, and print the medians as Markdown."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from PIL import Image

import animation
import baking
import cloth_speed
import cloud
import cluster
import color_arrays
import contenders
import fluids
import hair
import library
import limits
import loading
import measured
import meshing
import particles
import patches
import path_tracing
import rigid_bodies
import structures
import turntable
import unwrapping
import view_factors
import viewing
import wide
from contenders import WORK, Contender, RunError
from make_workloads import write_workload
from sections import Row, Settings, corpus_folder, print_table

RASTER_WORKLOADS = ("dense", "city", "fill", "small")
CORPUS_MODELS = {"sofa": "gltf/GlamVelvetSofa.glb", "bunny": "meshes/stanford-bunny.obj"}
HEADLINE_TURNS = 5  # In each round. These races are short, so one busy second would decide them.


def race(title: str, entrants: Sequence[Contender], rounds: int) -> None:
    """Entrants take turns, so that a busy spell slows them all. A peer that fails drops out."""
    for number in range(rounds):
        print(f"{title}: round {number + 1} of {rounds}", file=sys.stderr)
        for entrant in (entrant for entrant in entrants if not entrant.failure):
            entrant.picture = WORK / "pictures" / re.sub(r"[^\w.]+", "-", f"{title} {entrant.name}.png")
            entrant.picture.unlink(missing_ok=True)
            try:
                entrant.samples.append(entrant.measure(entrant.picture))
                if not entrant.picture.exists():
                    raise RunError("writes no picture")
            except RunError as error:
                if entrant.name.startswith("halation"):
                    sys.exit(f"{title}: {entrant.name} {error}")
                entrant.failure = str(error)


def fastest(peers: Sequence[Contender]) -> Contender:
    finishers = [peer for peer in peers if not peer.failure]
    if not finishers:
        sys.exit("\n".join(f"{peer.name} {peer.failure}" for peer in peers))
    return min(finishers, key=lambda peer: peer.ms)


def mean_difference(ours: Contender, peer: Contender) -> str:
    """Over red, green and blue, in 255ths. A double-size picture is halved first."""
    a, b = (Image.open(contender.picture).convert("RGB") for contender in (ours, peer))
    return f"{np.abs(np.asarray(a, int) - np.asarray(b.reduce(b.width // a.width))).mean():.2f}"


def frame_row(workload: str, ours: Contender, peers: Sequence[Contender]) -> Row:
    best = fastest(peers)
    return {
        "Workload": workload,
        **{contender.name: contender.failure or f"{contender.ms:.1f}" for contender in (ours, *peers)},
        "Speed-up over the fastest": f"{best.ms / ours.ms:.1f}x",
        "Mean difference, in 255ths": mean_difference(ours, best),
    }


def raster(settings: Settings) -> None:
    rows = []
    for name in RASTER_WORKLOADS:
        ours = contenders.halation_frame(settings.workload(name), "none")
        peers = [
            contenders.llvmpipe_frame(settings.workload(name), variant)
            for variant in contenders.llvmpipe_variants()
        ]
        race(f"raster {name}", [ours, *peers], HEADLINE_TURNS * settings.rounds)
        rows.append(frame_row(name, ours, peers))
    print_table("1080p without antialiasing, against llvmpipe (ms a frame)", rows)


def shuffled(settings: Settings) -> None:
    ordered, disordered = (
        contenders.halation_frame(settings.workload(name), "none") for name in ("dense", "dense-shuffled")
    )
    disordered.name += ", shuffled"
    race("order", [ordered, disordered], settings.rounds)
    row = {
        "In order": f"{ordered.ms:.1f}",
        "Shuffled": f"{disordered.ms:.1f}",
        "Shuffled / in order": f"{disordered.ms / ordered.ms:.2f}",
        "Mean difference, in 255ths": mean_difference(ordered, disordered),
    }
    print_table("Dense with its triangles shuffled (ms a frame)", [row])


def msaa(settings: Settings) -> None:
    rows = []
    for name in RASTER_WORKLOADS:
        ours = contenders.halation_frame(settings.workload(name), "msaa")
        peers = [
            contenders.llvmpipe_frame(settings.workload(name), variant, samples, scale)
            for variant in contenders.llvmpipe_variants()
            for samples, scale in ((4, 1), (1, 2))
        ]
        race(f"msaa {name}", [ours, *peers], settings.rounds)
        rows.append(frame_row(name, ours, peers))
    print_table("1080p with 4x MSAA, against llvmpipe (ms a frame)", rows)


def shadows(settings: Settings) -> None:
    if not (corpus := corpus_folder("the fireplace room")):
        return
    model, size = corpus / "scenes/fireplace_room.glb", (1280, 720)
    maps = contenders.list_shadow_maps(model, size)
    ours, in_studio = (
        contenders.halation_frame(model, "msaa", size, f"--env {env}") for env in ("none", "studio")
    )
    peers = [
        contenders.llvmpipe_frame(model, variant, samples, scale, size, maps)
        for variant in contenders.llvmpipe_variants()
        for samples, scale in ((4, 1), (1, 2))
    ]
    in_studio.name += " in the studio"
    race("shadows", [ours, in_studio, *peers], settings.rounds)
    row = frame_row("fireplace", ours, peers) | {in_studio.name: f"{in_studio.ms:.1f}"}
    print_table("720p with shadow maps and 4x MSAA, against llvmpipe (ms a frame)", [row])


def process_row(model: str, ours: Contender, peer: Contender) -> Row:
    return {
        "Model": model,
        "Peer": peer.name,
        "halation ms": f"{ours.ms:.0f}",
        "Peer ms": f"{peer.ms:.0f}",
        "Speed-up": f"{peer.ms / ours.ms:.1f}x",
        "halation MB": f"{ours.megabytes:.0f}",
        "Peer MB": f"{peer.megabytes:.0f}",
        "Share of its memory": f"{ours.megabytes / peer.megabytes:.2f}",
    }


def corpus_models() -> dict[str, Path]:
    corpus = corpus_folder("the sofa and the bunny")
    return {name: corpus / file for name, file in CORPUS_MODELS.items()} if corpus else {}


def file_to_png(settings: Settings) -> None:
    rows = []
    with contenders.virtual_display() as display:
        for name, model in (corpus_models() | {"dense": settings.workload("dense")}).items():
            ours, debian = contenders.halation_process(model), contenders.debian_f3d(model, display)
            backends = [contenders.pypi_f3d(model, backend, display) for backend in ("egl", "osmesa", "glx")]
            entrants = [ours, debian, *backends]
            race(f"file {name}", entrants, 1 + HEADLINE_TURNS * settings.rounds)
            for entrant in entrants:
                del entrant.samples[:1]  # The first round fills the caches of files and shaders.
                if entrant.failure:
                    print(f"On {name}, {entrant.name} {entrant.failure}\n")
            rows += [process_row(name, ours, fastest(peers)) for peers in ([debian], backends)]
    print_table("File to 1024 x 1024 PNG, whole process, against F3D", rows)


def detail(_settings: Settings) -> None:
    if corpus := corpus_folder("levels of detail"):
        table = contenders.output_of(
            [contenders.ROOT / "build/bench/bench_detail", corpus / CORPUS_MODELS["bunny"]]
        )
        print(f"## 1,600 bunnies\n\n{table}\n", flush=True)


SECTIONS = {
    "raster": raster,
    "shuffled": shuffled,
    "msaa": msaa,
    "shadows": shadows,
    "file": file_to_png,
    "limits": limits.limits,
    "load": loading.load,
    "unwrap": unwrapping.unwrap,
    "detail": detail,
    "factors": view_factors.view_factors,
    "library": library.library,
    "color": color_arrays.color,
    "mesher": meshing.meshing,
    "viewer": viewing.viewer,
    "cluster": cluster.cluster,
    "turntable": turntable.turntable,
    "crowd": animation.crowd,
    "poses": animation.poses,
    "path": path_tracing.efficiency,
    "bias": path_tracing.bias,
    "measured": measured.measured,
    "cloud": cloud.cloud,
    "bake": baking.baking,
    "patches": patches.patches,
    "hair": hair.hair,
    "structures": structures.structures,
    "particles": particles.particles,
    "cloth": cloth_speed.cloth,
    "rigid": rigid_bodies.rigid,
    "fluids-mpm": fluids.mpm,
    "fluids-liquid": fluids.liquid,
    "fluids-smoke": fluids.smoke,
    "fluids-pressure": fluids.pressure,
    "fluids-large": fluids.large,
    "wide-features": wide.features,
    "wide-scenes": wide.scenes,
    "wide-tenfold": wide.tenfold,
}


def print_setup(settings: Settings) -> None:
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    setup = {
        "CPU": f"{cpu[1] if cpu else os.uname().machine}, {len(os.sched_getaffinity(0))} cores",
        "Seed": str(settings.seed),
        "Rounds": str(settings.rounds),
        **contenders.versions(settings.workload("small")),
    }
    print_table("Set-up", [{"Item": item, "Value": value} for item, value in setup.items()])


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the workloads (default: 0)")
    parser.add_argument("--rounds", type=int, default=3, help="times that each rasterizer runs (default: 3)")
    parser.add_argument("--size", type=int, default=512, help="of the path section's pictures (default: 512)")
    parser.add_argument("--triangles", type=int, default=2_000_000, help="in the load section (default: 2M)")
    names = [*SECTIONS, "fluids", "wide"]  # Each of those is all of its parts.
    parser.add_argument("--only", choices=names, action="append", help="run this section; may be repeated")
    args = parser.parse_args()
    if args.seed < 0 or args.rounds < 1 or min(args.size, args.triangles) < 32:
        parser.error("--seed must be at least 0, --rounds at least 1, and --size and --triangles at least 32")

    (WORK / "pictures").mkdir(parents=True, exist_ok=True)
    (WORK / "shader-cache").mkdir(exist_ok=True)
    workloads = cache(partial(write_workload, seed=args.seed, folder=WORK / "workloads"))
    settings = Settings(workloads, args.seed, args.rounds, args.size, args.triangles)
    print_setup(settings)
    for chosen in args.only or SECTIONS:
        for name, section in SECTIONS.items():
            if chosen in (name, name.partition("-")[0]):
                section(settings)


if __name__ == "__main__":
    main()
