"""What goes wrong with files. A caller's own mistakes raise ValueError or TypeError instead."""

import os
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path

from ._halation import Error

Error.__module__ = "halation"
Error.__doc__ = "An input that cannot be used, or an output that cannot be written."

FilePath = str | os.PathLike[str]


class MissingFileError(Error, FileNotFoundError):
    """There is no file of that name."""


class SceneError(Error, ValueError):
    """Keywords in the words of a scene file cannot be used. The message names the key, or the file."""


class HalationWarning(UserWarning):
    """Something was repaired or left out."""


def existing(file: FilePath) -> Path:
    if not Path(file).exists():
        raise MissingFileError(f"{os.fspath(file)}: there is no such file")
    return Path(file)


def warn(messages: Iterable[str]) -> None:
    """Each is reported at the line that called into this package."""
    for message in messages:
        level, frame = 1, sys._getframe()
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(message, HalationWarning, stacklevel=level)
