"""How near the headline workloads come to the rate at which one core can do vector arithmetic."""

import json
import re
import sys
from statistics import median

from contenders import HALATION, ROOT, WORK, Command, output_of
from sections import Row, Settings, print_table

# The pictures are small because Valgrind takes long over each fused multiply-add.
FRAME = "--size 960x540 --aa none --env none --shadows off --exposure 0 --tonemap none --background #000000"
PATHS = "--renderer path --size 64 --spp 16 --env none --exposure 0 --filter box --denoise off --adaptive off"
WORKLOADS = {"dense": FRAME, "city": FRAME, "fill": FRAME, "small": FRAME, "box": PATHS}
AVX2 = {"HALATION_INSTRUCTIONS": "avx2"}  # Valgrind has nothing wider.


def instructions(command: Command) -> int:
    counts = WORK / "instructions.txt"
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts}"]
    output_of([*counter, *command], AVX2)
    return int(re.findall(r"summary: (\d+)", counts.read_text())[0])


def row(name: str, settings: Settings) -> Row:
    print(f"limits: {name}", file=sys.stderr)
    options = f"{WORKLOADS[name]} --threads 1 --json -o limits.png --repeat"
    command: Command = [HALATION, "render", settings.workload(name), *options.split()]
    count = instructions([*command, "2"]) - instructions([*command, "1"])
    times, peaks = [], []
    for _ in range(settings.rounds):
        times.append(json.loads(output_of([*command, "9"], AVX2))["ms"]["render"])
        peaks.append(float(output_of([ROOT / "build/bench/bench_peak"])))
    rate = count / median(times) / 1e6
    return {
        "Workload": name,
        "Instructions, in millions": f"{count / 1e6:.0f}",
        "ms": f"{median(times):.1f}",
        "In a nanosecond": f"{rate:.1f}",
        "The core's peak": f"{median(peaks):.1f}",
        "Share of that": f"{rate / median(peaks):.0%}",
    }


def limits(settings: Settings) -> None:
    print_table("A picture on one core, with AVX2", [row(name, settings) for name in WORKLOADS])
