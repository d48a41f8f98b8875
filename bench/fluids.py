"""Fluids against Taichi and Blender, the pressure solver's growth, and ten million particles.

A peer gets the same cell and time step, and must end with its fluid in the same place.
"""

import json
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from math import pi, sqrt
from statistics import median
from typing import Any

import numpy as np
from PIL import Image

from baking import BLENDER
from contenders import HALATION, ROOT, WORK, Command, output_and_peak, output_of
from particles import step_bodies
from sections import Row, Settings, print_table

Task = dict[str, Any]
Result = dict[str, Any]

PEERS = ROOT / "bench/peers"
CUBE: Task = {"cell": 0.01, "cells": 50, "speed": 1.5, "substeps": 12, "ticks": 3}
SUBSTANCE: Task = {"density": 1000, "young": 2e4, "poisson": 0.3}
FRICTION_ANGLE = 33
DAM: Task = {"cell": 0.02, "tank": [1.6, 0.8, 0.8], "column": [0.64, 0.64, 0.8], "substeps": 1, "ticks": 30}
PLUME: Task = {"cell": 0.02, "tank": [0.96, 1.6, 0.96], "source": [0.48, 0.2, 0.48], "radius": 0.12}
PLUME |= {"temperature": 150, "substeps": 1, "ticks": 72}
SIDES = (32, 64, 128, 256)
LARGE: Task = {"cell": 0.01, "column": [1.25, 0.8, 1.25], "ticks": 2}


def body(kind: str, task: Task, **keys: object) -> str:
    keys = {"kind": kind, "cell": task["cell"], "substeps": task.get("substeps")} | keys
    given = (f"{key} = {json.dumps(value)}" for key, value in keys.items() if value is not None)
    return f"body = {{ {', '.join(given)} }}\n"


def box(size: list[float]) -> str:
    return f'[[object]]\nshape = "box"\nsize = {size}\nposition = {[side / 2 for side in size]}\n'


def walls(tank: list[float]) -> str:
    return f"simulation.walls = [[0, 0, 0], {tank}]\n"


def run_peer(command: Command, task: Task) -> Result:
    file = WORK / "fluid.json"
    file.write_text(json.dumps(task))
    lines = output_of([*command, file]).splitlines()
    result: Result = json.loads(next(line for line in lines if line.startswith("{")))
    return result


def in_turns(title: str, entrants: Sequence[Callable[[], Result]], rounds: int) -> list[Result]:
    """Each one's first result, with its median seconds."""
    print(f"fluids: {title}", file=sys.stderr)
    runs = zip(*([entrant() for entrant in entrants] for _ in range(rounds)), strict=True)
    return [results[0] | {"seconds": median(result["seconds"] for result in results)} for results in runs]


def agreed(name: str, ours: float, theirs: float, tolerance: float, form: str = ".3f") -> Row:
    if not abs(ours - theirs) <= tolerance * abs(theirs):
        sys.exit(f"fluids: {name} is {ours} in halation, and {theirs} in its peer")
    return {name: f"{ours:{form}} / {theirs:{form}}"}


def step_ms(result: Result, task: Task) -> str:
    return f"{1000 * result['seconds'] / (task['ticks'] * task['substeps']):.1f}"


def mpm_row(kind: str, rounds: int) -> Row:
    side = CUBE["cell"] * CUBE["cells"]
    angle = FRICTION_ANGLE if kind == "sand" else None
    text = f"simulation.walls = [[-1, 0, -1], [2, 1, 2]]\n{box([side] * 3)}" + body(
        kind, CUBE, **SUBSTANCE, friction=0, friction_angle=angle, velocity=[0, -CUBE["speed"], 0]
    )
    task = CUBE | SUBSTANCE | {"kind": kind, "friction_angle": FRICTION_ANGLE}
    taichi = partial(run_peer, [sys.executable, PEERS / "taichi_mpm.py"])
    # Atomic additions are so slow that one tick of them must do.
    brief = task | {"atomic": True, "ticks": 1}
    entrants = [lambda: step_bodies(text, CUBE["ticks"]), lambda: taichi(task | {"atomic": False})]
    ours, sorted_, atomic = in_turns(kind, [*entrants, lambda: taichi(brief)], rounds)
    lost = [CUBE["speed"] + result["velocity"][1] for result in (ours, sorted_)]
    fastest = min(sorted_["seconds"], atomic["seconds"] * CUBE["ticks"])
    return {
        "Material": kind,
        "halation": step_ms(ours, task),
        "Taichi, sorted": step_ms(sorted_, task),
        "Taichi, atomic": step_ms(atomic, brief),
        "Speed-up over the faster": f"{fastest / ours['seconds']:.1f}x",
        **agreed("Particles", ours["amount"], sorted_["amount"], 0, ",.0f"),
        **agreed("Speed lost, m/s", lost[0], lost[1], 0.03),
        **agreed("Bulge, m", ours["high"][0] - side, sorted_["high"][0] - side / 2, 0.1, ".4f"),
    }


def mpm(settings: Settings) -> None:
    rows = [mpm_row(kind, settings.rounds) for kind in ("jelly", "sand")]
    print_table("A cube of a million particles hits the floor, against Taichi (ms a step; ours / its)", rows)


def in_blender(task: Task) -> Result:
    """Debian's, since the bpy module cannot start Mantaflow."""
    theirs = run_peer([*BLENDER, PEERS / "blender_fluid.py", "--"], task)
    steps = np.array(theirs["steps"]) * 120 * task["substeps"]
    if len(steps) != task["ticks"] * task["substeps"] or np.abs(steps - 1).max() > 0.02:
        sys.exit(f"fluids: Blender took other steps than halation: {theirs['steps']}")
    if not task.get("sparse") and theirs["cells"] != [round(side / task["cell"]) for side in task["tank"]]:
        sys.exit(f"fluids: Blender has another grid than halation: {theirs['cells']}")
    return theirs


def blender_row(name: str, ours: Result, theirs: Result, task: Task) -> Row:
    return {
        "Case": name,
        "halation": step_ms(ours, task),
        "Blender": step_ms(theirs, task),
        "Speed-up": f"{theirs['seconds'] / ours['seconds']:.1f}x",
        "Blender's cells": " x ".join(map(str, theirs["cells"])),
    }


def liquid(settings: Settings) -> None:
    """Both methods meet Blender's FLIP. Its APIC takes longer, and damps the flow."""
    methods, tank = ("flip", "apic"), walls(DAM["tank"]) + box(DAM["column"])
    entrants = [
        partial(step_bodies, tank + body("liquid", DAM, method=method, friction=0), DAM["ticks"])
        for method in methods
    ]
    *results, theirs = in_turns("dam break", [*entrants, partial(in_blender, DAM)], settings.rounds)
    rows = [
        blender_row(method.upper(), ours, theirs, DAM)
        | agreed("Volume, in particles", ours["amount"], theirs["amount"], 0.1, ",.0f")
        | agreed("Front, m", ours["high"][0], theirs["high"][0], 0.1)
        | agreed("Centre's X, m", ours["center"][0], theirs["center"][0], 0.05)
        for method, ours in zip(methods, results, strict=True)
    ]
    print_table("A dam break, against Blender's Mantaflow (ms a step; ours / its)", rows)


def smoke_row(sparse: bool, rounds: int) -> Row:
    lasting = partial(body, "smoke", PLUME, cooling=0, fade=0)
    text = (
        f'{walls(PLUME["tank"])}[[object]]\nshape = "sphere"\nradius = {PLUME["radius"]}\n'
        f"position = {PLUME['source']}\n{lasting(temperature=PLUME['temperature'])}"
    )
    if not sparse:  # A second smoke, which Blender is spared, keeps every cell awake.
        text += box(PLUME["tank"]) + lasting(temperature=0, emit=False)
    # The confinement that `vorticity = 1` stands for, in 1/s: see smoke_solver.cpp.
    speed = sqrt(9.81 * PLUME["temperature"] / 293 * PLUME["radius"] * sqrt(4 * pi / 6))
    task = PLUME | {"sparse": sparse, "stirring": speed / PLUME["cell"] / 8}
    name = "Sparse, and its adaptive domain" if sparse else "The whole box"
    entrants = [partial(step_bodies, text, PLUME["ticks"]), partial(in_blender, task)]
    ours, theirs = in_turns(name, entrants, rounds)
    return (
        blender_row(name, ours, theirs, task)
        | agreed("Smoke, in cells", ours["amount"], theirs["amount"], 0.1, ",.0f")
        | agreed("Top, m", ours["high"][1], theirs["high"][1], 0.2)
        | agreed("Centre's height, m", ours["center"][1], theirs["center"][1], 0.1)
    )


def smoke(settings: Settings) -> None:
    rows = [smoke_row(sparse, settings.rounds) for sparse in (True, False)]
    print_table("A plume, against Blender's Mantaflow (ms a step; ours / its)", rows)


def pressure_row(side: int, rounds: int) -> Row:
    runs = [output_of([ROOT / "build/bench/bench_pressure", str(side)]).split() for _ in range(rounds)]
    cells, iterations, seconds, left = np.median(np.array(runs, float), axis=0)
    if not left < 1e-3:
        sys.exit(f"fluids: at {side} cells a side, the pressure leaves {left} of the divergence")
    return {
        "Side": str(side),
        "Unknowns": f"{cells:,.0f}",
        "Iterations": f"{iterations:.0f}",
        "ms": f"{1e3 * seconds:.1f}",
        "ns an unknown": f"{1e9 * seconds / cells:.0f}",
        "Divergence left": f"{left:.1e}",
    }


def pressure(settings: Settings) -> None:
    rows = [pressure_row(side, settings.rounds) for side in SIDES]
    print_table("The pressure in a tank with a wavy surface and a sunken ball", rows)


def large_row(kind: str) -> Row:
    print(f"fluids: ten million particles of {kind}", file=sys.stderr)
    text = box(LARGE["column"]) + body(kind, LARGE) + '[[object]]\nshape = "plane"\nsize = 4\n'
    text += "material = { color = [0.05, 0.05, 0.05] }\n"
    count = step_bodies(text, 0)["amount"]
    scene, picture = WORK / "fluid.toml", WORK / f"pictures/ten-million-{kind}.png"
    scene.write_text(text)
    start = time.perf_counter()
    _, megabytes = output_and_peak(
        [HALATION, "render", scene, "--time", str(LARGE["ticks"] / 120), "-o", picture]
    )
    seconds = time.perf_counter() - start
    return {
        "Kind": kind,
        "Particles": f"{count:,.0f}",
        "Picture": "{} x {}".format(*Image.open(picture).size),
        "s": f"{seconds:.1f}",
        "Peak GB": f"{megabytes * 2**20 / 1e9:.2f}",
    }


def large(_settings: Settings) -> None:
    rows = [large_row(kind) for kind in ("liquid", "sand")]
    print_table(f"{LARGE['ticks']} ticks and a picture with default settings, whole process", rows)
