"""How a hair scatters light."""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from . import _arrays, _halation


@dataclass(frozen=True)
class Fibre:
    """Makes a Material hair or fur. The material's `color` then dyes it, and is white unless given."""

    eumelanin: float = 0
    """0.3 is blond, 1.3 brown and 8 black."""
    pheomelanin: float = 0
    """The pigment of red hair."""
    _: KW_ONLY
    roughness: float = 0.3
    """How long its highlights are."""
    azimuthal_roughness: float = 0.3
    """How far light spreads around it."""
    tilt: float = 2
    """Of its scales, in degrees. It moves the highlight towards the root."""
    ior: float = 1.55
    medulla: float = 0
    """The radius of fur's scattering core, over the hair's."""
    medulla_scattering: float = 2
    """How often light is scattered there, along one radius of the hair."""
    medulla_anisotropy: float = 0.4
    """The mean cosine of those turns."""
    cuticle_layers: float = 1
    """More of them reflect more."""

    def __post_init__(self) -> None:
        members = vars(self)
        for name, value in members.items():
            # The shortest decimal of the float that the library keeps, so that a fibre read back is equal.
            members[name] = float(str(np.float32(_arrays.number(name, value))))
        _halation.check_fibre(members)
