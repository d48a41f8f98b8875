"""Every feature beside its floor, through each interface, on one core and two, with AVX-512 and AVX2."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median

import numpy as np

import mesh_files
from contenders import HALATION, ROOT, WORK, Command, Environment, output_of
from sections import Row, Settings, corpus_folder, print_table

OUT = WORK / "wide"
Timer = Callable[[], float]

# A picture's options, as NAME=VALUE. The first is the floor of the others.
PICTURES = (
    "",
    "size=4096",
    "aa=ssaa",
    "aa=fxaa",
    "aa=taa",
    "visibility=painter",
    "lod=1",
    "layers=depth,normal,id",
    "boxes=true",
    "panorama=true",
    "f-number=2",
    "ground=true",
    "outlines=true",
    "wireframe=over",
    "shading=gouraud",
    "texture-filter=anisotropic",
    "diagnostic=overdraw",
    "probe=0,1,0",
    "renderer=whitted",
    "renderer=path size=256 spp=16",
    "renderer=radiosity",
)

# Each command, and how many plain pictures its floor is.
JOBS = {
    "render {} -o a.jpg": 1,
    "render {} -o a.webp": 1,
    "render {} -o a.exr": 1,
    "render {} --view=all -o a.png": 7,
    "render {} --cameras=sphere:20 --size=512 -o views/": 20,
    "render {} --turntable --duration=1 --size=512 -o a.mp4": 30,
    "render {} --turntable --duration=1 --size=512 -o a.gif": 30,
    "render {} --light-field=3 --size=512 -o a.npz": 9,
    "info {}": 1,
    "convert {} -o a.glb": 1,
    "convert {} -o a.obj": 1,
    "convert {} -o a.ply": 1,
    "convert {} -o a.stl": 1,
    "bake {} --into=vertices --mode=occlusion -o a.glb": 1,
}

# What a model file cannot hold. Each is a scene of examples/, and a command for it.
TRACED = "render {} --size=256 --spp=16 -o a.png"
FILMED = "render {} --size=256 --duration=0.5 -o a.gif"
SCENES = {
    **dict.fromkeys(("csg", "formula", "mandelbulb", "displacement", "metals", "hair", "milk"), TRACED),
    **dict.fromkeys(("drop", "cloth", "elastic", "particles", "dam-break", "sand", "smoke"), FILMED),
    "cornell": "bake {} --resolution=256 -o a.glb",
}


def run_in_empty_folder(
    program: Command, template: str, model: Path, variables: Environment | None
) -> tuple[float, str]:
    """Returns the milliseconds, and what it printed."""
    words = [model if word == "{}" else word for word in template.split()]
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    start = time.perf_counter()
    printed = output_of([*program, *words], variables, OUT)
    return 1000 * (time.perf_counter() - start), printed


def process(template: str, model: Path, variables: Environment | None = None, cores: int = 2) -> Timer:
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    return lambda: run_in_empty_folder(["taskset", "-c", allowed, HALATION], template, model, variables)[0]


def libraries(template: str, model: Path) -> dict[str, Timer]:
    def timer(*program: str | Path) -> Timer:
        variables = {"PYTHONPATH": str(ROOT / "build/python")}
        return lambda: float(run_in_empty_folder([*program], template, model, variables)[1])

    if "--view=all" in template:  # Only the program makes sheets.
        return {}
    return {
        "C++": timer(ROOT / "build/bench/bench_one_job"),
        "Python": timer(sys.executable, ROOT / "bench/one_job.py"),
    }


def time_cells(ms: Mapping[str, float], *labels: str) -> Row:
    return {label: f"{ms[label]:.0f}" if label in ms else "" for label in labels}


def medians(title: str, timers: Mapping[str, Timer], rounds: int) -> dict[str, float]:
    """The timers take turns. One that needs over two seconds runs once."""
    print(f"wide: {title}", file=sys.stderr)
    times: dict[str, list[float]] = {name: [] for name in timers}
    for _ in range(rounds):
        for name, timer in timers.items():
            if min(times[name], default=0) < 2000:
                times[name].append(timer())
    return {name: median(values) for name, values in times.items()}


def variants(template: str, model: Path) -> dict[str, Timer]:
    return {
        "one core": process(template, model, cores=1),
        "AVX2": process(template, model, {"HALATION_INSTRUCTIONS": "avx2"}),
    }


def variant_cells(ms: Mapping[str, float], usual: float) -> Row:
    return {"Two cores' gain": f"{ms['one core'] / usual:.2f}", "AVX2's cost": f"{ms['AVX2'] / usual:.2f}"}


def as_command(options: str) -> str:
    flags = (f"--{pair}".replace("=true", "") for pair in options.split())
    return " ".join(["render {}", *flags, "-o", "a.npz" if "layers" in options else "a.png"])


def ranked(title: str, rows: list[tuple[float, Row]]) -> None:
    print_table(title, [row for _, row in sorted(rows, key=lambda pair: -pair[0])])


def features(settings: Settings) -> None:
    models = {"small": settings.workload("small"), "dense": settings.workload("dense")}
    if corpus := corpus_folder("the chess set"):
        models["chess"] = corpus / "gltf/ChessBoard.glb"
    last = list(models.values())[-1]
    floors: dict[str, float] = {}

    def measure(name: str, template: str, plain_pictures: int) -> tuple[float, Row]:
        timers = {label: process(template, model) for label, model in models.items()}
        timers |= variants(template, models["dense"]) | libraries(template, last)
        ms = medians(name, timers, settings.rounds)
        gap = max(ms[label] / floors.setdefault(label, ms[label]) for label in models) / plain_pictures
        return gap, {
            "Feature": name,
            **time_cells(ms, *models, "C++", "Python"),
            "Over the floor": f"{gap:.1f}",
            **variant_cells(ms, ms["dense"]),
        }

    pictures = [
        measure(f"`{options}`" if options else "No options", as_command(options), 1) for options in PICTURES
    ]
    ranked(f"Pictures (ms; C++ and Python take {last.name})", pictures)
    ranked("Commands (ms)", [measure(f"`{job.replace(' {}', '')}`", job, n) for job, n in JOBS.items()])


def scenes(settings: Settings) -> None:
    rows = []
    for name, template in SCENES.items():
        scene = ROOT / f"examples/{name}.toml"
        timers = {"Program": process(template, scene)} | libraries(template, scene)
        ms = medians(name, timers | variants(template, scene), settings.rounds)
        cells = time_cells(ms, *timers) | variant_cells(ms, ms["Program"])
        rows.append((ms["Program"] / ms["one core"], {"Scene": name, **cells}))
    ranked("Example scenes (ms)", rows)


def tenfold(settings: Settings) -> None:
    counts = {"usual": settings.triangles, "tenfold": 10 * settings.triangles}
    models = {label: WORK / label / "binary.ply" for label in counts}
    for label, model in models.items():
        model.parent.mkdir(exist_ok=True)
        mesh_files.write(mesh_files.terrain(np.random.default_rng(settings.seed), counts[label]), model)
    rows = []
    for options in ("", "outlines=true", "layers=depth,normal,id", "renderer=whitted"):
        timers = {label: process(as_command(options), model) for label, model in models.items()}
        ms = medians(options, timers | variants(as_command(options), models["tenfold"]), settings.rounds)
        times = {f"{count:,} triangles": f"{ms[label]:.0f}" for label, count in counts.items()}
        rows.append(
            {
                "Feature": f"`{options}`" if options else "No options",
                **times,
                **variant_cells(ms, ms["tenfold"]),
            }
        )
    print_table("Ten times the usual size (ms)", rows)
    for model in models.values():
        shutil.rmtree(model.parent)
