"""one_picture.py MODEL NAME=VALUE... prints the milliseconds from the file to pixels in an array."""

import sys
import time
from typing import Any

import halation as hl

pairs = (pair.partition("=") for pair in sys.argv[2:])
options: dict[str, Any] = {name.replace("-", "_"): value == "true" or value for name, _, value in pairs}
start = time.perf_counter()
color = hl.render(sys.argv[1], **options).color
print(1000 * (time.perf_counter() - start))
sys.exit(0 if color.any() else 1)
