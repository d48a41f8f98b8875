"""Write the C++ in the docs as one file of tests: extract_snippets.py OUT.cpp PAGE.md..."""

import re
import sys
from pathlib import Path

SMALLER = {
    "{1280, 720}": "{32, 18}",
    "{800, 800}": "{16, 16}",
    ".count = 100}": ".count = 2}",
    "{.turntable": "{.size = {16, 16}, .turntable",
    "= 2048": "= 64",
    "{256, 256, 256}": "{4, 4, 4}",
}


def tests_of(page: Path) -> str:
    text, tests = page.read_text(encoding="utf-8"), ""
    for found in re.finditer(r"```cpp\n(.*?)```", text, re.DOTALL):
        line = text.count("\n", 0, found.start(1)) + 1
        body = re.sub(r"#include .*", "", found[1])
        for large, small in SMALLER.items():
            body = body.replace(large, small)
        name = f"{page.stem.replace('-', '_')}_{line}"
        tests += f'TEST_F(Snippet, {name}) {{\n#line {line} "{page}"\n{body}}}\n'
    return tests


def main() -> None:
    output, *pages = map(Path, sys.argv[1:])
    source = '#include "docs/snippet.h"\n' + "".join(map(tests_of, pages))
    # A change to the prose alone then compiles nothing, unless it moves a snippet.
    if not output.exists() or output.read_text(encoding="utf-8") != source:
        output.write_text(source, encoding="utf-8")


if __name__ == "__main__":
    main()
