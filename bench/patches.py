"""How the radiosity method's time and memory grow with the number of patches."""

import sys
from pathlib import Path

from contenders import HALATION, ROOT, WORK, Command, Contender, whole_process
from sections import Settings, print_table

COUNTS = (100_000, 1_000_000)


def solver(count: int) -> Contender:
    def command_for(picture: Path) -> Command:
        return [HALATION, "render", ROOT / "examples/cornell.toml", "--patches", str(count), "-o", picture]

    return whole_process(f"{count:,}", command_for, {})


def patches(settings: Settings) -> None:
    solvers = [solver(count) for count in COUNTS]
    for number in range(settings.rounds):
        print(f"patches: round {number + 1} of {settings.rounds}", file=sys.stderr)
        for one, count in zip(solvers, COUNTS, strict=True):
            one.samples.append(one.measure(WORK / "pictures" / f"patches-{count}.png"))
    rows = [
        {
            "Patches": one.name,
            "s": f"{one.ms / 1000:.1f}",
            "Times the first": f"{one.ms / solvers[0].ms:.1f}",
            "Peak MB": f"{one.megabytes:.0f}",
        }
        for one in solvers
    ]
    print_table("Radiosity in the Cornell box, whole process", rows)
