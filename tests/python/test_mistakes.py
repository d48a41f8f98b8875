import re

import halation as hl
import numpy as np
import pytest

V, F, K = np.eye(3), [[0, 1, 2]], [[9, 0, 4], [0, 9, 4], [0, 0, 1]]
NAN = np.diag([1, np.nan, 1])
CAMERA = hl.Camera.look_at((0, 0, 5), size=8)


def assign(scene, name, value):
    setattr(scene.parts[0], name, value)


MISTAKES = {
    "vertices must have shape (V, 3), not (3, 2)": lambda s: s.add_mesh(V[:, :2], F),
    "vertices must have rows of equal length": lambda s: s.add_mesh([[0, 0, 0], [1]], F),
    "vertices must be real numbers, not NoneType": lambda s: s.add_mesh(None, F),
    "vertices must be real numbers, not an array of complex": lambda s: s.add_points(V * 1j),
    "vertices[1] is not finite": lambda s: s.add_mesh(NAN, F),
    "vertices[0] is not finite, or too large": lambda s: s.add_mesh(V * 1e300, F),
    "faces[0, 2] is 3, but there are 3 vertices": lambda s: s.add_mesh(V, [[0, 1, 3]]),
    "faces[0, 0] is -1": lambda s: s.add_mesh(V, [[-1, 1, 2]]),
    "faces[0, 1] is 4294967297": lambda s: s.add_mesh(V, [[0, 2**32 + 1, 2]]),
    "faces[0, 1] is 1.5, but must be a whole number": lambda s: s.add_mesh(V, [[0, 1.5, 2]]),
    "faces[1, 1] is nan": lambda s: s.add_mesh(V, NAN),
    "faces must have shape (N, 3), not (1, 4)": lambda s: s.add_mesh(V, [[0, 1, 2, 0]]),
    "edges[0, 1] is 7": lambda s: s.add_lines(V, [[0, 7]]),
    "colors must have shape (3, 3) or": lambda s: s.add_mesh(V, F, colors=V[:2]),
    "colors[0, 0] is 255.0, but floats run from 0 to 1": lambda s: s.add_mesh(V, F, colors=V * 255),
    "colors[0] is 300": lambda s: s.add_mesh(V, F, colors=(300, 0, 0)),
    "normals[1, 1] is nan": lambda s: s.add_mesh(V, F, normals=NAN),
    "uv must have shape (3, 2)": lambda s: s.add_mesh(V, F, uv=V),
    "attributes['heat'] must have shape (3,)": lambda s: s.add_mesh(V, F, attributes={"heat": [1]}),
    "attributes cannot hold 'depth'": lambda s: s.add_mesh(V, F, attributes={"depth": V}),
    "so uv must be given": lambda s: s.add_mesh(V, F, material=hl.Material(color_texture=V)),
    "material must be a halation.Material": lambda s: s.add_mesh(V, F, material="red"),
    "name must be text": lambda s: s.add_mesh(V, F, name=3),
    "on_progress must be a function": lambda s: hl.render(s, on_progress=3),
    "roughness is nan": lambda s: hl.Material(roughness=np.nan),
    "metallic is 2.0": lambda s: hl.Material(metallic=2),
    "normal_texture must have shape": lambda s: hl.Material(normal_texture=np.zeros((3, 8, 8))),
    "intensity must be a number from 0": lambda s: s.add_light("point", intensity=-1),
    'kind must be "point", "spot", "sun"': lambda s: s.add_light("lamp"),
    "transform must have shape (4, 4)": lambda s: assign(s, "transform", V),
    "transform's last row": lambda s: assign(s, "transform", np.tri(4)),
    "vertices must have 162 rows, as before, not 3": lambda s: assign(s, "vertices", V),
    "vertices[0] is not finite,": lambda s: assign(s, "vertices", np.full((162, 3), np.inf, "f4")),
    "origins[1, 1] is nan": lambda s: s.cast(NAN, V),
    "directions[0]": lambda s: s.cast(V, (0, 0, 0)),
    "origins (3, 3) and directions (2, 3)": lambda s: s.cast(V, V[:2]),
    "did you mean 'point_size'?": lambda s: hl.render(s, pointsize=2),
    "renderer must be raster|whitted|path": lambda s: hl.render(s, renderer="gpu"),
    "size must be from 1 to": lambda s: hl.render(s, size=0),
    "halation render --view all": lambda s: hl.render(s, view="all"),
    "size differs from the Camera's": lambda s: hl.render(s, CAMERA, size=9),
    "cannot be combined with camera, view": lambda s: hl.render(s, CAMERA, view="top"),
    "camera must be a halation.Camera": lambda s: hl.render(s, V),
    "model must be a Scene": lambda s: hl.render(V),
    "flow_pose must come from Scene.snapshot": lambda s: hl.render(s, flow_pose=s),
    "photo must be integers": lambda s: hl.render(s, CAMERA).composite(np.zeros((8, 8, 3))),
    "eye and target must differ": lambda s: hl.Camera.look_at((0, 0, 0)),
    "size must be a 32-bit whole number": lambda s: hl.Camera.look_at(V[0], size=2**40),
    "K must be [[fx": lambda s: hl.Camera.from_opencv(np.transpose(K), 8),
    "camera_to_world must be a rotation": lambda s: hl.Camera.from_opencv(
        K, 8, camera_to_world=np.eye(3, 4) * 2
    ),
    "distortion must have 4, 5": lambda s: hl.Camera.from_opencv(K, 8, distortion=[0.1]),
    "positional": lambda s: hl.Camera.from_opencv(K, 8, np.eye(4)),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named_and_changes_nothing(message, ball):
    before = hl.render(ball, CAMERA).color
    with pytest.raises((ValueError, TypeError), match=re.escape(message)):
        MISTAKES[message](ball)
    assert len(ball.parts) == 1
    assert (hl.render(ball, CAMERA).color == before).all()


def test_files(ball, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.glb") as caught:
        hl.render(tmp_path / "absent.glb")
    assert isinstance(caught.value, hl.Error)
    with pytest.raises(IsADirectoryError, match="run the command"):
        hl.render(tmp_path)
    (tmp_path / "short.glb").write_bytes(b"glTF\2\0\0\0")
    with pytest.raises(hl.Error, match=r"short\.glb"):
        hl.load(tmp_path / "short.glb")
    with pytest.raises(hl.Error, match=r"sky\.hdr"):
        hl.render(ball, env=tmp_path / "sky.hdr")


def test_a_missing_layer_says_how_to_get_it(ball):
    with pytest.raises(AttributeError, match=re.escape("layers=['depth']")):
        _ = hl.render(ball, CAMERA).depth
    with pytest.raises(AttributeError, match="boxes=True"):
        _ = hl.render(ball, CAMERA).boxes


def test_warnings_point_at_the_caller(ball):
    with pytest.warns(hl.HalationWarning, match="nothing lights") as caught:
        frame = hl.render(ball, CAMERA, env="none")
    assert (caught[0].filename, [str(caught[0].message)]) == (__file__, frame.warnings)


def test_an_empty_scene_gives_an_empty_picture(renderer):
    with pytest.warns(hl.HalationWarning, match="nothing of the scene shows"):
        frame = hl.render(hl.Scene(), CAMERA, "depth", **renderer)
    assert frame.blank
    assert not frame.depth.any()
    assert not hl.Scene().cast(V, V).hit.any()
