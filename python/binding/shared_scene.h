#pragma once

#include <halation/live_scene.h>
#include <halation/scene_file.h>

#include "binding.h"

namespace halation::python {

// A scene as Python holds it. The package's lock keeps other threads out while it works without the GIL.
class SharedScene {
public:
    explicit SharedScene(Scene scene = {}) : live_(std::move(scene)) {}

    // The lock does not stop the working thread's own callbacks and signal handlers; this does.
    LiveScene& live() {
        if (busy_) throw std::runtime_error("a scene cannot be used during one of its own renders");
        return live_;
    }
    const Scene& scene() { return live().scene(); }
    const Node& node(uint32_t index) { return scene().nodes.at(index); }

    // Calls job(live scene) without the GIL.
    auto work(const auto& job) {
        LiveScene& scene = live();
        busy_ = true;
        const std::unique_ptr<bool, void (*)(bool*)> guard(&busy_, [](bool* busy) { *busy = false; });
        return without_gil([&] { return job(scene); });
    }

    MaterialNames material_names;  // Those that were named in Python.

private:
    LiveScene live_;
    bool busy_ = false;
};

void bind_parts(nb::module_& module, nb::class_<SharedScene>& scene);
void bind_tables(nb::class_<SharedScene>& scene);

}  // namespace halation::python
