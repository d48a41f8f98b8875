#include <halation/load.h>
#include <halation/render.h>

#include <nanobind/nanobind.h>

NB_MODULE(_halation, module) {
    module.attr("version") = HALATION_VERSION;
    module.def("render_file", [](const char* model, const char* picture) {
        save(render(halation::load(model)).color, picture);
    });
}
