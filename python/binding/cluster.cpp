// What halation.distributed needs beyond the rest.
#include <halation/body.h>
#include <halation/simulation.h>

#include <algorithm>

#include "image/skybox_files.h"
#include "jobs/reel.h"
#include "shared_scene.h"

namespace halation::python {
namespace {

// Each option that names a file, that name, and what is read for it. `options` have the scene's settings.
nb::list files_to_read(SharedScene& self, const RenderOptions& options) {
    using std::filesystem::path;
    nb::list named;
    const auto add = [&](const char* option, const path& name, const std::vector<path>& files) {
        named.append(nb::make_tuple(option, name, files));
    };
    if (const auto* sky = std::get_if<path>(&options.env)) add("env", *sky, sky_files(*sky));
    if (options.lens) add("lens", *options.lens, {*options.lens});
    if (const auto& physics = self.live().scene().physics; physics && !physics->saved.empty())
        add("simulation", physics->saved, {physics->saved});
    return named;
}

// The scene's own settings then name this file for that option.
void relocate(SharedScene& self, const std::string& option, const std::filesystem::path& file) {
    Scene& scene = self.live().edit();
    if (option == "simulation") return use_simulation(scene, file);
    for (Setting& setting : scene.settings) {
        if (setting.name == option) setting.text = file.string();
    }
}

void add_picture(Reel& reel, const Array<uint8_t, -1, -1, 4>& color,
                 const std::vector<std::string>& warnings) {
    ColorImage picture(int(color.shape(1)), int(color.shape(0)));
    std::copy_n(reinterpret_cast<const Rgba8*>(color.data()), picture.pixels.size(), picture.pixels.begin());
    const nb::gil_scoped_release released;
    reel.add(picture, warnings);
}

void add_files(Reel& reel, const nb::list& files, const std::vector<std::string>& warnings) {
    std::vector<std::string_view> contents;
    contents.reserve(files.size());
    for (const nb::handle file : files) {
        const auto bytes = nb::cast<nb::bytes>(file);
        contents.emplace_back(bytes.c_str(), bytes.size());
    }
    reel.add_files(contents, warnings);
}

}  // namespace

void bind_cluster(nb::module_& module, nb::class_<SharedScene>& scene) {
    scene.def("files_to_read", &files_to_read)
        .def("relocate", &relocate)
        .def("frame_count", [](SharedScene& self, const RenderOptions& options) {
            return timeline_of(self.live().scene(), options).frames;
        });
    nb::class_<Reel>(module, "Reel")
        .def(
            "__init__",
            [](Reel* reel, SharedScene& of, const std::filesystem::path& output, const RenderOptions& options,
               bool skip_existing) { new (reel) Reel(of.live().scene(), output, options, skip_existing); })
        .def("is_video", &Reel::is_video)
        .def("pictures", &Reel::pictures)
        .def("wanted", &Reel::wanted)
        .def("add", &add_picture)
        .def("add_files", &add_files)
        .def("finish", [](Reel& reel) { return files_and_warnings(reel.finish()); });
}

}  // namespace halation::python
