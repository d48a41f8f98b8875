"""Materials and their textures."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _halation, _images
from ._arrays import Color
from .errors import FilePath
from .fibre import Fibre
from .measured import Conductor, MeasuredBrdf, conductor_from_native, conductor_index, measured_from_native
from .medium import Medium, as_medium
from .pattern import Kind, Pattern, as_patterns, pattern_from_native

Wrap = Literal["repeat", "clamp", "mirror"]
_WRAPS = ("repeat", "clamp", "mirror")
_ALPHA_MODES = ("opaque", "mask", "blend")


class Texture:
    """An image, and how it lies on a mesh. Its top left corner is at uv (0, 0).

    `image` is a file, a file's bytes, a Pillow image, or an (H, W), (H, W, 3) or (H, W, 4) array. As a
    colour, integers are sRGB and floats are linear. `uv_transform` is 2 x 3, and takes (u, v, 1) to the
    image's coordinates. `pixelated` magnifies by the nearest texel. With `hdr`, floats may pass 1, as in
    a light map.
    """

    __slots__ = ("_members",)
    _members: tuple[Any, ...]

    def __init__(
        self,
        image: ArrayLike | FilePath,
        *,
        wrap: Wrap | tuple[Wrap, Wrap] = "repeat",
        pixelated: bool = False,
        uv_transform: ArrayLike = ((1, 0, 0), (0, 1, 0)),
        uv_set: int = 0,
        hdr: bool = False,
    ) -> None:
        across, down = (wrap, wrap) if isinstance(wrap, str) else wrap
        if _arrays.integer("uv_set", uv_set) < 0:
            raise ValueError("uv_set must not be negative")
        self._members = (
            _images.encoded("image", image, hdr=hdr),
            int(uv_set),
            _arrays.floats("uv_transform", uv_transform, (2, 3), dtype=np.float32).T.tolist(),
            _arrays.choice("wrap", across, _WRAPS),
            _arrays.choice("wrap", down, _WRAPS),
            bool(pixelated),
        )

    @classmethod
    def of_camera(cls, name: str, size: int | tuple[int, int] = 512, **placing: Any) -> Texture:
        """What the scene's camera of this name sees, in a picture of this width and height."""
        width, height = (_arrays.integer("size", side) for side in np.broadcast_to(size, 2))
        texture = cls(b"", **{"wrap": "clamp", **placing})
        texture._members = ((str(name), width, height), *texture._members[1:])
        return texture

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Texture) and self._members == other._members

    def __hash__(self) -> int:
        return hash(self._members[0])

    def __repr__(self) -> str:
        if isinstance(self._members[0], tuple):
            return f"<Texture of camera {self._members[0][0]!r}>"
        return f"<Texture of {len(self._members[0])} bytes>"


class _Default(float):
    """Marks a factor that was not given, which becomes 1 if there is something for it to multiply."""


_ZERO, _GREY, _SATIN, _HALF, _ONE = map(_Default, (0, 0.45, 0.4, 0.5, 1))
Image = Texture | ArrayLike | FilePath | None


@dataclass(frozen=True, repr=False)
class Material:
    """glTF's metallic-roughness material; by default, light grey plastic. To vary one, see `replace`.

    A colour is floats from 0 to 1, which are linear; or integers from 0 to 255 or '#RRGGBB', which are sRGB.
    It may also be as in docs/color.md: {"lab": (50, 20, 0)}, "2700K" or a spectrum's file.
    A fourth value is `alpha`. Each texture is a Texture, or any image that one takes. It multiplies its
    factor, which is then 1 unless given. Vertex colours multiply `color` likewise, and glass is white.
    The words are those of a scene file's materials.
    """

    color: Color = _GREY
    _: KW_ONLY
    name: str = ""
    alpha: float = 1
    metallic: float = _ZERO
    roughness: float = _SATIN
    unlit: bool = False
    """Show `color` as it is, whatever the light."""
    emission: Color = _ZERO
    """In nits: one number or three; or '#RRGGBB'."""
    emission_strength: float = _ONE
    """Multiplies `emission`, which is then white unless given."""
    double_sided: bool = True
    """Otherwise the camera sees through back faces."""
    alpha_mode: Literal["opaque", "mask", "blend"] | None = None
    """By default, blend if `alpha`, `alpha_texture` or vertex colours call for it. To use the alpha channel
    of `color_texture`, say mask or blend."""
    alpha_cutoff: float = _HALF
    """Less alpha than this is a hole. Giving it makes mask the default."""
    specular: float = 1
    """Scales a non-metal's highlight; 0 leaves a pure Lambert surface."""
    specular_color: Color = 1
    ior: float = 1.5
    sheen_color: Color = _ZERO
    sheen_roughness: float = _ZERO
    transmission: float = _ZERO
    """The share of a non-metal that is glass."""
    solid: bool | None = None
    """The glass fills a closed mesh, and refracts; the default with `transmission`. Else it is thin."""
    attenuation_color: Color = 1.0
    """What white light becomes after `attenuation_distance` in solid glass."""
    attenuation_distance: float = 1
    thickness: float = _ZERO
    """Of solid glass. Only the rasterizer needs to be told."""
    dispersion: float = 0
    """20 over the glass's Abbe number."""
    medium: Medium | None = None
    """What fills a closed mesh, which then has no surface unless it is solid glass."""
    clearcoat: float = _ZERO
    clearcoat_roughness: float = _ZERO
    clearcoat_normal_scale: float = 1
    anisotropy: float = _ZERO
    anisotropy_rotation: float = 0
    """In degrees."""
    iridescence: float = _ZERO
    iridescence_ior: float = 1.3
    iridescence_min_thickness: float = 100
    """In nanometres."""
    iridescence_max_thickness: float = 400
    conductor: Conductor | None = None
    """A real metal: a name from `conductors()`, a complex index such as 0.2+3j, or one for each channel.
    `color` and `metallic` are then 1 unless given."""
    measured: MeasuredBrdf | FilePath | None = None
    """A table, or its file, in place of all the layers above. `color` is then 1 unless given."""
    normal_scale: float = 1
    occlusion_strength: float = 1
    alpha_from_grey: bool = True
    """If `alpha_texture` has no alpha channel, use its green."""
    bump_height: float = 0.01
    """Of white over black in `bump_texture` or a bump pattern, in scene units."""
    light_intensity: float = 1
    """The nits that 1 in `light_texture` stands for."""
    fibre: Fibre | None = None
    """Makes the strands of Scene.add_hair scatter light as hair or fur."""
    patterns: Pattern | Kind | Sequence[Pattern | Kind] = ()
    """Solid textures. Each multiplies a factor, which is then 1 unless given."""

    # Each reads the channels that glTF gives it. A grey image serves for any that reads one channel.
    color_texture: Image = None
    alpha_texture: Image = None
    metallic_texture: Image = None
    roughness_texture: Image = None
    occlusion_texture: Image = None
    normal_texture: Image = None
    emission_texture: Image = None
    transmission_texture: Image = None
    specular_texture: Image = None
    specular_color_texture: Image = None
    sheen_color_texture: Image = None
    sheen_roughness_texture: Image = None
    glossiness_texture: Image = None
    thickness_texture: Image = None
    clearcoat_texture: Image = None
    clearcoat_roughness_texture: Image = None
    clearcoat_normal_texture: Image = None
    anisotropy_texture: Image = None
    iridescence_texture: Image = None
    iridescence_thickness_texture: Image = None
    bump_texture: Image = None
    light_texture: Image = None
    """Baked light, which takes the place of all other diffuse light."""

    def __post_init__(self) -> None:
        members = vars(self)
        if not _arrays.is_written(self.color) and _arrays.numbers("color", self.color).shape == (4,):
            members["alpha"] = _arrays.linear_colors("color", self.color)[3]
        for name, value in members.items():
            if value is not _DEFAULTS[name]:
                members[name] = _checked(name, value)
        for name in _LAYERS if self.measured else ():
            if not _is_default(name, members[name]):
                raise ValueError(f"a measured material has no {name}: its file says how it reflects")
        if self.alpha_mode is None and not isinstance(self.alpha_cutoff, _Default):
            members["alpha_mode"] = "mask"
        if self.alpha_mode in ("mask", "blend") and self.alpha_texture is None and self.color_texture:
            members.update(alpha_texture=self.color_texture, alpha_from_grey=False)

    def replace(self, **changes: Any) -> Material:
        """A copy with these members changed. A new `conductor` or `measured` resets what it replaces."""
        if "color_texture" in changes and self.alpha_texture == self.color_texture:
            changes.setdefault("alpha_texture", None)
        if changes.get("measured") is not None:
            changes = {name: _DEFAULTS[name] for name in ("color", *_LAYERS)} | changes
        elif changes.get("conductor") is not None:
            changes = {name: _DEFAULTS[name] for name in ("color", "metallic", "measured")} | changes
        return dataclasses.replace(self, **changes)

    def __repr__(self) -> str:
        given = (f"{name}={value!r}" for name, value in vars(self).items() if value != _DEFAULTS[name])
        return f"Material({', '.join(given)})"


_DEFAULTS: dict[str, Any] = {field.name: field.default for field in dataclasses.fields(Material)}
_NUMBERS, _COLORS, _LOBES, _READ_ALPHA = _halation.describe_material()
_RANGES = _NUMBERS | _COLORS | {"emission_strength": (0, math.inf)}
PAINTS = tuple(name for name, (_, high) in _COLORS.items() if high == 1)
"""The colours whose integers are sRGB. In the others, they are amounts."""
_LAYERS = ("conductor", "fibre", "medium", "glossiness_texture", *_LOBES)  # What a measured BRDF replaces.


def _checked(name: str, value: Any) -> Any:
    if name.endswith("_texture"):
        if isinstance(value, Texture):
            return value
        return Texture(encoded_texture(name, value))
    if name == "fibre":
        if not isinstance(value, Fibre):
            raise TypeError(f"fibre must be a halation.Fibre, not {type(value).__name__}")
        return value
    if name == "patterns":
        return as_patterns(value)
    if name == "conductor":
        return conductor_index(value)
    if name == "measured":
        return value if isinstance(value, MeasuredBrdf) else MeasuredBrdf(value)
    if name == "medium":
        return as_medium(value)
    if name == "alpha_mode":
        return _ALPHA_MODES[_arrays.choice(name, value, _ALPHA_MODES)]
    if isinstance(value, _Default):
        return value
    if name == "solid":
        return bool(value)
    if isinstance(_DEFAULTS[name], bool | str):
        return type(_DEFAULTS[name])(value)
    if name in _COLORS and _arrays.is_described(value):
        value = _arrays.described_color(name, value, glows=name == "emission")
    if name in PAINTS or (name in _COLORS and isinstance(value, str)):
        return tuple(_arrays.linear_colors(name, [value] * 3 if _is_number(value) else value)[:3].tolist())
    shapes = [(), (3,)] if name in _COLORS else [()]
    array = _arrays.floats(name, value, *shapes, dtype=np.float32)
    low, high = _RANGES[name]
    _arrays.require(name, array, array >= low, f"but must not be {f'below {low:g}' if low else 'negative'}")
    _arrays.require(name, array, array <= high, f"but must be from {low:g} to {high:g}")
    return tuple(array.tolist()) if array.ndim else float(value)


def _is_default(name: str, value: Any) -> bool:
    default = _DEFAULTS[name]
    return value is None if default is None else bool(np.allclose(value, default))


def encoded_texture(name: str, image: Any) -> bytes:
    if isinstance(image, Texture):
        raise TypeError(f"{name} takes an image or a dict here; a Texture belongs in a halation.Material")
    return _images.encoded(name, image, grey_is_alpha=name in _READ_ALPHA, hdr=name == "light_texture")


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number)


def to_native(material: Material, *, colored: bool, translucent: bool) -> dict[str, Any]:
    """For a mesh that may have vertex colours, and whose colours may have alpha."""
    if not isinstance(material, Material):
        raise TypeError(f"material must be a halation.Material, not {type(material).__name__}")
    given = vars(material)
    # What calls for a factor of 1, other than its texture.
    lifted = {
        "color": colored or material.fibre or material.transmission > 0 or material.transmission_texture,
        "emission": not isinstance(material.emission_strength, _Default),
    }
    if material.conductor or material.measured:
        lifted.update(color=True, metallic=bool(material.conductor))
    patterns = as_patterns(material.patterns)
    lifted.update({pattern.target: True for pattern in patterns})
    members: dict[str, Any] = {}
    for name, value in given.items():
        if isinstance(value, _Default) and (given.get(f"{name}_texture") or lifted.get(name)):
            value = 1
        if name in _COLORS and _is_number(value):
            value = (value,) * 3
        members[name] = value._members if isinstance(value, Texture) else value
    members["patterns"] = [pattern._members for pattern in patterns]
    if index := given["conductor"]:
        members["conductor"] = [part.real for part in index], [part.imag for part in index]
    if isinstance(material.measured, MeasuredBrdf):
        members["measured"] = material.measured._native
    members["fibre"] = material.fibre and vars(material.fibre)
    members["medium"] = material.medium and material.medium._native
    if material.glossiness_texture and isinstance(material.roughness, _Default):
        members["roughness"] = 0
    members["emission"] = [part * material.emission_strength for part in members["emission"]]
    members["solid"] = material.transmission > 0 if material.solid is None else material.solid
    members["anisotropy_rotation"] = math.radians(material.anisotropy_rotation)
    blends = translucent or material.alpha < 1 or material.alpha_texture
    members["alpha_mode"] = _ALPHA_MODES.index(material.alpha_mode or ("blend" if blends else "opaque"))
    return members


def from_native(members: dict[str, Any], *, translucent: bool) -> Material:
    """Unchecked, since a file's values may be out of range."""
    material = Material()
    for name, value in members.items():
        if name == "patterns":
            vars(material)[name] = tuple(map(pattern_from_native, value))
        elif name == "conductor" and value:
            vars(material)[name] = conductor_from_native(value)
        elif name == "measured" and value:
            vars(material)[name] = measured_from_native(value)
        elif name == "fibre":
            vars(material)[name] = value and Fibre(**value)
        elif name == "medium":
            vars(material)[name] = value and as_medium(value)
        elif isinstance(value, tuple):
            texture = vars(material)[name] = Texture.__new__(Texture)
            texture._members = value
        else:
            vars(material)[name] = tuple(value) if isinstance(value, list) else value
    # So that alpha or transmission, given to `replace`, takes effect as in a new one.
    plain = members["alpha_mode"] == 0 and material.alpha == 1 and not (material.alpha_texture or translucent)
    vars(material)["alpha_mode"] = None if plain else _ALPHA_MODES[members["alpha_mode"]]
    if plain:
        vars(material)["alpha_cutoff"] = _HALF
    if not material.solid and material.transmission == 0:
        vars(material)["solid"] = None
    vars(material)["anisotropy_rotation"] = math.degrees(material.anisotropy_rotation)
    return material
