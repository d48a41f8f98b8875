"""one_job.py COMMAND MODEL [--NAME[=VALUE]...] [-o OUTPUT]: as one_job.cpp, through the Python package."""

import sys
import time
from typing import Any

import halation as hl


def draw(scene: hl.Scene, options: dict[str, Any], output: str) -> None:
    if "duration" in options:
        hl.render_video(scene, output, **options)
    elif "light_field" in options:
        hl.render_light_field(scene, **options).save(output)
    elif cameras := options.pop("cameras", None):
        count = int(cameras.removeprefix("sphere:"))
        hl.render_dataset(scene, hl.sphere_cameras(scene, count, **options), output)
    else:
        hl.render(scene, **options).save(output)


def main() -> None:
    command, model, *words = sys.argv[1:]
    pairs = (word[2:].partition("=") for word in words if word.startswith("--"))
    options: dict[str, Any] = {name.replace("-", "_"): value or True for name, _, value in pairs}
    start = time.perf_counter()
    scene = hl.load(model)
    match command:
        case "info":
            hl.info(scene)
        case "convert":
            scene.save(words[-1])
        case "bake":
            hl.bake(scene, **options).save(words[-1])
        case _:
            draw(scene, options, words[-1])
    print(1000 * (time.perf_counter() - start))


if __name__ == "__main__":
    main()
