"""Finish, in an unpacked wheel, what auditwheel leaves: the C++ runtime, private symbols, and licences."""

import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from tempfile import NamedTemporaryFile

# manylinux expects these of the system.
PRIVATE_RUNTIME = {"libstdc++.so.6": "libstdc++-halation.so.6", "libz.so.1": "libz-halation.so.1"}
# It keeps its name, so that one already in the process is used: a thread must be unwound by only one copy.
UNWINDER = "libgcc_s.so.1"
# The engine looks these libraries' functions up by name.
KEEP_SYMBOLS = ("libtiff", "libzip", UNWINDER)
COMPILED_IN = [
    "libcli11-dev",
    "libdraco-dev",
    "libglm-dev",
    "libhwy-dev",
    "nlohmann-json3-dev",
]


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def is_elf(file: Path) -> bool:
    return file.is_file() and file.read_bytes().startswith(b"\x7fELF")


def add_runtime(libraries: Path) -> None:
    for name in (*PRIVATE_RUNTIME, UNWINDER):
        copy = libraries / PRIVATE_RUNTIME.get(name, name)
        shutil.copy(run("c++", f"-print-file-name={name}"), copy)
        run("patchelf", "--set-soname", copy.name, copy)
    for library in libraries.iterdir():
        run("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN", library)


def defined_symbols(library: Path) -> set[str]:
    lines = run("nm", "--dynamic", "--defined-only", "--without-symbol-versions", library).splitlines()
    return {name for _, kind, name in map(str.split, lines) if kind != "A"}  # "A" marks a version's name.


def make_private(wheel: Path, libraries: Path) -> None:
    """Renames every bundled symbol. A new file name is not enough: the loader prefers symbols that another
    package has made global, and it merges "unique" ones, of which libstdc++ is full, across the process."""
    renamed = [library for library in libraries.iterdir() if not library.name.startswith(KEEP_SYMBOLS)]
    symbols = sorted({symbol for library in renamed for symbol in defined_symbols(library)})
    with NamedTemporaryFile("w") as names:
        print(*(f"{symbol} {symbol}.halation" for symbol in symbols), sep="\n", file=names, flush=True)
        for file in filter(is_elf, wheel.rglob("*")):
            for old, new in PRIVATE_RUNTIME.items():
                run("patchelf", "--replace-needed", old, new, file)
            run("patchelf", "--rename-dynamic-symbols", names.name, file)


def debian_package(library: Path) -> str:
    original = re.sub(r"-([0-9a-f]{8}|halation)(?=\.)", "", library.name)
    return run("dpkg-query", "--search", f"*-linux-gnu/{original}").partition(":")[0]


def add_licences(libraries: Path, folder: Path) -> None:
    folder.mkdir()
    bundled = [debian_package(file) for file in libraries.iterdir() if not file.name.startswith("libjbig")]
    for package in {*bundled, *COMPILED_IN}:
        copyright_file = Path("/usr/share/doc", package, "copyright")
        shutil.copy(copyright_file, folder / package)
        for cited in re.findall(r"/usr/share/common-licenses/[\w.-]*\w", copyright_file.read_text()):
            if Path(cited).exists():
                shutil.copy(cited, folder)
    nanobind = {file.name: file for file in metadata.files("nanobind") or []}
    (folder / "nanobind").write_text(nanobind["LICENSE"].read_text())
    (folder / "robin_map").write_text(nanobind["robin_map.h"].read_text().partition("*/")[0])


def main() -> None:
    wheel = Path(sys.argv[1])
    libraries = wheel / "halation.libs"
    add_runtime(libraries)
    make_private(wheel, libraries)
    add_licences(libraries, next(wheel.glob("*.dist-info")) / "licenses/bundled")


if __name__ == "__main__":
    main()
