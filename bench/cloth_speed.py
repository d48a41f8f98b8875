"""Whether cloth drapes and folds cleanly, its speed against Blender's, and how its cost grows."""

import json
import sys
from statistics import median

from contenders import ROOT, WORK, output_of
from sections import Row, Settings, print_table

Result = dict[str, float]

MOST_STRETCH = 0.02
FLOOR = '[[object]]\nshape = "plane"\nsize = 100\n'
DRAPE = {"side": 128, "size": 2, "height": 0.42, "radius": 0.4, "thickness": 0.004, "seconds": 0.8}
# Steps in each frame: its default, and five times that. It stretches more than ours even then.
BLENDER_QUALITIES = (5, 25)


def ball(radius: float, height: float) -> str:
    return f'[[object]]\nshape = "sphere"\nradius = {radius}\nposition = [0, {height}, 0]\n'


def sheet(size: object, height: float, keys: str, tilt: float = 0) -> str:
    return (
        f'[[object]]\nshape = "plane"\nsize = {size}\nposition = [0, {height}, 0]\n'
        f'rotation = [{tilt}, 0, 0]\nbody = {{ kind = "cloth", {keys} }}\n'
    )


def simulate(name: str, text: str, seconds: float, check_every: int = 4) -> Result:
    print(f"cloth: {name}", file=sys.stderr)
    scene = WORK / "cloth.toml"
    scene.write_text(text)
    result: Result = json.loads(
        output_of([ROOT / "build/bench/bench_cloth", scene, str(seconds), str(check_every)])
    )
    # Only automatic substeps promise to limit it.
    stretches = result["stretch"] > MOST_STRETCH and "substeps" not in text
    if stretches or result["crossings"] > 0 or result["clearance"] < 0:
        sys.exit(f"{name}: the cloth stretches or penetrates: {result}")
    return result


def drapes() -> None:
    rows = []
    for side in (64, 128):
        scenes = {
            "Dropped flat on a ball": sheet(1.6, 0.9, f"resolution = {side}") + ball(0.35, 0.35),
            "Dropped on its edge, over a ball": sheet([1, 1.6], 1.3, f"resolution = {side}", 80)
            + ball(0.2, 0.2),
        }
        for name, text in scenes.items():
            result = simulate(name, text + FLOOR, 2)
            rows.append(
                {
                    "Scene": name,
                    "Points": f"{result['points']:,}",
                    "Worst stretch": f"{result['stretch']:.2%}",
                    "Crossings": f"{result['crossings']}",
                    "Least clearance, mm": f"{1000 * result['clearance']:.1f}",
                    "s": f"{result['stepping']:.1f}",
                }
            )
    print_table("2 s of cloth with default settings", rows)


def in_blender(quality: int) -> Result:
    print(f"cloth: Blender at quality {quality}", file=sys.stderr)
    task = WORK / "cloth.json"
    task.write_text(json.dumps(DRAPE | {"quality": quality, "stiffness": 5000, "friction": 50}))
    output = output_of([WORK / "bpy/bin/python", ROOT / "bench/peers/blender_cloth.py", task])
    result: Result = json.loads(next(line for line in output.splitlines() if line.startswith("{")))
    return result


def against_blender(rounds: int) -> None:
    if not (WORK / "bpy/bin/python").exists():
        print("Skipped, because micromamba is not installed: Blender's cloth.\n")
        return
    keys = f"resolution = {DRAPE['side']}, thickness = {DRAPE['thickness']}, air = 0"
    text = sheet(DRAPE["size"], DRAPE["height"], keys) + ball(DRAPE["radius"], 0)
    runs = [
        [simulate("drape", text, DRAPE["seconds"]), *map(in_blender, BLENDER_QUALITIES)]
        for _ in range(rounds)
    ]
    names = ["halation", *(f"Blender, quality {quality}" for quality in BLENDER_QUALITIES)]
    times = [median(run[i]["stepping"] for run in runs) for i in range(len(names))]
    rows = [
        {
            "Solver": name,
            "Worst stretch": f"{result['stretch']:.2%}",
            "s": f"{time:.2f}",
            "Over ours": f"{time / times[0]:.1f}x",
        }
        for name, result, time in zip(names, runs[0], times, strict=True)
    ]
    print_table(f"{DRAPE['seconds']} s of a 128 x 128 cloth with self-collision, on a ball", rows)


def growth_row(side: int, rounds: int) -> Row:
    """Points are 1 cm apart, over a ball in each square metre. A wider cloth pulls harder, and stretches."""
    ticks, metres = 24, side // 100
    balls = ball(0.3, 0) + f'array = {{ kind = "grid", count = [{metres}, 1, {metres}], spacing = 1 }}\n'
    text = (
        sheet(metres, 0.305, f"resolution = {side}, substeps = 96, bending = 0.03, thickness = 0.003") + balls
    )
    results = [simulate(f"{side} x {side}", text, ticks / 120, ticks) for _ in range(rounds)]
    tick = median(result["stepping"] for result in results) / ticks
    return {
        "Points": f"{results[0]['points']:,}",
        "ms a tick": f"{1000 * tick:.1f}",
        "ns a point and tick": f"{1e9 * tick / results[0]['points']:.0f}",
        "Worst stretch": f"{results[0]['stretch']:.2%}",
    }


def growth(rounds: int) -> None:
    rows = [growth_row(side, rounds) for side in (100, 300, 1000)]
    print_table("The cost of a tick of 96 substeps, with self-collision", rows)


def cloth(settings: Settings) -> None:
    drapes()
    against_blender(settings.rounds)
    growth(settings.rounds)
