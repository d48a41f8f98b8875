"""A 3D renderer that needs no GPU and no display: arrays in, pictures and exact layers out."""

from ._halation import version as __version__

__all__ = ["__version__"]
