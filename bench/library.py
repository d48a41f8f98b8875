"""Colour and depth of a moving scene as arrays: Python against pyrender, and against the same call in C++."""

import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

import numpy as np

import moving_scenes
from contenders import (
    ROOT,
    WORK,
    Command,
    Contender,
    Environment,
    RunError,
    Sample,
    llvmpipe_variants,
    output_of,
    shader_cache,
)
from sections import Row, Settings, print_table
from shapes import Array

BUILD = ROOT / "build"
FOLDER = WORK / "library"
SIZES = [(256, 256), (640, 480)]
LIKE_PYRENDER = ["env=none", "exposure=0", "tonemap=none", "shadows=off"]
PYTHON: Command = [sys.executable, ROOT / "bench/moving_frames.py"]

Case = tuple[str, tuple[int, int]]  # A scene's name, and the picture's size.


def timer(
    name: str, program: Command, case: Case, options: Sequence[str], variables: Environment
) -> Contender:
    def measure(output: Path) -> Sample:
        command = [*program, FOLDER / case[0], *map(str, case[1]), output, *options]
        return Sample(float(output_of(command, variables)))

    return Contender(name, measure, FOLDER / f"{name}.npz")


def halation(name: str, case: Case, options: Sequence[str]) -> Contender:
    return timer(name, [*PYTHON, "halation"], case, options, {"PYTHONPATH": str(BUILD / "python")})


def pyrender(name: str, case: Case, platform: str, variables: Environment) -> Contender:
    settings = {"PYOPENGL_PLATFORM": platform, "PYOPENGL_ERROR_CHECKING": "0"}
    return timer(name, [*PYTHON, "pyrender"], case, [], variables | settings)


def race(case: Case, entrants: Sequence[Contender], rounds: int) -> None:
    print(f"library {case[0]}, {case[1][0]} x {case[1][1]}", file=sys.stderr)
    for entrant in list(entrants) * rounds:
        try:
            entrant.samples.append(entrant.measure(entrant.picture))
        except RunError as error:
            if not entrant.name.startswith("conda-forge"):  # Its widest vectors crash on some processors.
                sys.exit(f"{entrant.name} {error}")
            entrant.failure = str(error)


def check_depths(ours: Array, theirs: Array, peer: str, pixels_apart: float) -> None:
    """Where the two sample a pixel `pixels_apart`, they differ by that much of the slope, and at outlines."""
    both, either = (ours > 0) & (theirs > 0), (ours > 0) | (theirs > 0)
    slack = 1e-3 + 3 * pixels_apart * np.hypot(*np.gradient(ours))
    agreeing = (both & (np.abs(ours - theirs) <= slack)).sum() / either.sum()
    if not agreeing >= 0.995 - 0.1 * pixels_apart:
        sys.exit(f"The depth maps of halation and {peer} agree on only {agreeing:.1%} of the scene's pixels.")


def columns(ours: Contender, peers: Sequence[Contender], pixels_apart: float) -> Row:
    frame = np.load(ours.picture)
    peers = [peer for peer in peers if not peer.failure]
    for peer in peers:
        check_depths(frame["depth"], np.load(peer.picture)["depth"], peer.name, pixels_apart)
    best = min(peers, key=lambda peer: peer.ms)
    opaque = frame["color"][..., 3] == 255
    difference = np.abs(frame["color"][opaque, :3].astype(int) - np.load(best.picture)["color"][opaque, :3])
    return {
        **{contender.name: f"{contender.ms:.2f}" for contender in (ours, *peers)},
        "Speed-up over the fastest": f"{best.ms / ours.ms:.1f}x",
        "Mean difference, in 255ths": f"{difference.mean():.1f}",
    }


def against_pyrender(triangles: dict[str, int], rounds: int) -> None:
    """pyrender multisamples only through EGL, and then its depth is from 0.4 pixel off centre."""
    smooth_rows, plain_rows = [], []
    for case in ((name, size) for name in triangles for size in SIZES):
        smooth, usual = halation("halation", case, LIKE_PYRENDER), halation("halation's defaults", case, [])
        egl = [pyrender(name, case, "egl", variables) for name, variables in llvmpipe_variants().items()]
        plain = halation("halation, no antialiasing", case, [*LIKE_PYRENDER, "aa=none"])
        osmesa = pyrender("Debian's OSMesa", case, "osmesa", shader_cache("osmesa"))
        race(case, [smooth, *egl, usual, plain, osmesa], rounds)
        name, (width, height) = case
        start = {"What moves": name, "Triangles": f"{triangles[name]:,}", "Size": f"{width} x {height}"}
        smooth_rows.append(start | columns(smooth, egl, 0.4) | {usual.name: f"{usual.ms:.2f}"})
        plain_rows.append(start | columns(plain, [osmesa], 0))
    peer = f"pyrender {metadata.version('pyrender')}"
    print_table(f"Colour and depth with 4x MSAA, against {peer} through EGL (ms a frame)", smooth_rows)
    print_table(f"The same without antialiasing, against {peer} through OSMesa", plain_rows)


def against_cpp(name: str, rounds: int) -> Row:
    case = (name, SIZES[0])
    python = halation("Python", case, LIKE_PYRENDER)
    cpp = timer("C++", [BUILD / "bench/bench_moving"], case, LIKE_PYRENDER, {})
    cpp.picture = FOLDER / "depth"
    race(case, [python, cpp], 3 * rounds)
    check_depths(np.load(python.picture)["depth"], np.fromfile(cpp.picture, "f4").reshape(SIZES[0]), "C++", 0)
    return {
        "What moves": name,
        "Python": f"{python.ms:.3f}",
        "C++": f"{cpp.ms:.3f}",
        "Python takes longer by": f"{python.ms / cpp.ms - 1:.0%}",
    }


def library(settings: Settings) -> None:
    triangles = {
        name: moving_scenes.write_scene(name, settings.seed, FOLDER / name) for name in moving_scenes.NAMES
    }
    against_pyrender(triangles, settings.rounds)
    rows = [against_cpp(name, settings.rounds) for name in triangles]
    print_table("The same call at 256 x 256 from Python and from C++ (ms a frame)", rows)
