"""Two workers of one thread against one, on a local Dask cluster and as shards."""

import os
import subprocess
import sys
import time
from statistics import median

from contenders import ROOT, WORK, RunError, output_of
from sections import Row, Settings, print_table

MODEL = ROOT / "examples/first-light.glb"
FRAMES = 48
FLAGS = ["--turntable", "--duration", "2", "--fps", str(FRAMES // 2), "--renderer", "path", "--size", "384"]

# Starting the cluster is left out, and sending it the scene is not.
ON_DASK = """
import sys, time
from halation.distributed import Cluster
with Cluster(workers=int(sys.argv[1])) as cluster:
    cluster.client.run(exec, "import halation._tasks")
    start = time.perf_counter()
    cluster.render_video(sys.argv[2], sys.argv[3], turntable=True, duration=2, fps=int(sys.argv[4]) // 2,
                         renderer="path", size=384, spp=16, threads=1)
    print(time.perf_counter() - start)
"""


def on_dask(workers: int, output: str) -> float:
    path = f"PYTHONPATH={ROOT / 'build/python'}"
    return float(
        output_of(["env", path, sys.executable, "-c", ON_DASK, str(workers), MODEL, output, str(FRAMES)])
    )


def in_shards(workers: int, output: str) -> float:
    command = [
        os.fspath(ROOT / "build/halation"),
        os.fspath(MODEL),
        *FLAGS,
        "--spp",
        "16",
        "--threads",
        "1",
        "--quiet",
        "-o",
        output,
    ]
    start = time.perf_counter()
    shards = [subprocess.Popen([*command, "--shard", f"{i + 1}/{workers}"]) for i in range(workers)]
    if any([shard.wait() for shard in shards]):  # noqa: C419
        raise RunError("a shard failed")
    return time.perf_counter() - start


def cluster(settings: Settings) -> None:
    rows: list[Row] = []
    pictures = set()
    for name, run in (("Dask", on_dask), ("Shards", in_shards)):
        seconds: dict[int, list[float]] = {1: [], 2: []}
        for workers in [1, 2] * settings.rounds:
            folder = WORK / f"cluster-{name}-{workers}"
            seconds[workers].append(run(workers, f"{folder}/{{frame}}.png"))
            pictures.add(tuple(file.read_bytes() for file in sorted(folder.iterdir())))
        one, two = median(seconds[1]), median(seconds[2])
        rows.append(
            {
                "Through": name,
                "One worker": f"{one:.1f} s",
                "Two": f"{two:.1f} s",
                "Ratio": f"{one / two:.2f}x",
            }
        )
    if len(pictures) != 1:
        raise RunError("the frames differ from one run to another")
    print_table(f"{FRAMES} path-traced frames, with one thread in each worker", rows)
