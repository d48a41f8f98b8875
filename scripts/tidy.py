#!/usr/bin/env python3
"""Run clang-tidy on the named files, with the flags of the `quick` preset.

Most of its time goes on headers, so the files that share a folder and flags are first checked as one text.
They are pasted together, since some checks pass over what is included. Only a file that gets a finding
there is checked again by itself, and that verdict counts.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build-quick"
# Without carets, Clang does not count aloud the warnings that it hides in other libraries' headers.
TIDY = ["clang-tidy-22", "--quiet", "--extra-arg=-fno-caret-diagnostics"]
# GCC's own flags, and -Werror, with which one warning would hide others. .clang-tidy makes them errors.
DROPPED_FLAG = re.compile(r"-fno-gnu-unique|-Wno-maybe-uninitialized|--param=.*|-Werror")
FLAGS_WITHOUT_TARGET = ("-std=c++20", "-Wall", "-Wextra", "-Wshadow")
STANDS_ALONE = re.compile(r"^(#define |int main\()", re.MULTILINE)
# Any #undef makes readability-duplicate-include start afresh.
BETWEEN_FILES = "#undef HALATION_NEXT_FILE\n"
FINDING = re.compile(r"^(.+?):(\d+):\d+: (?:error|warning): .*", re.MULTILINE)

Flags = tuple[str, ...]


def flags_by_file() -> dict[Path, Flags]:
    found = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text(encoding="utf-8")):
        words = shlex.split(entry["command"])
        flags = (word for word in words[1 : words.index("-o")] if not DROPPED_FLAG.fullmatch(word))
        found[Path(entry["file"]).resolve()] = tuple(flags)
    return found


def batches_of(files: list[Path]) -> list[tuple[list[Path], Flags]]:
    """The largest come first, so that no core is left with one at the end."""
    flags = flags_by_file()
    batches = defaultdict(list)
    for file in files:
        alone = STANDS_ALONE.search(file.read_text(encoding="utf-8"))
        batches[file if alone else file.parent, flags.get(file, FLAGS_WITHOUT_TARGET)].append(file)
    return sorted(((batch, key[1]) for key, batch in batches.items()), key=lambda pair: -len(pair[0]))


def tidy(file: Path, flags: Flags) -> subprocess.CompletedProcess[str]:
    command = [*TIDY, str(file), "--", *flags]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)


def suspects_in(batch: list[Path], flags: Flags) -> list[Path]:
    if len(batch) == 1:
        return batch
    texts = {file: f"{BETWEEN_FILES}{file.read_text(encoding='utf-8')}\n" for file in batch}
    file_of_line = [file for file, text in texts.items() for _ in range(text.count("\n"))]
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:  # Below .clang-tidy.
        pasted = Path(folder, "batch.cpp")
        pasted.write_text("".join(texts.values()), encoding="utf-8")
        result = tidy(pasted, (*flags, "-iquote", str(batch[0].parent)))
    if result.returncode == 0:
        return []
    findings = list(FINDING.finditer(result.stdout))
    # A finding in a header may be due to any file, and a compiler's error may hide findings.
    unclear = [found[0] for found in findings if found[1] != str(pasted) or "diagnostic-error" in found[0]]
    if findings and not unclear:
        return sorted({file_of_line[int(found[2]) - 1] for found in findings})
    print(f"Checking {batch[0].parent} file by file, as its batch gave:", *unclear[:1], flush=True)
    return batch


def passes(file: Path, flags: Flags) -> bool:
    result = tidy(file, flags)
    print(result.stdout, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit("usage: scripts/tidy.py FILE...")
    batches = batches_of([Path(name).resolve() for name in sys.argv[1:]])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        searches = [(pool.submit(suspects_in, batch, flags), flags) for batch, flags in batches]
        verdicts = [
            pool.submit(passes, file, flags) for search, flags in searches for file in search.result()
        ]
    return 0 if all(verdict.result() for verdict in verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
