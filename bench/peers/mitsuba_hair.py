"""Path-trace the ball of bench/hair.py with Mitsuba, and write a linear EXR.

python mitsuba_hair.py SHAPE FILE SIZE SPP BOUNCES SEED R,G,B OUT

The curves are in SHAPE.txt, beside FILE.
"""

import sys
import time
from pathlib import Path
from typing import Any

import drjit as dr
import mitsuba as mi


def load(curves: Path, size: int, spp: int, bounces: int, sky: list[float]) -> Any:
    # Mitsuba's tilt moves the highlight towards a curve's end, and halation's towards its start.
    fibre = {"eumelanin": 0.5, "pheomelanin": 0.2, "scale_tilt": -2.0, "int_ior": 1.55, "ext_ior": 1.0}
    matte = {"type": "diffuse", "reflectance": {"type": "rgb", "value": 0.3}}
    return mi.load_dict(
        {
            "type": "scene",
            "integrator": {"type": "path", "max_depth": bounces + 2},
            "sensor": {
                "type": "perspective",
                "fov": 24,
                "to_world": mi.ScalarTransform4f().look_at([0, 0, 6], [0, 0, 0], [0, 1, 0]),
                "sampler": {"type": "multijitter", "sample_count": spp},
                "film": {"type": "hdrfilm", "width": size, "height": size, "filter": {"type": "box"}},
            },
            "sky": {"type": "constant", "radiance": {"type": "rgb", "value": sky}},
            "sun": {"type": "directional", "direction": [-1, -1, -0.5], "irradiance": 2.0},
            "hair": {"type": curves.stem, "filename": str(curves), "bsdf": {"type": "hair", **fibre}},
            "core": {"type": "sphere", "radius": 0.49, "bsdf": matte},
        }
    )


def main() -> None:
    shape, model, size, spp, bounces, seed, sky, output = sys.argv[1:]
    mi.set_variant("llvm_ad_rgb")
    scene = load(
        Path(model).with_name(f"{shape}.txt"),
        int(size),
        int(spp),
        int(bounces),
        [*map(float, sky.split(","))],
    )
    dr.sync_thread()
    dr.set_flag(dr.JitFlag.KernelHistory, True)
    cpu_start = time.process_time()
    picture = mi.Bitmap(mi.render(scene, seed=int(seed)))
    cpu_seconds = time.process_time() - cpu_start
    # Only the kernels' running counts, not their tracing and compiling.
    seconds = sum(kernel["execution_time"] for kernel in dr.kernel_history()) / 1000
    print(f"render_s={seconds:.3f} cpu_s={cpu_seconds:.3f}")
    picture.write(output)


if __name__ == "__main__":
    main()
