"""Cameras, in OpenCV's terms."""

from __future__ import annotations

import math
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Size, choice, floats, matrix, number, numbers, read_only, size_of, vector
from ._halation import Camera as NativeCamera

_FLIP = np.diag([1.0, -1, -1, 1])  # Between OpenCV's axes and OpenGL's, either way.
_MEMBERS = (
    *("size", "opengl_camera_to_world", "ortho", "focal_length"),
    *("principal_point", "distortion", "near", "far"),
)


class Camera:
    """A viewpoint, a lens and a picture's size. It never changes; make one with a static method.

    `size` is (width, height), or one number for a square. Only what is from `near` to `far` is drawn.
    As in OpenCV, pixel (0, 0) is the middle of the top left pixel.
    """

    __slots__ = ("_native", "_unposed")

    def __init__(self, native: NativeCamera, near: float | None = None, far: float | None = None) -> None:
        if not isinstance(native, NativeCamera):
            raise TypeError("make a Camera with look_at, orbit, ortho_at or from_opencv")
        if near is not None or far is not None:
            native.near = 0 if near is None else number("near", near)
            native.far = math.inf if far is None else number("far", far)
            native.check()
        self._native = native
        self._unposed = False

    @staticmethod
    def look_at(
        eye: ArrayLike,
        target: ArrayLike = (0, 0, 0),
        *,
        size: Size = 1024,
        fov: float = 30,
        up: ArrayLike = (0, 1, 0),
        near: float = 0,
        far: float = math.inf,
    ) -> Camera:
        """`fov` is vertical, in degrees."""
        aim = vector("eye", eye), vector("target", target)
        return Camera(
            NativeCamera.look_at(*aim, size_of(size), number("fov", fov), vector("up", up)), near, far
        )

    @staticmethod
    def orbit(
        target: ArrayLike = (0, 0, 0),
        *,
        distance: float,
        azimuth: float = 0,
        elevation: float = 0,
        size: Size = 1024,
        fov: float = 30,
        up: ArrayLike = (0, 1, 0),
        near: float = 0,
        far: float = math.inf,
    ) -> Camera:
        """In degrees, round from the front towards the right, and above the horizon.

        The front is +Z if Y is up, and -Y if Z is.
        """
        place = number("distance", distance), number("azimuth", azimuth), number("elevation", elevation)
        lens = size_of(size), number("fov", fov)
        return Camera(
            NativeCamera.orbit(vector("target", target), *place, *lens, vector("up", up)), near, far
        )

    @staticmethod
    def ortho_at(
        eye: ArrayLike,
        target: ArrayLike = (0, 0, 0),
        *,
        height: float,
        size: Size = 1024,
        up: ArrayLike = (0, 1, 0),
        near: float = 0,
        far: float = math.inf,
    ) -> Camera:
        """Without perspective. `height` is what the picture spans, in the scene's units."""
        aim = vector("eye", eye), vector("target", target)
        native = NativeCamera.ortho_at(*aim, size_of(size), number("height", height), vector("up", up))
        return Camera(native, near, far)

    @staticmethod
    def from_opencv(
        K: ArrayLike,  # noqa: N803
        size: Size,
        *,
        world_to_camera: ArrayLike | None = None,
        camera_to_world: ArrayLike | None = None,
        distortion: ArrayLike | None = None,
        axes: Literal["opencv", "opengl"] = "opencv",
        near: float = 0,
        far: float = math.inf,
    ) -> Camera:
        """A calibrated camera: cv2.projectPoints gives the pixel where a point is drawn.

        `K` is [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], and `distortion` has OpenCV's 4, 5, 8 or 12 values.
        Give one pose, 4 x 4 or 3 x 4; OpenCV's [R | t] is `world_to_camera`. With OpenCV's `axes` the camera
        looks down +Z with +Y down; with OpenGL's, as in pyrender, Blender and NeRF, down -Z with +Y up.
        With no pose the world is the camera's own frame, and the light comes from the top of the picture.
        """
        if world_to_camera is not None and camera_to_world is not None:
            raise TypeError("give world_to_camera or camera_to_world, not both")
        turn = (np.eye(4), _FLIP)[choice("axes", axes, ("opencv", "opengl"))]
        lens = floats(
            "distortion", numbers("distortion", () if distortion is None else distortion).ravel(), ("N",)
        )
        if camera_to_world is not None:
            name, pose = "camera_to_world", matrix("camera_to_world", camera_to_world) @ turn
        else:
            name = "world_to_camera"
            pose = turn if world_to_camera is None else turn @ matrix(name, world_to_camera)
        try:
            native = NativeCamera.from_opencv(
                floats("K", K, (3, 3)).T.tolist(), size_of(size), pose.T.tolist(), lens
            )
        except ValueError as error:
            raise ValueError(str(error).replace("world_to_camera", name)) from None
        if camera_to_world is not None:
            # It has been checked and made exactly rigid, as if it were the inverse.
            native.opengl_camera_to_world = (_FLIP @ native.opencv_world_to_camera()).tolist()
        camera = Camera(native, near, far)
        camera._unposed = world_to_camera is None and camera_to_world is None and axes == "opencv"
        return camera

    @property
    def size(self) -> tuple[int, int]:
        """(width, height)."""
        width, height = self._native.size
        return width, height

    @property
    def K(self) -> NDArray[np.float64]:  # noqa: N802
        """OpenCV's intrinsic matrix. If orthographic, fx and fy are pixels for each unit of the scene."""
        (fx, fy), (cx, cy) = self._native.focal_length, self._native.principal_point
        return read_only([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])

    @property
    def distortion(self) -> NDArray[np.float64]:
        """OpenCV's 12 coefficients."""
        return read_only(self._native.distortion)

    @property
    def world_to_camera(self) -> NDArray[np.float64]:
        """4 x 4, in OpenCV's axes."""
        return read_only(self._native.opencv_world_to_camera()).T

    @property
    def camera_to_world(self) -> NDArray[np.float64]:
        """4 x 4, in OpenCV's axes."""
        return read_only(self.opengl_camera_to_world @ _FLIP)

    @property
    def opengl_camera_to_world(self) -> NDArray[np.float64]:
        """4 x 4, in the axes of OpenGL, pyrender, Blender and NeRF."""
        return read_only(self._native.opengl_camera_to_world).T

    @property
    def ortho(self) -> bool:
        return self._native.ortho

    def project(self, points: ArrayLike) -> NDArray[np.float64]:
        """The (x, y) pixel of each point of a (..., 3) array; NaN for those behind the camera."""
        array = numbers("points", points)
        rows = floats("points", array, (*array.shape[:-1], 3)).reshape(-1, 3)
        return self._native.project(rows).reshape(*array.shape[:-1], 2)

    def __repr__(self) -> str:
        eye = ", ".join(f"{value:.4g}" for value in self.camera_to_world[:3, 3])
        return "<Camera {}x{} at ({})>".format(*self.size, eye)

    def __getstate__(self) -> tuple[dict[str, Any], bool]:
        return {name: getattr(self._native, name) for name in _MEMBERS}, self._unposed

    def __setstate__(self, state: tuple[dict[str, Any], bool]) -> None:
        members, self._unposed = state
        self._native = NativeCamera()
        for name, value in members.items():
            setattr(self._native, name, value)


def native_camera(name: str, camera: Camera) -> NativeCamera:
    if not isinstance(camera, Camera):
        raise TypeError(f"{name} must be a halation.Camera, not {type(camera).__name__}")
    return camera._native
