"""Whether a tower stands and a heap of real models comes to rest, and how long each takes."""

import json
import sys
from pathlib import Path

from contenders import ROOT, WORK, output_of
from sections import Row, Settings, corpus_folder, print_table

FLOOR = '[[object]]\nshape = "plane"\nsize = 40\n'
MODELS = (
    "gltf/Fox.glb",
    "gltf/GlamVelvetSofa.glb",
    "gltf/RiggedFigure.glb",
    "gltf/SunglassesKhronos.glb",
    "meshes/featuretype_binary.stl",
    "meshes/lucy_100k_binary.ply",
    "meshes/Spider_binary.stl",
    "meshes/spot/spot_quadrangulated.obj",
    "meshes/stanford-bunny.obj",
    "meshes/teapot.bpt",
)
MODEL_SIZE = 0.3


def tower(side: float, shift: float) -> str:
    """Every other box is shifted by this share of its side, and turned."""
    boxes = (
        f'[[object]]\nshape = "box"\nsize = {side}\nbody = {{ kind = "rigid", sleep = false }}\n'
        f"position = [{i % 2 * shift * side}, {(i + 0.5) * side}, 0]\nrotation = [0, {100 * i * shift}, 0]\n"
        for i in range(10)
    )
    return FLOOR + "".join(boxes)


def drop(corpus: Path, area: float, seed: int) -> str:
    models = (
        f'[[object]]\nfile = "{corpus / model}"\nfit = {MODEL_SIZE}\nposition = [0, 0.5, 0]\nbody = "rigid"\n'
        f'array = {{ kind = "scatter", count = 20, size = {area}, seed = {seed} }}\n'
        for model in MODELS
    )
    return FLOOR + "".join(models)


def simulate(name: str, text: str, seconds: float, assets: Path = WORK) -> dict[str, float]:
    print(f"rigid: {name}", file=sys.stderr)
    scene = WORK / f"{name}.toml"
    scene.write_text(text)
    result: dict[str, float] = json.loads(
        output_of([ROOT / "build/bench/bench_rigid", scene, str(seconds), assets])
    )
    return result


def tower_row(side: float, shift: float) -> Row:
    result = simulate("tower", tower(side, shift), 60)
    if result["drift"] > side / 100:
        sys.exit(f"a tower of {side} m boxes drifts by {result['drift']} m")
    return {
        "Boxes": f"{side} m, {'staggered' if shift else 'flush'}",
        "Farthest drift, mm": f"{1000 * result['drift']:.2g}",
        "s": f"{result['stepping']:.1f}",
    }


def drop_row(corpus: Path, area: float, seed: int) -> Row:
    seconds = 20
    result = simulate("drop", drop(corpus, area, seed), seconds, corpus)
    if result["last_moved"] > seconds - 1 or result["lowest"] < -MODEL_SIZE / 100:
        sys.exit(f"the models do not come to rest on the floor: {result}")
    if result["lowest_ever"] < -MODEL_SIZE / 20:
        sys.exit(f"a model sinks into the floor on the way: {result}")
    return {
        "Dropped over": f"{area} x {area} m",
        "All at rest after, s": f"{result['last_moved']:.1f}",
        "Deepest vertex at rest, mm": f"{-1000 * result['lowest']:.2f}",
        "Deepest ever, mm": f"{-1000 * result['lowest_ever']:.2f}",
        "Preparing, s": f"{result['preparing']:.1f}",
        f"Simulating {seconds} s, s": f"{result['stepping']:.1f}",
    }


def rigid(settings: Settings) -> None:
    rows = [tower_row(1, 0), tower_row(1, 0.1), tower_row(0.05, 0.1)]
    print_table("A tower of ten boxes for a minute, with no sleeping", rows)
    if corpus := corpus_folder("200 dropped models"):
        rows = [drop_row(corpus, area, settings.seed) for area in (5, 2)]
        print_table(f"200 models of {len(MODELS)} kinds and {MODEL_SIZE} m, dropped on a floor", rows)
