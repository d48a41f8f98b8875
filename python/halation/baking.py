"""Light into textures: a model that looks lit in any viewer, and a light map for engines."""

import functools
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _halation, _options
from ._shots import Model, OnProgress, checked_callback
from .errors import FilePath, warn
from .scene import Scene, as_scene

_OPTIONS = _options.table(_halation.describe_bake_options())


class Baked:
    """What `bake` makes.

    `light_map` lies on the UV set `uv_set`, with `texels_per_unit` of length. `exposure` is that of the unlit
    materials, in stops, and `spp` the mean number of samples. If `stopped`, it is noisier than was asked
    for, or empty.
    """

    def __init__(self, native: _halation.Baked) -> None:
        self._native = native
        self.uv_set, self.texels_per_unit = native.uv_set, native.texels_per_unit
        self.exposure, self.spp, self.stopped = native.exposure, native.spp, native.stopped

    @functools.cached_property
    def scene(self) -> Scene:
        """The lit model. Changing it does not change what `save` writes."""
        scene = Scene.__new__(Scene)
        scene._adopt(self._native.scene())
        return scene

    @functools.cached_property
    def light_map(self) -> NDArray[np.float32] | None:
        """(N, N, 3): the nits that a white, matte surface would send out, or the share that is not occluded.

        None if the light went into the vertices.
        """
        texels = self._native.light_map()
        return texels if texels.size else None

    def save(self, file: FilePath) -> list[Path]:
        """Writes NAME.glb, and any map as NAME.light.exr or NAME.occlusion.png. Returns their names."""
        files, warnings = self._native.save(Path(file))
        warn(warnings)
        return files


def bake(model: Model, *, on_progress: OnProgress | None = None, **options: Any) -> Baked:
    """Bakes the light that `render` would give a scene, a file or a trimesh object, which stays as it is.

    The options are those of `halation bake --help`, such as `resolution=2048`, `mode="occlusion"`,
    `into="vertices"`, `materials="keep"` and `env="sky.hdr"`. `on_progress` is as in `render`.
    """
    native = _options.filled(_halation.BakeOptions(), "bake", _OPTIONS, options)
    state = as_scene(model)._state
    with state.lock:
        baked = state.tidied().bake(native, checked_callback(on_progress))
    warn(baked.warnings())
    return Baked(baked)
