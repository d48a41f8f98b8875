"""Write parts/flip-paint.bsdf: a made-up paint whose colour turns with the angle, in RGL's layout.

It shows what such a file holds. docs/materials.md says what each array means.
"""

import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

ALPHA, SIDE = 0.16, 16
# By the angle between the eye and the half vector, in degrees.
COLORS = {
    0: (0.02, 0.5, 0.42),
    25: (0.03, 0.25, 0.7),
    45: (0.45, 0.08, 0.7),
    65: (0.9, 0.3, 0.2),
    90: (1, 0.9, 0.5),
}


def tilts(count: int) -> Array:
    return np.asarray(np.linspace(0, 1, count) ** 2 * np.pi / 2)


def seen_area(cosine: Array) -> Array:
    return (cosine + np.sqrt(ALPHA**2 + (1 - ALPHA**2) * cosine**2)) / 2


def colors_for(eye: float) -> Array:
    tilt, turn = np.meshgrid(tilts(SIDE), np.linspace(-np.pi, np.pi, SIDE))
    cosine = np.sin(eye) * np.sin(tilt) * np.cos(turn) + np.cos(eye) * np.cos(tilt)
    light = np.maximum(2 * cosine * np.cos(tilt) - np.cos(eye), 0)
    angle = np.degrees(np.arccos(np.clip(cosine, 0, 1)))
    channels = [np.interp(angle, list(COLORS), channel) for channel in zip(*COLORS.values(), strict=True)]
    return np.asarray(np.array(channels) * light / seen_area(light))


def tensor_file(arrays: dict[str, NDArray[np.generic]]) -> bytes:
    start = 18 + sum(13 + len(name) + 8 * array.ndim for name, array in arrays.items())
    header, body = b"tensor_file\0\1\0" + struct.pack("<I", len(arrays)), b""
    for name, array in arrays.items():
        body += bytes(-(start + len(body)) % 8)
        kind = 1 if array.dtype == np.uint8 else 10
        header += struct.pack("<H", len(name)) + name.encode()
        header += struct.pack(f"<HBQ{array.ndim}Q", array.ndim, kind, start + len(body), *array.shape)
        body += array.astype(np.uint8 if kind == 1 else "<f4").tobytes()
    return header + body


def main() -> None:
    eyes, tilt = np.linspace(0, np.pi / 2, 10), tilts(128)
    ndf = ALPHA**2 / np.pi / (np.sin(tilt) ** 2 + (ALPHA * np.cos(tilt)) ** 2) ** 2
    arrays: dict[str, NDArray[np.generic]] = {
        "description": np.frombuffer(b"Flip paint", np.uint8),
        "jacobian": np.ones(1, np.uint8),
        "phi_i": np.zeros(1),
        "theta_i": eyes,
        "ndf": np.stack([ndf] * 2),
        "sigma": np.stack([seen_area(np.cos(tilt))] * 2),
        "vndf": np.ones((1, len(eyes), 2, 2)),
        "luminance": np.ones((1, len(eyes), SIDE, SIDE)),
        "rgb": np.array([[colors_for(eye) for eye in eyes]]),
    }
    (Path(__file__).parent / "parts/flip-paint.bsdf").write_bytes(tensor_file(arrays))


if __name__ == "__main__":
    main()
