"""What the benchmark's sections share: their settings, the corpus, and tables."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

Row = dict[str, str]


@dataclass
class Settings:
    workload: Callable[[str], Path]  # Writes the workload of this name.
    seed: int
    rounds: int
    size: int
    triangles: int


def corpus_folder(skipped: str) -> Path | None:
    if corpus := os.environ.get("HALATION_CORPUS"):
        return Path(corpus).resolve()
    print(f"Skipped, because HALATION_CORPUS is not set: {skipped}.\n")
    return None


def print_table(title: str, rows: Sequence[Row]) -> None:
    lines: list[Iterable[str]] = [rows[0].keys(), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    print(f"## {title}\n", *(f"| {' | '.join(cells)} |" for cells in lines), "", sep="\n", flush=True)
