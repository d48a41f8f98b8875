// The extension itself, with its errors, options and cameras.
#include <halation/dataset.h>
#include <halation/error.h>

#include "binding.h"
#include "fibre.h"
#include "jobs/settings.h"
#include "material.h"
#include "medium.h"
#include "reflectance.h"

namespace halation::python {
namespace {

void bind_options(nb::module_& module) {
    module.def("describe_options", [] {
        nb::list all;
        for (const OptionInfo& option : describe_options())
            all.append(
                nb::make_tuple(option.name, option.syntax, option.help, option.implied, option.repeats));
        return all;
    });
    nb::class_<RenderOptions>(module, "Options")
        .def(nb::init<>())
        .def(nb::init<const RenderOptions&>())
        .def("set",
             [](RenderOptions& options, size_t index, const nb::bytes& value) {
                 static const std::vector<OptionInfo> all = describe_options();
                 all.at(index).set(options, {value.c_str(), value.size()});
             })
        .def("check", [](const RenderOptions& options) { check_so_far(options); })
        .def_prop_ro("repeatable",
                     [](const RenderOptions& options) {
                         return options.renderer == Renderer::raster && !options.f_number && !options.lens &&
                                !options.panorama &&
                                !std::holds_alternative<std::filesystem::path>(options.env);
                     })
        .def_prop_ro("rasterizes",
                     [](const RenderOptions& options) { return options.renderer == Renderer::raster; })
        .def_ro("spp", &RenderOptions::spp)
        .def_ro("layers", &RenderOptions::layers)
        .def_ro("boxes", &RenderOptions::boxes)
        .def_ro("size", &RenderOptions::size);
}

// Points behind the camera get NaN.
Output project_all(const Camera& camera, const Array<double, -1, 3>& points) {
    std::vector<Vec2d> pixels;
    pixels.reserve(points.shape(0));
    for (const Vec3d& point : span_of<Vec3d>(points))
        pixels.push_back(project(camera, point).value_or(Vec2d(NAN)));
    return to_numpy<double>(std::move(pixels), {points.shape(0), 2});
}

void bind_camera(nb::module_& module) {
    nb::class_<Camera>(module, "Camera")
        .def(nb::init<>())
        .def_rw("size", &Camera::size)
        .def_rw("opengl_camera_to_world", &Camera::opengl_camera_to_world)
        .def_rw("ortho", &Camera::ortho)
        .def_rw("focal_length", &Camera::focal_length)
        .def_rw("principal_point", &Camera::principal_point)
        .def_rw("distortion", &Camera::distortion)
        .def_rw("near", &Camera::near)
        .def_rw("far", &Camera::far)
        .def_static("look_at", &Camera::look_at)
        .def_static("orbit", &Camera::orbit)
        .def_static("ortho_at", &Camera::ortho_at)
        .def_static("from_opencv",
                    [](const Mat3d& intrinsics, Size size, const Mat4d& pose, const Array<double, -1>& lens) {
                        return Camera::from_opencv(intrinsics, size, pose, span_of<double>(lens));
                    })
        .def("check", [](const Camera& camera) { check(camera); })
        .def("opencv_world_to_camera", &opencv_world_to_camera)
        .def("project", &project_all);

    using Paths = std::vector<std::filesystem::path>;
    module.def("read_transforms", [](const std::filesystem::path& file, std::optional<Size> size) {
        const Transforms read = read_transforms(file, size);
        return nb::make_tuple(read.cameras, read.pictures, read.depth_maps, read.depth_scale);
    });
    module.def("write_transforms",
               [](const std::vector<Camera>& cameras, const Paths& pictures, const Paths& depth_maps,
                  double depth_scale, const std::filesystem::path& file) {
                   write_transforms({cameras, pictures, depth_maps, depth_scale}, file);
               });
}

}  // namespace
}  // namespace halation::python

NB_MODULE(_halation, module) {
    using namespace halation::python;
    // A daemon thread may still hold a scene when the interpreter ends.
    nb::set_leak_warnings(false);
    module.attr("version") = HALATION_VERSION;
    const nb::exception<halation::Error> error(module, "Error");
    nb::module_::import_("atexit").attr("register")(nb::cpp_function(&halt_other_threads));
    bind_options(module);
    bind_camera(module);
    bind_color(module);
    bind_frame(module);
    bind_scene(module);
    bind_geometry(module);
    bind_reflectance(module);
    bind_hair(module);
    bind_medium(module);
    bind_material(module);
}
