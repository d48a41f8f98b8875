"""The cost of a step of particles, from ten thousand to a million.

A layer of beads lands on a floor between walls. Only its width changes, so a bead has the same work to do.
"""

import json
from math import sqrt
from statistics import median
from typing import Any

from contenders import ROOT, WORK, RunError, output_of
from sections import Row, Settings, print_table

COUNTS = [10_000, 100_000, 1_000_000]
RADIUS, HEIGHT, STEPS = 0.01, 0.3, 24
BEADS_IN_SQUARE_METRE = 24_000


def scene(count: int, collide: bool) -> str:
    side = sqrt(count / BEADS_IN_SQUARE_METRE)
    return f"""
simulation.walls = [[{-side / 2}, -0.1, {-side / 2}], [{side / 2}, 1, {side / 2}]]

[[object]]
shape = "box"
size = [{side}, {HEIGHT}, {side}]
position = [0, {HEIGHT / 2}, 0]

[object.body]
kind = "particles"
count = {count}
radius = {RADIUS}
collide = {str(collide).lower()}
velocity = [0, -1, 0]
spread = 0.5

[[object]]
shape = "plane"
size = {2 * side}
"""


def step_bodies(text: str, ticks: int) -> dict[str, Any]:
    file = WORK / "steps.toml"
    file.write_text(text)
    result: dict[str, Any] = json.loads(output_of([ROOT / "build/bench/bench_steps", file, str(ticks)]))
    return result


def seconds_for_step(count: int, collide: bool) -> float:
    result = step_bodies(scene(count, collide), STEPS)
    beads, lowest, highest = result["amount"], result["low"][1], result["high"][1]
    if beads != count or abs(lowest - RADIUS) > 1e-4 or (collide and highest < HEIGHT / 2):
        raise RunError(f"{beads:.0f} of {count} beads ended from {lowest} to {highest} m above the floor")
    return float(result["seconds"]) / STEPS


def particles(settings: Settings) -> None:
    rows: list[Row] = []
    for collide in (False, True):
        steps = {n: median(seconds_for_step(n, collide) for _ in range(settings.rounds)) for n in COUNTS}
        rows += [
            {
                "Collide": "yes" if collide else "no",
                "Particles": f"{count:,}",
                "ms a step": f"{1e3 * seconds:.2f}",
                "ns a particle": f"{1e9 * seconds / count:.0f}",
                "Against 10,000": f"{seconds / count / (steps[COUNTS[0]] / COUNTS[0]):.2f}x",
            }
            for count, seconds in steps.items()
        ]
    print_table("A step of 1/120 s, as particles land on a floor", rows)
