// Baking, and what it makes.
#include <halation/bake.h>

#include "shared_scene.h"

namespace halation::python {

void bind_baking(nb::module_& module, nb::class_<SharedScene>& scene) {
    module.def("describe_bake_options", [] {
        nb::list all;
        for (const BakeOptionInfo& option : describe_bake_options())
            all.append(nb::make_tuple(option.name, option.syntax, option.help, "", option.repeats));
        return all;
    });
    nb::class_<BakeOptions>(module, "BakeOptions")
        .def(nb::init<>())
        .def("set", [](BakeOptions& options, size_t index, const nb::bytes& value) {
            describe_bake_options().at(index).set(options, {value.c_str(), value.size()});
        });
    nb::class_<Baked>(module, "Baked")
        .def_ro("uv_set", &Baked::uv_set)
        .def_ro("texels_per_unit", &Baked::texels_per_unit)
        .def_ro("exposure", &Baked::exposure)
        .def_ro("spp", &Baked::spp)
        .def_ro("stopped", &Baked::stopped)
        .def("warnings", [](const Baked& baked) { return texts(baked.warnings); })
        .def("scene", [](const Baked& baked) { return SharedScene(baked.scene); })
        .def("light_map",
             [](const Baked& baked) {
                 const LinearImage& map = baked.light_map;
                 return to_numpy<float>(std::vector<Vec3f>(map.pixels.begin(), map.pixels.end()),
                                        {size_t(map.height), size_t(map.width), 3});
             })
        .def("save", [](const Baked& baked, const std::filesystem::path& file) {
            return files_and_warnings(without_gil([&] { return save(baked, file); }));
        });
    scene.def("bake", [](SharedScene& self, const BakeOptions& options, const Callback& callback) {
        return interruptibly(self, callback, [&](LiveScene& live, const OnProgress& on_progress) {
            BakeOptions at_its_time = options;
            if (const auto& moment = live.time();
                moment && !options.render.time && !options.render.animation) {
                at_its_time.render.time = moment->seconds;
                if (!live.scene().animations.empty())
                    at_its_time.render.animation = std::to_string(moment->animation);
            }
            return bake(live.scene(), at_its_time, on_progress);
        });
    });
}

}  // namespace halation::python
