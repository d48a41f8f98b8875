"""File to PNG with F3D's Python module: f3d_render.py egl|osmesa|glx MODEL OUT.png"""

import sys

import f3d

backend, model, picture = sys.argv[1:]
f3d.Engine.autoload_plugins()
engine = f3d.Engine.create_glx(True) if backend == "glx" else getattr(f3d.Engine, f"create_{backend}")()
engine.window.size = 1024, 1024
engine.scene.add(model)
engine.window.render_to_image().save(picture)
