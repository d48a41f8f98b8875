"""The `halation` command, which is a program of its own inside the package."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    """Becomes that program, with this process's arguments."""
    program = Path(__file__).parent / "bin" / "halation"
    # Python ignores these, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(program, ["halation", *sys.argv[1:]])


if __name__ == "__main__":
    main()
