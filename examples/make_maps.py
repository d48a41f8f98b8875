"""Writes the images in parts/. It needs NumPy."""

import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def write_png(name: str, grey: NDArray[np.float64]) -> None:
    """In 16 bits, from values between 0 and 1."""
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in np.round(grey * 65535))
    header = struct.pack(">IIBBBBB", grey.shape[1], grey.shape[0], 16, 0, 0, 0, 0)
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


write_png("island.png", island(128))
write_png("checker.png", np.array([[0.9, 0.35], [0.35, 0.9]]))
write_png("tile.png", tile(32))
