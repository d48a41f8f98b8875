#pragma once

#include <halation/live_scene.h>
#include <halation/scene_file.h>

#include "animate/state.h"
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

using Callback = std::optional<nb::callable>;

// Calls job(on_progress). Ctrl-C or an exception in `callback` stops it, and is raised here.
auto with_callback(const Callback& callback, const auto& job) {
    std::exception_ptr failure;
    const OnProgress on_progress = [&](const Progress& progress) {
        if (failure || must_halt()) return false;
        const nb::gil_scoped_acquire held;
        try {
            if (PyErr_CheckSignals() != 0) throw nb::python_error();
            return !callback || !(*callback)(progress.done, progress.seconds_left).is(Py_False);
        } catch (const nb::python_error&) {
            failure = std::current_exception();
            return false;
        }
    };
    auto result = job(on_progress);
    if (failure) std::rethrow_exception(failure);
    return result;
}

// The same for job(live scene, on_progress), without the GIL.
auto interruptibly(SharedScene& self, const Callback& callback, const auto& job) {
    return with_callback(callback, [&](const OnProgress& on_progress) {
        return self.work([&](LiveScene& scene) { return job(scene, on_progress); });
    });
}

// Simulates until the scene's time, in such a way that Ctrl-C is heeded.
void catch_up(SharedScene& self);
// At the scene's time. It is checked first.
[[nodiscard]] SceneState state_now(SharedScene& self);

void bind_baking(nb::module_& module, nb::class_<SharedScene>& scene);
void bind_motion(nb::module_& module, nb::class_<SharedScene>& scene);
void bind_optics(nb::module_& module, nb::class_<SharedScene>& scene);
void bind_parts(nb::class_<SharedScene>& scene);
void bind_sequences(nb::module_& module, nb::class_<SharedScene>& scene);
void bind_cluster(nb::module_& module, nb::class_<SharedScene>& scene);
void bind_simulation(nb::module_& module, nb::class_<SharedScene>& scene);
void bind_tables(nb::class_<SharedScene>& scene);
void bind_vertices(nb::module_& module, nb::class_<SharedScene>& scene);
void bind_view_factors(nb::module_& module, nb::class_<SharedScene>& scene);

}  // namespace halation::python
