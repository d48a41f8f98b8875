"""Finite elements: what an elastic body costs, and topology optimisation against NumPy and SciPy."""

import sys
from statistics import median

from contenders import ROOT, WORK, Command, Environment, RunError, output_of
from sections import Row, Settings, print_table

# Cells along X, Y and Z; the filter's radius; and the most iterations.
DESIGNS = {
    "MBB beam, 60 x 20": "60 20 0 2.4 200",
    "MBB beam, 300 x 100": "300 100 0 6 10",
    "Cantilever, 32 x 16 x 16": "32 16 16 1.5 5",
}
# BLAS's threads may cost more than they save.
PEERS = {
    "SuperLU": ("superlu", {"OPENBLAS_NUM_THREADS": "1"}),
    "banded Cholesky": ("banded", {"OPENBLAS_NUM_THREADS": "1"}),
    "the same, threaded": ("banded", {}),
}
SIDE, SECONDS = 0.3, 0.5


def medians(command: Command, rounds: int, environment: Environment | None = None) -> list[float]:
    runs = [[float(word) for word in output_of(command, environment).split()] for _ in range(rounds)]
    return [median(column) for column in zip(*runs, strict=True)]


def elastic_row(cells: int, young: float, rounds: int) -> Row:
    scene = WORK / "elastic.toml"
    scene.write_text(f"""
[[object]]
shape = "box"
size = {SIDE}
position = [0, {SIDE / 2 + 0.02}, 0]
body = {{ kind = "elastic", young = {young}, damping = 0.01, cell = {SIDE / cells} }}

[[object]]
shape = "plane"
size = 10
""")
    nodes, _, seconds, height = medians([ROOT / "build/bench/bench_elastic", scene, str(SECONDS)], rounds)
    if abs(height / (SIDE / 2) - 1) > 0.03:
        raise RunError(f"a cube of {SIDE} m ends with its centre at {height} m")
    return {
        "Cells": f"{cells**3:,}",
        "Young's modulus, Pa": f"{young:g}",
        "s for each second": f"{seconds / SECONDS:.2f}",
        "µs a node and tick": f"{1e6 * seconds / SECONDS / 120 / nodes:.2f}",
    }


def design_row(name: str, rounds: int) -> Row:
    arguments = DESIGNS[name].split()
    seconds, iterations, compliance = medians([ROOT / "build/bench/bench_topology", *arguments], rounds)
    peers = {}
    for peer, (solver, environment) in PEERS.items():
        command: Command = [sys.executable, ROOT / "bench/peers/simp_scipy.py", *arguments, solver]
        peers[peer], its_iterations, its_compliance = medians(command, rounds, environment)
        if its_iterations != iterations or abs(compliance / its_compliance - 1) > 1e-3:
            raise RunError(f"{name} ends at a compliance of {compliance}, and with SciPy at {its_compliance}")
    return {
        "Design": name,
        "Iterations": f"{iterations:.0f}",
        "Compliance": f"{compliance:.2f}",
        "SciPy's": f"{its_compliance:.2f}",
        "halation, s": f"{seconds:.3f}",
        **{f"{peer}, s": f"{taken:.2f}" for peer, taken in peers.items()},
        "Speed-up over the fastest": f"{min(peers.values()) / seconds:.1f}x",
    }


def structures(settings: Settings) -> None:
    rows = [elastic_row(cells, young, settings.rounds) for young in (1e5, 1e9) for cells in (12, 24)]
    print_table(f"An elastic cube of {SIDE} m lands on a floor", rows)
    print_table("Topology optimisation", [design_row(name, settings.rounds) for name in DESIGNS])
