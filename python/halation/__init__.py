"""A 3D renderer that needs no GPU and no display: arrays in, pictures and exact layers out.

import halation as hl

hl.render("chair.glb", size=512).save("chair.png")
"""

from ._halation import Error, Snapshot
from ._halation import version as __version__
from .camera import Camera
from .errors import HalationWarning, MissingFileError
from .frame import Difference, Frame, Sighting, diff
from .material import Material, Texture
from .parts import Group, Light, Node, Part
from .queries import Hits, Info, ObjectInfo
from .rendering import (
    Transforms,
    read_transforms,
    render,
    render_dataset,
    render_many,
    sphere_cameras,
    write_transforms,
)
from .scene import Scene, info, load

__all__ = [
    "Camera",
    "Difference",
    "Error",
    "Frame",
    "Group",
    "HalationWarning",
    "Hits",
    "Info",
    "Light",
    "Material",
    "MissingFileError",
    "Node",
    "ObjectInfo",
    "Part",
    "Scene",
    "Sighting",
    "Snapshot",
    "Texture",
    "Transforms",
    "__version__",
    "diff",
    "info",
    "load",
    "read_transforms",
    "render",
    "render_dataset",
    "render_many",
    "sphere_cameras",
    "write_transforms",
]
