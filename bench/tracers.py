"""How halation's path tracer and each of its peers is run and timed."""

import json
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from pathlib import Path

from contenders import HALATION, ROOT, WORK, Command, RunError, output_of

BOUNCES = 8  # After emitted and direct light.
PEERS = ROOT / "bench/peers"


@dataclass
class Job:
    model: Path
    size: int
    spp: int
    environment: Path | str = "none"


@dataclass
class Tracer:
    name: str
    render: Callable[[Job, int, Path], float]  # Takes a seed and the EXR to write, and returns seconds.


def halation(*camera: str) -> Tracer:
    def render(job: Job, seed: int, picture: Path) -> float:
        work = f"--renderer path --size {job.size} --spp {job.spp} --seed {seed} --bounces {BOUNCES}"
        like_peers = "--filter box --background env --denoise off --adaptive off"
        options = [*work.split(), *like_peers.split(), *camera, "--json"]
        report = output_of([HALATION, "render", job.model, "-o", picture, "--env", job.environment, *options])
        return float(json.loads(report)["ms"]["render"]) / 1000

    return Tracer("halation", render)


def run_driver(driver: Command, job: Job, seed: int, picture: Path) -> float:
    numbers = map(str, (job.size, job.spp, BOUNCES, seed))
    # Debian's Blender takes its modules from the first Python on the path.
    system_first = {"PATH": "/usr/bin:" + os.environ["PATH"]}
    report = output_of([*driver, job.model, *numbers, job.environment, picture], system_first)
    if not (seconds := re.search(r"render_s=(\S+)", report)):
        raise RunError("reports no time")
    return float(seconds[1])


def debian_cycles() -> Tracer:
    version = output_of(["dpkg-query", "-W", "-f", "${source:Upstream-Version}", "blender"]).partition("+")[0]
    blender: Command = ["blender", "-b", "--factory-startup", "--python-exit-code", "1"]
    driver = [*blender, "-P", PEERS / "cycles_render.py", "--"]
    return Tracer(f"Debian's Cycles {version}", partial(run_driver, driver))


def pypi_cycles() -> Tracer | None:
    python = WORK / "bpy/bin/python"
    if not python.exists():
        print("Skipped, because micromamba is not installed: PyPI's Cycles.\n")
        return None
    version = output_of([python, "-c", "from importlib.metadata import version; print(version('bpy'))"])
    return Tracer(f"PyPI's Cycles {version}", partial(run_driver, [python, PEERS / "cycles_render.py", "--"]))


def mitsuba() -> Tracer:
    driver: Command = [sys.executable, PEERS / "mitsuba_render.py"]
    return Tracer(f"Mitsuba {metadata.version('mitsuba')}", partial(run_driver, driver))
