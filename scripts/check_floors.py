#!/usr/bin/env python3
"""Check that each folder includes only folders on lower floors. docs/architecture.md explains the floors."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Folders of src/, from the ground up. Those that share a row do not know each other.
FLOORS = [
    ["core"],
    ["color"],
    ["image"],
    ["geometry"],
    ["scene", "structure"],
    ["animate"],
    ["formats"],
    ["stage"],
    ["raster", "trace", "shade"],
    ["radiosity", "simulate"],
    ["render"],
    ["cuda"],
    ["jobs"],
    ["umbrella"],
]
HEIGHT = {folder: height for height, row in enumerate(FLOORS) for folder in row}

# The folder that each header of include/halation/ speaks for.
PUBLIC_HEADERS = {
    "core": [
        "encounter.h",
        "error.h",
        "geometry.h",
        "heap.h",
        "integrators.h",
        "math.h",
        "memory.h",
        "spelling.h",
        "transform.h",
    ],
    "color": ["color.h", "tone.h"],
    "image": ["image.h", "image_bytes.h", "layer.h"],
    "geometry": [
        "atlas.h",
        "bezier.h",
        "dual.h",
        "fibre.h",
        "field.h",
        "mesh.h",
        "mesher.h",
        "refine.h",
    ],
    "structure": ["topology.h"],
    "scene": [
        "animation.h",
        "appearance.h",
        "body.h",
        "brdf.h",
        "camera.h",
        "compose.h",
        "conductor.h",
        "lens.h",
        "measured.h",
        "medium.h",
        "photometry.h",
        "scene.h",
        "texture.h",
    ],
    "formats": [
        "light_field.h",
        "load.h",
        "measured_file.h",
        "scene_file.h",
        "sensor.h",
        "spectrum_file.h",
        "transforms_file.h",
    ],
    "trace": ["accel.h"],
    "radiosity": ["radiosity.h"],
    "jobs": [
        "bake.h",
        "convert.h",
        "dataset.h",
        "diff.h",
        "frame_io.h",
        "info.h",
        "job.h",
        "kinematics.h",
        "live_scene.h",
        "options.h",
        "reflectometer.h",
        "refocus.h",
        "render.h",
        "simulation.h",
        "video.h",
        "view_factors.h",
    ],
    "umbrella": ["halation.h"],
}
OWNER = {header: folder for folder, headers in PUBLIC_HEADERS.items() for header in headers}

THREADING_FILE = "src/core/parallel.cpp"
BODY_KEYS = "src/simulate/*/keys.cpp"  # They lie beside their solvers, but are built with the reader.
READER_PROGRAM = "apps/assimp"  # A part of the library that runs in a process of its own.
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')
ANONYMOUS_NAMESPACE = re.compile(r"^namespace \{\n(.*?)^\}  // namespace$", re.MULTILINE | re.DOTALL)
TYPE = re.compile(r"^(?:struct|class|enum class) (?:alignas\(\w+\) )?(\w+)[^;<\n]*{", re.MULTILINE)
RAW_STRING = re.compile(r'R"(\w*)\(.*?\)\1"', re.DOTALL)
# clang-format starts only a namespace's own declarations in the first column.
DECLARATION = re.compile(
    r"^(?:(?:struct|class|enum class|enum|concept) |using (?=\w+ =)|(?!using |namespace )(?:\[\[.*?\]\] )?"
    r"[A-Za-z_](?:[\w:*& ]|<.*?>)*?[ *&](?=\w+(?:[({\[;]| =)))(\w+).*",
    re.MULTILINE,
)


def folder_of(header: str) -> str | None:
    """The folder behind a name as an #include spells it; None for another library's header."""
    first, _, rest = header.partition("/")
    if first == "halation":
        return OWNER.get(rest)
    return first if first in HEIGHT and "." in rest else None  # <cuda/std/array> is not ours.


def objection(file: Path, own: str | None, header: str) -> str | None:
    """Why `file`, which belongs to the folder `own` or else to a program, may not include `header`."""
    if header.startswith(("tbb/", "oneapi/")) and file.as_posix() != THREADING_FILE:
        return f"only {THREADING_FILE} may use TBB"
    if ".." in header.split("/"):
        return "an include starts from src/ or include/"
    other = folder_of(header)
    if other is None:
        return None
    is_library = file.parts[0] == "src" or file.is_relative_to(READER_PROGRAM)
    if not is_library and not header.startswith("halation/"):
        return "programs and public headers may include only public headers"
    if own is not None and other != own and HEIGHT[other] >= HEIGHT[own]:
        return f"{other} is not below {own}"
    return None


def problems_in(root: Path, file: Path) -> Iterator[str]:
    own = "formats" if file.match(BODY_KEYS) else folder_of("/".join(file.parts[1:]))
    if own is None and file.parts[0] != "apps":
        yield f"{file}: has no floor in scripts/check_floors.py"
        return
    for number, line in enumerate((root / file).read_text(encoding="utf-8").splitlines(), 1):
        if (include := INCLUDE.match(line)) and (reason := objection(file, own, include[1])):
            yield f"{file}:{number}: includes {include[1]}, but {reason}"


def twice_defined(root: Path, headers: list[Path]) -> Iterator[str]:
    """Two types of one name break C++'s one-definition rule, which no compiler or linker need report."""
    first_seen: dict[tuple[str, str], Path] = {}
    for header in headers:
        text = (root / header).read_text(encoding="utf-8")
        for found in TYPE.finditer(text):
            name, before = found[1], text[: found.start()]
            opened = re.findall(r"^namespace (\S+)", before, re.MULTILINE)
            namespace = "::".join(n for n in opened if f"}}  // namespace {n}\n" not in before)
            first = first_seen.setdefault((namespace, name), header)
            if first != header and not header.name.startswith("lanes_"):  # A build takes one of those.
                yield f"{header}: defines {name}, as {first} does"


def clashes_in_batches(root: Path, files: list[Path]) -> Iterator[str]:
    """A folder's files may be compiled as one, and its kernels as another; see cmake/batches.cmake."""
    first_seen: dict[tuple[Path, bool, str], tuple[Path, str]] = {}
    for file in files:
        text = RAW_STRING.sub("", (root / file).read_text(encoding="utf-8"))
        for found in DECLARATION.finditer("".join(ANONYMOUS_NAMESPACE.findall(text))):
            line, name = found[0], found[1]
            first, first_line = first_seen.setdefault(
                (file.parent, file.stem.endswith("_kernel"), name), (file, line)
            )
            if first != file and not (line.startswith("using ") and line == first_line):
                yield f"{file}: defines {name}, as {first.name} in the same batch does; share or rename it"


def main() -> int:
    root = Path(__file__).resolve().parent.parent
    # tools/ holds generators that run during the build, and they may include anything.
    files = [file for top in ("apps", "include", "src") for file in sorted((root / top).rglob("*"))]
    sources = [file.relative_to(root) for file in files if file.suffix in (".h", ".cpp", ".cu")]
    problems = [problem for file in sources for problem in problems_in(root, file)]
    problems += twice_defined(root, [file for file in sources if file.suffix == ".h"])
    batched = [
        file for top in ("apps", "python", "src", "tests") for file in sorted((root / top).rglob("*.cpp"))
    ]
    problems += clashes_in_batches(root, [file.relative_to(root) for file in batched])
    print("\n".join(problems) or f"All {len(sources)} files keep to their floors.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
