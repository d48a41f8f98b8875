"""Writes the images in parts/. It needs NumPy."""

import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def write_png(name: str, image: NDArray[np.float64], bits: int = 16) -> None:
    """From grey, RGB or RGBA values between 0 and 1."""
    levels = np.round(image * (2**bits - 1)).astype(f">u{bits // 8}")
    rows = b"".join(b"\0" + row.tobytes() for row in levels)
    color_type = {(): 0, (3,): 2, (4,): 6}[image.shape[2:]]
    header = struct.pack(">IIBBBBB", image.shape[1], image.shape[0], bits, color_type, 0, 0, 0)
    png = b"\x89PNG\r\n\x1a\n"
    for chunk in (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 9), b"IEND"):
        png += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    (Path(__file__).parent / "parts" / name).write_bytes(png)


def island(side: int) -> NDArray[np.float64]:
    """Ridges of ever finer noise, which sink towards the edges."""
    random = np.random.default_rng(4)
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(side) * side, np.fft.fftfreq(side) * side))
    land = np.zeros((side, side))
    for waves in (2, 4, 8, 16):
        band = np.exp(-((frequency / waves) ** 2)) * frequency
        noise = np.fft.ifft2(np.fft.fft2(random.normal(size=land.shape)) * band).real
        land += (1 - np.abs(noise) / np.abs(noise).max()) ** 2 / waves**1.1
    radius = np.hypot(*np.meshgrid(np.linspace(-1, 1, side), np.linspace(-1, 1, side)))
    land *= np.exp(-3 * radius**2)
    land /= land.max()
    return land


def tile(side: int) -> NDArray[np.float64]:
    """A dark ring in a dark frame, with edges one texel wide."""
    x, y = np.meshgrid(*[np.abs(np.arange(side) + 0.5 - side / 2)] * 2)
    ring = np.abs(np.hypot(x, y) - side / 4) - side / 32
    frame = side * 15 / 32 - np.maximum(x, y)
    return np.asarray(0.3 + 0.7 * np.clip(np.minimum(ring, frame) + 0.5, 0, 1))


def square(side: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The texels' middles, from -1 to 1."""
    middles = (np.arange(side) + 0.5) / side * 2 - 1
    x, y = np.meshgrid(middles, middles)
    return x, y


def cells(side: int) -> NDArray[np.float64]:
    """A volume's slices: the distance to the nearest of some scattered points."""
    points = np.moveaxis(np.indices((side, side, side)), 0, -1) / side
    seeds = np.random.default_rng(2).random((70, 3))
    distance = np.linalg.norm(points[..., None, :] - seeds, axis=-1).min(axis=-1)
    return np.asarray(np.minimum(distance * 4, 1)).reshape(-1, side)


def studs(side: int) -> NDArray[np.float64]:
    """The heights of a tile with a bevelled edge and a round stud."""
    x, y = square(side)
    bevel = np.clip((1 - np.maximum(abs(x), abs(y))) * 6, 0, 1)
    return np.asarray(0.5 * bevel + 0.5 * np.clip(1 - (np.hypot(x, y) / 0.45) ** 2, 0, 1))


def roundel(side: int) -> NDArray[np.float64]:
    x, y = square(side)
    radius, angle = np.hypot(x, y), np.arctan2(x, -y)
    within_point = abs((angle + np.pi / 5) % (2 * np.pi / 5) - np.pi / 5)
    star = np.clip((0.22 - radius * np.sin(within_point + np.pi / 10)) * side / 2 + 0.5, 0, 1)
    white = np.maximum(star, np.clip((radius - 0.84) * side / 2, 0, 1))[..., None]
    color = white * 0.96 + (1 - white) * np.array([0.8, 0.16, 0.12])
    return np.dstack([color, np.clip((0.98 - radius) * side / 2, 0, 1)])


def window_light(side: int) -> NDArray[np.float64]:
    """Sun through four panes, on a floor that is otherwise lit by the sky; roughly in sRGB."""
    x, y = square(side)
    panes = np.ones_like(x)
    for along in (x + 0.35 * y, y):
        panes *= np.clip((0.26 - abs(abs(along) - 0.32)) / (0.05 + 0.03 * (y + 1)) + 0.5, 0, 1)
    sky = (0.05 + 0.12 * np.exp(-(x**2 + y**2)))[..., None] * np.array([0.6, 0.75, 1])
    return np.asarray((sky + 0.82 * panes[..., None] * np.array([1, 0.85, 0.6])) ** (1 / 2.2))


write_png("cells.png", cells(24), 8)
write_png("studs.png", studs(48))
write_png("roundel.png", roundel(128), 8)
write_png("window-light.png", window_light(64), 8)
write_png("island.png", island(128))
write_png("checker.png", np.array([[0.9, 0.35], [0.35, 0.9]]))
write_png("tile.png", tile(32))
