"""The path tracer against its peers: how quickly its noise falls, and what it converges to."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

import numpy as np

import cornell_box
import tracers
from contenders import WORK, RunError
from noise import Pair, away_from_emitters, noise_of, read_pair, z_scores
from sections import Row, Settings, corpus_folder, print_table
from tracers import Job, Tracer

WORKLOADS = ("box", "room", "lamps")
SPP = 16
BIAS_SIZE, BIAS_SPP, BLOCK = 128, 256, 16


@dataclass
class Entry:
    tracer: Tracer
    job: Job
    pictures: list[Path] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)

    def pair(self) -> Pair:
        return read_pair(*self.pictures)


def render_twice(title: str, entries: Sequence[Entry]) -> None:
    """Tracers take turns, so that a busy spell slows them all."""
    for seed in (0, 1):
        print(f"{title}: seed {seed}", file=sys.stderr)
        for entry in entries:
            picture = WORK / "pictures" / re.sub(r"[^\w.]+", "-", f"{title} {entry.tracer.name} {seed}.exr")
            picture.unlink(missing_ok=True)
            try:
                entry.seconds.append(entry.tracer.render(entry.job, seed, picture))
            except RunError as error:
                sys.exit(f"{title}: {entry.tracer.name} {error}")
            entry.pictures.append(picture)


def efficiency_rows(workload: str, entries: Sequence[Entry]) -> list[Row]:
    """halation comes first, and Debian's Cycles second."""
    noises = [noise_of(entry.pair()) for entry in entries]
    costs = [noise.trimmed * mean(entry.seconds) for entry, noise in zip(entries, noises, strict=True)]
    return [
        {
            "Workload": workload,
            "Renderer": entry.tracer.name,
            "Error": f"{noise.trimmed:.4g}",
            "Seconds": f"{mean(entry.seconds):.2f}",
            "Error x seconds": f"{cost:.4g}",
            "Mean": f"{noise.mean:.4f}",
            "Gain over Debian's Cycles": f"{costs[1] / cost:.2f}x",
            "Gain over the best peer": f"{min(costs[1:]) / cost:.2f}x",
        }
        for entry, noise, cost in zip(entries, noises, costs, strict=True)
    ]


def efficiency(settings: Settings) -> None:
    jobs = {name: Job(settings.workload(name), settings.size, SPP) for name in WORKLOADS}
    if corpus := corpus_folder("the fireplace room"):
        model, environment = corpus / "scenes/fireplace_room.glb", corpus / "env/noon_grass_1k.hdr"
        jobs["fireplace"] = Job(model, settings.size, SPP, environment)
    entrants = [tracers.halation(), tracers.debian_cycles(), tracers.pypi_cycles(), tracers.mitsuba()]
    rows = []
    for name, job in jobs.items():
        entries = [Entry(tracer, job) for tracer in entrants if tracer]
        render_twice(f"path {name}", entries)
        rows += efficiency_rows(name, entries)
    print_table(f"Path tracing {settings.size} x {settings.size} pixels, with {SPP} samples each", rows)


def bias_row(workload: str, ours: Entry, reference: Path) -> Row:
    theirs = Entry(tracers.mitsuba(), Job(reference, BIAS_SIZE, BIAS_SPP))
    render_twice(f"bias {workload}", [ours, theirs])
    pairs = ours.pair(), theirs.pair()
    keep = away_from_emitters(pairs[0]) & away_from_emitters(pairs[1])
    our_mean, their_mean = (np.mean(pair, axis=0)[keep].mean() for pair in pairs)
    z = z_scores(*pairs, BLOCK)
    return {
        "Workload": workload,
        "halation's mean": f"{our_mean:.4f}",
        "Mitsuba's mean": f"{their_mean:.4f}",
        "Difference": f"{our_mean / their_mean - 1:+.2%}",
        "RMS z": f"{np.sqrt(np.mean(z**2)):.2f}",
        "Largest z": f"{np.abs(z).max():.1f}",
    }


def bias(settings: Settings) -> None:
    rows = []
    for name in (f"{name}-matte" for name in WORKLOADS):
        model = settings.workload(name)
        rows.append(bias_row(name, Entry(tracers.halation(), Job(model, BIAS_SIZE, BIAS_SPP)), model))
    if corpus := corpus_folder("the Cornell box"):
        obj = corpus / "scenes/cornell-box/CornellBox-Original.obj"
        ours = Entry(tracers.halation(*cornell_box.CAMERA_OPTIONS), Job(obj, BIAS_SIZE, BIAS_SPP))
        rows.append(bias_row("Cornell box", ours, cornell_box.convert(obj, WORK / "cornell-box.glb")))
    print_table("Lambert surfaces, against Mitsuba", rows)
    print(
        f"z is the difference in a block of {BLOCK} x {BLOCK} pixels, in standard deviations. "
        "Noise alone gives an RMS near 1, and seldom a z beyond 4.\n"
    )
