"""How long a model takes to read, against assimp, and how that grows with its size."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import mesh_files
from contenders import ROOT, WORK, Contender, Sample, output_and_peak
from sections import Settings, print_table

LOADERS = {"halation": ROOT / "build/bench/bench_load", "assimp": WORK / "assimp_load"}


def loader(name: str, triangles: int) -> Contender:
    def measure(model: Path) -> Sample:
        output, megabytes = output_and_peak([LOADERS[name], model])
        count, ms = output.split()
        if int(count) != triangles:
            sys.exit(f"{name} reads {count} of the {triangles} triangles in {model.name}")
        return Sample(float(ms), megabytes)

    return Contender(name, measure)


def race(names: Sequence[str], triangles: int, settings: Settings) -> dict[str, list[Contender]]:
    """The loaders take turns on each file, which is deleted before the next is written."""
    surface = mesh_files.terrain(np.random.default_rng(settings.seed), triangles)
    results = {}
    for file in mesh_files.NAMES:
        print(f"load {file}: {triangles:,} triangles", file=sys.stderr)
        results[file] = [loader(name, len(surface.triangles)) for name in names]
        try:
            mesh_files.write(surface, WORK / file)
            os.sync()  # Otherwise the writing would go on during the race.
            for entrant in results[file] * settings.rounds:
                entrant.samples.append(entrant.measure(WORK / file))
        finally:
            (WORK / file).unlink(missing_ok=True)
    return results


def load(settings: Settings) -> None:
    usual = race(list(LOADERS), settings.triangles, settings)
    rows = [
        {
            "File": file,
            "halation ms": f"{ours.ms:.0f}",
            "assimp ms": f"{peer.ms:.0f}",
            "Speed-up": f"{peer.ms / ours.ms:.1f}x",
            "halation MB": f"{ours.megabytes:.0f}",
            "assimp MB": f"{peer.megabytes:.0f}",
        }
        for file, (ours, peer) in usual.items()
    ]
    print_table(f"Reading {settings.triangles:,} triangles, against assimp", rows)

    rows = [
        {
            "File": file,
            "ms": f"{large.ms:.0f}",
            "Times as long": f"{large.ms / usual[file][0].ms:.1f}",
            "MB": f"{large.megabytes:.0f}",
            "Times the memory": f"{large.megabytes / usual[file][0].megabytes:.1f}",
        }
        for file, (large,) in race(["halation"], 10 * settings.triangles, settings).items()
    ]
    print_table("Reading ten times as many", rows)
