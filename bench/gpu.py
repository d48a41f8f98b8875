#!/usr/bin/env python3
"""Check the path tracer on an NVIDIA GPU: its pictures, compute-sanitizer, and its speed against the CPU.

It needs NumPy and Pillow. HALATION_CORPUS adds the corpus's heroes. It exits with 1 if a check fails.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from contenders import HALATION, ROOT, WORK, Command, RunError, output_of
from make_workloads import write_workload
from noise import Pair, read_pair, z_scores
from sections import Row, corpus_folder, print_table

WORKLOADS = ("box", "room", "lamps")
HEROES = ("GlamVelvetSofa", "GlassVaseFlowers", "SunglassesKhronos", "ChessBoard")
# Between them, they reach every stage.
EXAMPLES = ("bokeh", "hair", "heights", "julia", "maps", "metals", "primitives", "skybox", "spokes")
UNBIASED = ["--renderer", "path", "--denoise", "off", "--adaptive", "off", "--exposure", "0"]
LEAST_SPEED_UP, AIM_RAYS_A_SECOND = 10, 1.5e9


def build() -> dict[str, Path]:
    """The wavefront comes last, so that build/ is left with it."""
    programs = {}
    for name, flag in (("megakernel", "ON"), ("wavefront", "OFF")):
        command = [ROOT / "scripts/build", "-DHALATION_CUDA=ON", f"-DHALATION_CUDA_MEGAKERNEL={flag}"]
        subprocess.run(list(map(str, command)), check=True, stdout=sys.stderr)
        programs[name] = Path(shutil.copy(HALATION, WORK / f"halation-{name}"))
    return programs


def render(command: Command, model: Path, device: str, flags: str, picture: str = "gpu.npy") -> Any:
    lighting = ["--env", "none"] if model.stem in WORKLOADS else []
    options = [*UNBIASED, *lighting, "--device", device, *flags.split(), "--json"]
    printed = output_of([*command, "render", model, "-o", WORK / picture, *options])
    return json.loads(next(line for line in printed.splitlines() if line.startswith("{")))


def verdict(passed: bool) -> str:
    return "passes" if passed else "FAILS"


def agreement(program: Path, model: Path, size: int, spp: int) -> Row:
    def pair(device: str, *seeds: int) -> Pair:
        for seed in seeds:
            render([program], model, device, f"--size {size} --spp {spp} --seed {seed}", f"gpu-{seed}.npy")
        return read_pair(*(WORK / f"gpu-{seed}.npy" for seed in seeds))

    cpu, gpu, again = pair("cpu", 0, 1), pair("cuda", 2, 3), pair("cuda", 2, 3)
    z = z_scores(gpu, cpu, 16)
    difference, rms = np.mean(gpu) / np.mean(cpu) - 1, np.sqrt(np.mean(z**2))
    is_level = abs(difference) < 0.01 or np.abs(z_scores(gpu, cpu, size)).max() < 4
    repeats = np.array_equal(gpu, again)
    return {
        "Model": model.stem,
        "Difference of means": f"{difference:+.2%}",
        "RMS z": f"{rms:.2f}",
        "Largest z": f"{np.abs(z).max():.1f}",
        "Same bits again": "yes" if repeats else "no",
        "Check": verdict(bool(rms < 1.3 and is_level and repeats)),
    }


def sanitized(program: Path, tool: str, models: Sequence[Path]) -> Row:
    command: Command = ["compute-sanitizer", "--tool", tool, "--error-exitcode", "9", program]
    failures = []
    for model in models:
        try:
            render(command, model, "cuda", "--size 48 --spp 2")
        except (RunError, FileNotFoundError) as error:
            failures.append(f"{model.stem}: {error}")
    return {"Tool": tool, "Findings": "; ".join(failures) or "none", "Check": verdict(not failures)}


def speed(programs: dict[str, Path], room: Path, flags: str) -> list[Row]:
    """They take turns. A run's time is the median of three frames, so it leaves out the upload."""
    reports: dict[str, list[Any]] = {name: [] for name in ("cpu", *programs)}
    for _ in range(3):
        reports["cpu"].append(render([next(iter(programs.values()))], room, "cpu", flags))
        for name, program in programs.items():
            reports[name].append(render([program], room, "cuda", f"{flags} --repeat 3"))
    ms = {name: median(report["ms"]["render"] for report in runs) for name, runs in reports.items()}
    fastest = min(programs, key=ms.__getitem__)
    return [
        {
            "Schedule": name,
            "ms": f"{ms[name]:.0f}",
            f"{len(os.sched_getaffinity(0))} cores, ms": f"{ms['cpu']:.0f}",
            "Speed-up": f"{ms['cpu'] / ms[name]:.1f}x",
            f"Billion rays a second (aim {AIM_RAYS_A_SECOND / 1e9})": (
                f"{reports[name][0]['device_rays'] / ms[name] / 1e6:.2f}"
            ),
            "Check": verdict(ms["cpu"] / ms[name] >= LEAST_SPEED_UP) if name == fastest else "",
        }
        for name in programs
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "programs", type=Path, nargs="*", help="built already (default: build both schedules)"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the workloads (default: 0)")
    parser.add_argument("--size", type=int, default=128, help="to compare, in 16s (default: 128)")
    parser.add_argument("--spp", type=int, default=256, help="to compare (default: 256)")
    parser.add_argument("--timed", default="--size 1920x1080 --spp 64", help="flags (default: %(default)s)")
    args = parser.parse_args()
    WORK.mkdir(exist_ok=True)
    programs = {program.name: program.resolve() for program in args.programs} or build()
    workloads = {name: write_workload(name, args.seed, WORK / "workloads") for name in WORKLOADS}
    corpus = corpus_folder("the heroes")
    models = [*workloads.values(), *(corpus / f"gltf/{name}.glb" for name in HEROES if corpus)]
    models += [ROOT / f"examples/{name}.toml" for name in EXAMPLES]

    rows: list[Row] = []

    def report(title: str, table: list[Row]) -> None:
        print_table(title, table)
        rows.extend(table)

    try:
        for name, program in programs.items():
            report(f"{name}, against the CPU", [agreement(program, m, args.size, args.spp) for m in models])
            tools = ("memcheck", "synccheck")
            report(f"{name}, sanitized", [sanitized(program, tool, models) for tool in tools])
        report(f"room, with {args.timed}", speed(programs, workloads["room"], args.timed))
    except RunError as error:
        sys.exit(f"halation {error}")
    return int(any(row["Check"] == verdict(False) for row in rows))


if __name__ == "__main__":
    sys.exit(main())
