// A simulation's way to its files.
#include "jobs/simulation/outputs.h"

#include <halation/convert.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/files.h"
#include "image/codecs.h"
#include "jobs/conversion.h"
#include "jobs/idle_options.h"
#include "jobs/inputs.h"
#include "jobs/output_pattern.h"
#include "jobs/simulated.h"
#include "jobs/simulation/body_states.h"
#include "jobs/simulation/replay.h"
#include "jobs/simulation/standins.h"
#include "jobs/stopwatch.h"
#include "jobs/warnings.h"
#include "scene/bodies.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

// A liquid that was restored from a file gets its grids only with its next step.
bool lacks_grids(const simulate::Run& run) {
    for (size_t i = 0; run.ticks() > 0 && i < run.world().bodies.size(); ++i) {
        if (std::holds_alternative<body::Liquid>(run.world().bodies[i].body->kind) && run.grids(i).empty())
            return true;
    }
    return false;
}

class MotionWriter {
public:
    MotionWriter(simulate::Recording& recording, const MotionOrder& order, const OnProgress& on_progress,
                 SimulateReport& done)
        : recording_(recording),
          order_(order),
          done_(done),
          format_(motion_format(order.output)),
          // An animation has a key at its very end, so that it lasts as long as the frames do.
          frames_(order.timeline.frames + (format_ == MotionFormat::numbered ? 0 : 1)),
          end_(order.timeline.time_of(frames_ - 1)),
          is_source_(is_among(recording.scene().files)),
          tell_(on_way_to(end_, on_progress)) {}

    void write() {
        simulate::check_reachable(end_);
        check_names();
        if (format_ == MotionFormat::animation)
            replay_.emplace(recording_.scene(), recording_.world(), frames_);
        if (extension_of(order_.output) == ".npz")
            bodies_.emplace(recording_.scene(), recording_.animation());
        try {
            done_.stopped = !(format_ == MotionFormat::saved ? reach(end_)
                              : bodies_                      ? take_arrays(*bodies_)
                                                             : take_frames());
        } catch (const simulate::BlowUp&) {
            finish(false);
            throw;
        }
        finish(!done_.stopped);
    }

private:
    [[nodiscard]] fs::path name_of(size_t frame) const {
        return fill_in(order_.output.native(), "{name}", "{view}", frame_number(frame, frames_));
    }

    void check_names() const {
        const auto spare_sources = [&](const fs::path& file) {
            spare(is_source_, file);
            if (is_folder(file)) throw FileError(file, "cannot write: it is a folder");
        };
        for (size_t i = 0; i < (format_ == MotionFormat::numbered ? frames_ : 1); ++i)
            spare_sources(name_of(i));
        if (!order_.checkpoint.empty()) spare_sources(order_.checkpoint);
    }

    bool carry_on(double seconds) {
        unsaved_ms_ += since_saved_.lap();
        if (unsaved_ms_ > saving_interval_ms_) save_checkpoint();
        return !tell_ || tell_(seconds);
    }

    bool reach(double seconds) {
        Stopwatch stopwatch;
        const bool is_there = carry_on(std::min(seconds, std::max(recording_.end(), 0.0))) &&
                              recording_.cover(order_.needs_past ? 0 : seconds, seconds,
                                               [this](double now) { return carry_on(now); });
        done_.ms.render += stopwatch.lap();
        return is_there;
    }

    bool take_frames() {
        for (size_t frame = 0; frame < frames_; ++frame) {
            const double seconds = order_.timeline.time_of(frame);
            if (!reach(seconds)) return false;
            Stopwatch stopwatch;
            replay_ ? replay_->add(recording_.state_at(seconds)) : write_mesh(name_of(frame), seconds);
            if (!order_.needs_past) recording_.forget_before(seconds);
            done_.ms.write += stopwatch.lap();
        }
        return true;
    }

    // The past has no velocities or grids, so a tick that the recording has passed takes a run of its own.
    // Null if it was stopped.
    const simulate::Run* run_at(int64_t ticks) {
        if (const simulate::Run& present = recording_.present();
            present.ticks() < ticks || (present.ticks() == ticks && !lacks_grids(present))) {
            const auto on_way = [this](double now) {
                if (!order_.needs_past) recording_.forget_before(now);
                return carry_on(now);
            };
            return recording_.run_to(ticks, on_way) ? &recording_.present() : nullptr;
        }
        if (!rerun_) rerun_.emplace(recording_.scene(), recording_.animation()), done_.reused = 0;
        for (; rerun_->ticks() < ticks; rerun_->step()) {
            if (!carry_on(double(rerun_->ticks()) * simulate::tick)) return nullptr;
        }
        return &*rerun_;
    }

    bool take_arrays(const BodyStates& bodies) {
        for (size_t frame = format_ == MotionFormat::ending ? frames_ - 1 : 0; frame < frames_; ++frame) {
            const fs::path file = name_of(frame);
            if (keeps(file)) continue;
            Stopwatch stopwatch;
            const simulate::Run* run =
                run_at(std::llround(std::max(order_.timeline.time_of(frame), 0.0) / simulate::tick));
            done_.ms.render += stopwatch.lap();
            if (run == nullptr) return false;
            write_encoded(file, bodies.encode(*run));
            done_.outputs.push_back(file);
            done_.ms.write += stopwatch.lap();
        }
        return true;
    }

    bool keeps(const fs::path& file) {
        if (!order_.skip_existing || !is_there(file)) return false;
        done_.outputs.push_back(file), ++done_.kept;
        return true;
    }

    void write_mesh(const fs::path& file, double seconds) {
        if (keeps(file)) return;
        std::vector<std::string> warnings;
        const Scene scene = posed_for_file(recording_.scene(), recording_.state_at(seconds), warnings);
        const bool is_empty =
            std::ranges::all_of(scene.meshes, [](const Mesh& mesh) { return mesh.positions.empty(); });
        if (is_empty) warnings.emplace_back("frames that have no mesh are not written");
        note(warnings);
        if (is_empty) return;
        const SavedModel saved = save(scene, file);
        std::ranges::copy(saved.files, std::back_inserter(done_.outputs));
        note(saved.warnings);
    }

    void write_animation(const fs::path& file) {
        std::vector<std::string> warnings;
        const EncodedModel model =
            glb_of(std::move(*replay_).finish(recording_.animation(), warnings), file, {});
        note(warnings), note(model.warnings);
        write_file(file, model.bytes);
        done_.outputs.push_back(file);
    }

    void note(std::span<const std::string> warnings) {
        gather_warnings(warnings, done_.warnings, order_.strict);
    }

    // Each time writes all of it, so a large one is saved less often.
    void save_checkpoint() {
        if (!order_.checkpoint.empty() && (saved_end_ != recording_.end() || saved_end_ < 0)) {
            recording_.save(order_.checkpoint);
            saved_end_ = recording_.end();
        }
        unsaved_ms_ = 0, saving_interval_ms_ = std::max(saving_interval_ms_, 20 * since_saved_.lap());
    }

    void finish(bool is_whole) {
        Stopwatch stopwatch;
        done_.seconds = std::max(recording_.end(), 0.0);
        since_saved_.lap();
        save_checkpoint();
        if (format_ == MotionFormat::saved) done_.outputs.push_back(order_.output);
        if (replay_ && !replay_->empty())
            write_animation(is_whole ? order_.output : partial_name(order_.output, is_source_));
        done_.ms.write += stopwatch.lap();
    }

    simulate::Recording& recording_;
    const MotionOrder& order_;
    SimulateReport& done_;
    const MotionFormat format_;
    const size_t frames_;
    const double end_;
    const IsProtected is_source_;
    const simulate::CarryOn tell_;
    std::optional<Replay> replay_;
    std::optional<BodyStates> bodies_;
    std::optional<simulate::Run> rerun_;
    Stopwatch since_saved_;
    double unsaved_ms_ = 0, saving_interval_ms_ = 60'000;
    double saved_end_ = done_.reused > 0 ? done_.reused : -1;
};

}  // namespace

MotionFormat motion_format(const fs::path& output) {
    const std::string extension = extension_of(output);
    const bool is_numbered = output.native().find("{frame}") != std::string::npos;
    if (!is_numbered && extension == ".sim") return MotionFormat::saved;
    if (!is_numbered && extension == ".glb") return MotionFormat::animation;
    if (!is_numbered && extension == ".npz") return MotionFormat::ending;
    if (is_numbered && (extension == ".npz" || is_model_format(output))) return MotionFormat::numbered;
    throw std::invalid_argument(
        printable(fmt::format("output '{}' must end in .glb, .npz or .sim, or else have {{frame}} in it and "
                              "end in .npz, {}; for a video, use render",
                              output.string(), model_formats())));
}

void require_bodies(const Scene& scene) {
    if (!has_simulation(scene))
        throw Error(
            R"(there is nothing to simulate; give an object a body, as in body = { kind = "rigid" })");
}

std::vector<std::string> unheeded_in_motion(const Scene& scene, const RenderOptions& given) {
    constexpr std::array<std::string_view, 5> heeded{"time", "animation", "duration", "fps", "threads"};
    return unheeded_options(scene, given, "a simulation", heeded);
}

void write_motion(simulate::Recording& recording, const MotionOrder& order, const OnProgress& on_progress,
                  SimulateReport& done) {
    MotionWriter(recording, order, on_progress, done).write();
}

}  // namespace halation
