#include <halation/simulation.h>

#include "core/parallel.h"
#include "jobs/file_job.h"
#include "jobs/output_pattern.h"
#include "jobs/settings.h"
#include "jobs/simulation/outputs.h"
#include "scene/validate.h"
#include "simulate/fingerprint.h"

namespace halation {
namespace {

// An output that is of other physics is replaced, as any output is. A checkpoint was named to be gone on
// from.
simulate::Tape tape_to_continue(const SimulateJob& job, const std::filesystem::path& file,
                                uint64_t fingerprint, SimulateReport& report) {
    if (std::error_code ignored; file.empty() || !exists(file, ignored)) return {};
    simulate::Tape tape(file);
    if (tape.fingerprint == fingerprint) return tape;
    if (!job.checkpoint.empty())
        throw FileError(file,
                        "this checkpoint is of other bodies, obstacles, animation or forces; delete it to "
                        "start again");
    report.warnings.push_back(printable(file.string() + " was of other physics, so it is simulated anew"));
    return {};
}

void simulate_file(const SimulateJob& job, SimulateReport& report) {
    Stopwatch stopwatch;
    const Scene scene = load_input(job.input, job);
    report.warnings = scene.warnings;
    validate(scene);
    require_bodies(scene);
    const RenderOptions options = with_settings(scene, job.options);
    gather_warnings(unheeded_in_motion(scene, job.options), report.warnings);
    const uint32_t animation = options.animation ? find_animation(scene.animations, *options.animation) : 0;
    MotionOrder order{
        .output = fill_in(job.output.native(), job.input == "-" ? "stdin" : job.input.stem().native(),
                          "{view}", "{frame}"),
        .timeline = report.timeline.emplace(timeline_of(scene, job.options)),
        .checkpoint = job.checkpoint,
        .strict = job.strict,
        .skip_existing = job.skip_existing};
    if (motion_format(order.output) == MotionFormat::saved) order.checkpoint = order.output;
    order.needs_past = !order.checkpoint.empty();
    simulate::check_reachable(order.timeline.time_of(order.timeline.frames));
    simulate::Tape earlier =
        tape_to_continue(job, order.checkpoint, simulate::fingerprint_of(scene, animation), report);
    if (job.strict) refuse_warnings(report.warnings);
    report.ms.load = stopwatch.lap();

    simulate::Recording recording(scene, animation, std::move(earlier));
    report.reused = std::max(recording.end(), 0.0);
    report.ms.prepare = stopwatch.lap();
    write_motion(recording, order, job.on_progress, report);
}

}  // namespace

SimulateReport run(const SimulateJob& job) {
    const MotionFormat format = motion_format(job.output);
    check_so_far(job.options);
    if (!job.checkpoint.empty() && format == MotionFormat::saved)
        throw std::invalid_argument("a .sim output is its own checkpoint");
    if (!job.checkpoint.empty() && job.checkpoint.extension() != ".sim")
        throw std::invalid_argument("checkpoint must end in .sim");
    if (job.skip_existing && format != MotionFormat::numbered)
        throw std::invalid_argument("skip-existing needs an output with {frame} in it");
    check_stream(job.input, job.in);
    SimulateReport report;
    with_threads(job.options.threads, [&] { report = report_on(job, simulate_file); });
    return report;
}

}  // namespace halation
