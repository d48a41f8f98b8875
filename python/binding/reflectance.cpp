// Conductors, measured BRDFs and the gonioreflectometer.
#include "reflectance.h"

#include <halation/brdf.h>
#include <halation/conductor.h>
#include <halation/reflectometer.h>

#include <nanobind/stl/map.h>

#include "material.h"

namespace halation::python {
namespace {

using std::filesystem::path;

HeldBrdf hold_table(const auto& make) { return {std::make_shared<const MeasuredBrdf>(without_gil(make))}; }

Material lone_material(const nb::dict& members) {
    Scene scene;
    const uint32_t index = add_material(scene, members);
    return scene.materials[index];
}

void bind_held_brdf(nb::module_& module) {
    nb::class_<HeldBrdf>(module, "Brdf")
        .def_static("load", [](const path& file) { return hold_table([&] { return load_measured(file); }); })
        .def_static("decode",
                    [](const nb::bytes& bytes) {
                        const auto content = bytes_of(bytes);
                        return hold_table([&] { return load_measured(content, "<bytes>"); });
                    })
        .def_prop_ro("description", [](const HeldBrdf& self) { return text(self.table->description); })
        .def_prop_ro("layout", [](const HeldBrdf& self) { return int(self.table->layout); })
        .def_prop_ro("anisotropic", [](const HeldBrdf& self) { return self.table->is_anisotropic(); })
        .def("equals",
             [](const HeldBrdf& self, const HeldBrdf& other) {
                 return self.table == other.table || encode(*self.table) == encode(*other.table);
             })
        .def("encode", [](const HeldBrdf& self) { return python_bytes(encode(*self.table)); })
        .def("save",
             [](const HeldBrdf& self, const path& file) { without_gil([&] { save(*self.table, file); }); });
}

nb::tuple measure_members(const nb::dict& members) {
    const Material material = lone_material(members);
    const Reflectance found = without_gil([&] { return measure(material); });
    return nb::make_tuple(found.angles, found.reflected, found.transmitted, found.energy,
                          found.reciprocity_error, found.lobe_angles, found.lobes, text(plot(found)),
                          texts(found.warnings));
}

}  // namespace

void bind_reflectance(nb::module_& module) {
    bind_held_brdf(module);
    module.def("conductor_names", [] {
        const std::vector<std::string_view> names = conductor_names();
        return texts({names.begin(), names.end()});
    });
    module.def("conductor_named", [](const std::string& name) { return conductor_named(name); });
    module.def("brdf_named", [](const std::string& name, const std::map<std::string, double>& parameters) {
        return hold_table([&] { return brdf_named(name, parameters); });
    });
    module.def("measure", &measure_members);
    module.def("tabulate", [](const nb::dict& members, int layout) {
        const Material material = lone_material(members);
        return hold_table([&] { return tabulate(material, BrdfLayout(layout)); });
    });
    module.def("evaluate_brdf", [](const nb::dict& members, const Array<float, -1, 3>& to_eye,
                                   const Array<float, -1, 3>& to_light) {
        const Material material = lone_material(members);
        return rows_of<float>(without_gil(
            [&] { return evaluate_brdf(material, span_of<Vec3f>(to_eye), span_of<Vec3f>(to_light)); }));
    });
}

}  // namespace halation::python
