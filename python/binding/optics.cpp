// Lenses and light fields.
#include <halation/lens.h>
#include <halation/refocus.h>

#include "shared_scene.h"

namespace halation::python {
namespace {

void bind_lenses(nb::module_& module) {
    using Surfaces = Array<double, -1, 4>;
    const auto lens_of = [](const Surfaces& rows) {
        return Prescription{copy_of<std::vector<LensSurface>>(rows)};
    };
    module.def("load_lens",
               [](const std::filesystem::path& file) { return rows_of<double>(load_lens(file).surfaces); });
    module.def("paraxial", [=](const Surfaces& rows) {
        const Paraxial p = paraxial(lens_of(rows));
        return nb::make_tuple(p.focal_length, p.back_focus, p.entrance_pupil, p.pupil_depth, p.f_number,
                              p.stop);
    });
    module.def("film_distance",
               [=](const Surfaces& rows, double distance) { return film_distance(lens_of(rows), distance); });
    module.def("axis_crossing",
               [=](const Surfaces& rows, double height) { return axis_crossing(lens_of(rows), height); });
}

// An array in the light field's own memory, which keeps it alive.
Output views_of(LightField& field, void* values, size_t dimensions) {
    const Size size = field.camera.size;
    const size_t shape[]{size_t(field.grid.height), size_t(field.grid.width), size_t(size.height),
                         size_t(size.width), 4};
    return {values, dimensions, shape, nb::find(field), nullptr, nb::dtype<float>()};
}

void bind_light_fields(nb::module_& module) {
    module.def("describe_refocus_options", [] {
        nb::list all;
        for (const RefocusOptionInfo& option : describe_refocus_options())
            all.append(nb::make_tuple(option.name, option.syntax, option.help, "", false));
        return all;
    });
    nb::class_<RefocusOptions>(module, "RefocusOptions")
        .def(nb::init<>())
        .def("set", [](RefocusOptions& options, size_t index, const nb::bytes& value) {
            describe_refocus_options().at(index).set(options, {value.c_str(), value.size()});
        });
    nb::class_<LightField>(module, "LightField")
        .def_static("load",
                    [](const std::filesystem::path& file) {
                        return without_gil([&] { return load_light_field(file); });
                    })
        .def_static("from_bytes", [](const nb::bytes& bytes) { return decode_light_field(bytes_of(bytes)); })
        .def_ro("aperture", &LightField::aperture)
        .def_ro("focus", &LightField::focus)
        .def_ro("focal_length", &LightField::focal_length)
        .def_ro("f_number", &LightField::f_number)
        .def_ro("stopped", &LightField::stopped)
        .def("camera", [](const LightField& field) { return field.camera; })
        .def("warnings", [](const LightField& field) { return texts(field.warnings); })
        .def("linear", [](LightField& field) { return views_of(field, field.linear.data(), 5); })
        .def("depth", [](LightField& field) { return views_of(field, field.depth.data(), 4); })
        .def("save", [](const LightField& field,
                        const std::filesystem::path& file) { without_gil([&] { save(field, file); }); })
        .def("to_bytes", [](const LightField& field) { return python_bytes(encode(field)); })
        .def("refocus", [](const LightField& field, const RefocusOptions& options) {
            return without_gil([&] { return refocus(field, options, Pixels::both); });
        });
}

}  // namespace

void bind_optics(nb::module_& module, nb::class_<SharedScene>& scene) {
    bind_lenses(module);
    bind_light_fields(module);
    scene.def("render_light_field", [](SharedScene& self, const RenderOptions& options,
                                       const std::optional<Camera>& camera, const Callback& callback) {
        return interruptibly(self, callback, [&](LiveScene& live, const OnProgress& on_progress) {
            return render_light_field(live, options, camera, on_progress);
        });
    });
}

}  // namespace halation::python
