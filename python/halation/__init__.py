"""A 3D renderer that needs no GPU and no display: arrays in, pictures and exact layers out.

import halation as hl

hl.render("chair.glb", size=512).save("chair.png")
"""

from . import color, encounters, geometry
from ._halation import Error, Snapshot
from ._halation import version as __version__
from .baking import Baked, bake
from .camera import Camera
from .datasets import Transforms, read_transforms, render_dataset, sphere_cameras, write_transforms
from .engineering import SensorLight, Sensors, ViewFactors, irradiance, load_sensors, view_factors
from .errors import HalationWarning, MissingFileError, SceneError
from .fibre import Fibre
from .frame import Difference, Frame, Sighting, diff
from .geometry import Mesh
from .hair import Strands, grow_hair
from .lens import Paraxial, Prescription, load_lens
from .light_field import LightField, load_light_field, refocus, render_light_field
from .material import Material, Texture
from .measured import MeasuredBrdf, brdf_named, conductors
from .medium import Medium, load_grid, make_grid
from .motion import Animation, IkSolution
from .parts import Group, Light, Node, Part
from .pattern import Pattern
from .queries import Hits, Info, ObjectInfo
from .reflectometer import Reflectance, evaluate_brdf, measure, tabulate
from .rendering import render, render_many
from .scene import Scene, info, load
from .sequences import render_frames, render_video
from .simulation import BodyState, Simulation

__all__ = [
    "Animation",
    "Baked",
    "BodyState",
    "Camera",
    "Difference",
    "Error",
    "Fibre",
    "Frame",
    "Group",
    "HalationWarning",
    "Hits",
    "IkSolution",
    "Info",
    "Light",
    "LightField",
    "Material",
    "MeasuredBrdf",
    "Medium",
    "Mesh",
    "MissingFileError",
    "Node",
    "ObjectInfo",
    "Paraxial",
    "Part",
    "Pattern",
    "Prescription",
    "Reflectance",
    "Scene",
    "SceneError",
    "SensorLight",
    "Sensors",
    "Sighting",
    "Simulation",
    "Snapshot",
    "Strands",
    "Texture",
    "Transforms",
    "ViewFactors",
    "__version__",
    "bake",
    "brdf_named",
    "color",
    "conductors",
    "diff",
    "encounters",
    "evaluate_brdf",
    "geometry",
    "grow_hair",
    "info",
    "irradiance",
    "load",
    "load_grid",
    "load_lens",
    "load_light_field",
    "load_sensors",
    "make_grid",
    "measure",
    "read_transforms",
    "refocus",
    "render",
    "render_dataset",
    "render_frames",
    "render_light_field",
    "render_many",
    "render_video",
    "sphere_cameras",
    "tabulate",
    "view_factors",
    "write_transforms",
]
