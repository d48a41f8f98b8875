// Videos, and their frames one at a time.
#include <halation/video.h>

#include "core/parallel.h"
#include "jobs/output_files.h"
#include "jobs/sequence.h"
#include "jobs/video.h"
#include "shared_scene.h"

namespace halation::python {
namespace {

// The scene must be its alone, and the options must have the scene's settings.
class Frames {
public:
    // With `output`, they are drawn as for a file of that name.
    Frames(SharedScene& scene, const RenderOptions& options,
           const std::optional<std::filesystem::path>& output)
        : scene_(scene),
          sequence_(scene.live(), output ? options_for(footage_format(*output, options), options) : options,
                    !output                                   ? Pixels::both
                    : footage_format(*output, options).linear ? Pixels::linear
                                                              : Pixels::color),
          threads_(options.threads) {}

    [[nodiscard]] size_t count() const { return sequence_.timeline().frames; }

    Frame render(size_t number) {
        return interruptibly(scene_, {}, [&](LiveScene& /*scene*/, const OnProgress& on_progress) {
            Frame taken;
            const auto keep = [&](size_t /*number*/, Frame frame) { taken = std::move(frame); };
            with_threads(threads_, [&] {
                settled_ = settled_ || sequence_.settle(on_progress);
                if (settled_) sequence_.render({&number, 1}, keep, on_progress);
            });
            return taken;
        });
    }

private:
    SharedScene& scene_;
    Sequence sequence_;
    int threads_;
    bool settled_ = false;
};

nb::tuple write_video(SharedScene& self, const std::filesystem::path& file, const RenderOptions& options,
                      double depth_scale, bool skip_existing, const Callback& callback) {
    return files_and_warnings(
        interruptibly(self, callback, [&](LiveScene& scene, const OnProgress& on_progress) {
            return render_video(scene, file, options, {{depth_scale}, skip_existing}, on_progress);
        }));
}

}  // namespace

void bind_sequences(nb::module_& module, nb::class_<SharedScene>& scene) {
    nb::class_<Frames>(module, "Frames")
        .def(nb::init<SharedScene&, const RenderOptions&, const std::optional<std::filesystem::path>&>(),
             nb::keep_alive<1, 2>())
        .def("count", &Frames::count)
        .def("render", &Frames::render);
    scene.def("write_video", &write_video);
}

}  // namespace halation::python
