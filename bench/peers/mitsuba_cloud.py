"""Path-trace bench/cloud.py's scene with Mitsuba's `volpath`, and write a linear EXR.

python mitsuba_cloud.py VARIANT GRID SIZE SPP BOUNCES SEED ENV OUT

Scattering is not limited, as in halation, so BOUNCES is not used. ENV is the sky's radiance.
"""

import sys
import time
from pathlib import Path
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np

sys.path.append(str(Path(__file__).parents[1]))
import cloud_scene as cloud


def load(grid: str, size: int, spp: int, sky: list[float]) -> Any:
    place, half = mi.ScalarTransform4f(), np.array(cloud.BOX) / 2
    cells = {"type": "gridvolume", "filename": grid, "to_world": place.translate(-half).scale(cloud.BOX)}
    medium = {
        "type": "heterogeneous",
        "sigma_t": cells,
        "scale": cloud.DENSITY,
        "albedo": {"type": "rgb", "value": cloud.COLOR},
        "phase": {"type": "hg", "g": cloud.ANISOTROPY},
    }
    parts = {
        "integrator": {"type": "volpath", "max_depth": -1},
        "sensor": {
            "type": "perspective",
            "fov": cloud.FOV,
            "to_world": place.look_at(cloud.EYE, [0, 0, 0], [0, 1, 0]),
            "sampler": {"type": "multijitter", "sample_count": spp},
            "film": {"type": "hdrfilm", "width": size, "height": size, "filter": {"type": "box"}},
        },
        "cloud": {
            "type": "cube",
            "to_world": place.scale(half),
            "bsdf": {"type": "null"},
            "interior": medium,
        },
        "sun": {"type": "directional", "direction": cloud.SUN, "irradiance": cloud.LUX},
        "sky": {"type": "constant", "radiance": {"type": "rgb", "value": sky}},
    }
    return mi.load_dict({"type": "scene"} | parts)


def main() -> None:
    variant, grid, size, spp, _, seed, sky, output = sys.argv[1:]
    mi.set_variant(variant)
    scene = load(grid, int(size), int(spp), [float(part) for part in sky.split(",")])
    dr.set_flag(dr.JitFlag.KernelHistory, True)
    start, cpu_start = time.perf_counter(), time.process_time()
    picture = mi.Bitmap(mi.render(scene, seed=int(seed)))
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    if variant.startswith("llvm"):  # Only the kernels' running counts, not their tracing and compiling.
        seconds = sum(kernel["execution_time"] for kernel in dr.kernel_history()) / 1000
    print(f"render_s={seconds:.3f} cpu_s={cpu_seconds:.3f}")
    picture.write(output)


if __name__ == "__main__":
    main()
