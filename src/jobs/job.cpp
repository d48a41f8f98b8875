#include <halation/error.h>
#include <halation/job.h>

#include <fmt/format.h>

#include <algorithm>

#include "core/parallel.h"
#include "jobs/output_names.h"
#include "jobs/picture.h"
#include "jobs/stopwatch.h"

namespace halation {
namespace {

RenderOptions options_for(OutputFormat format, RenderOptions options) {
    constexpr Rgba8 light_grey{232, 232, 232, 255};
    if (!format.has_alpha && options.background == decltype(options.background)(Background::transparent))
        options.background = light_grey;
    return options;
}

void render_file(const RenderJob& job, OutputNames& names, std::optional<Environment>& environment,
                 Report& report) {
    Stopwatch stopwatch;
    if (!environment) environment = load_environment(job.options);
    const Scene scene = load(report.input, job.load);
    report.warnings = scene.warnings;
    std::filesystem::path output = names.claim(report.input, scene.files);
    const auto is_empty = [](const Mesh& mesh) {
        return mesh.triangles.empty() && mesh.lines.empty() && mesh.points.empty();
    };
    if (std::ranges::all_of(scene.meshes, is_empty)) {
        throw Error(fmt::format("it has no triangles, lines or points{}",
                                scene.warnings.empty() ? "" : "; " + scene.warnings.front()));
    }
    report.ms.load = stopwatch.lap();

    const bool linear = names.format().linear;
    const RenderOptions options = options_for(names.format(), job.options);
    const Frame frame = render({*instruction_sets().front().kernels, scene, options, job.on_progress},
                               *environment, linear ? Pixels::linear : Pixels::color);
    if (frame.stopped) output = names.claim_partial(output);
    report.spp = frame.spp;
    report.ms.prepare = frame.ms.prepare;
    report.ms.render = frame.ms.render;
    report.exposure = frame.exposure;
    report.blank = frame.blank;
    report.warnings.insert(report.warnings.end(), frame.warnings.begin(), frame.warnings.end());
    if (frame.blank) report.warnings.emplace_back("nothing shows in the picture; try another camera or view");
    if (job.strict && !report.warnings.empty())
        throw Error(fmt::format("a warning counts as an error: {}", report.warnings.front()));

    stopwatch.lap();
    if (linear) {
        save(frame.linear, output);
    } else {
        save(frame.color, output);
    }
    report.outputs = {output};
    report.ms.write = stopwatch.lap();
}

}  // namespace

bool run(const RenderJob& job, const std::function<void(const Report&)>& on_done) {
    check(job.options);
    OutputNames names(job);
    std::optional<Environment> environment;
    bool all_done = true;
    for (const std::filesystem::path& input : job.inputs) {
        if (job.on_progress && !job.on_progress({0, 0})) return false;
        Report report;
        report.input = input;
        try {
            with_threads(job.options.threads, [&] { render_file(job, names, environment, report); });
        } catch (const FileError& error) {
            report.error = error.what();
        } catch (const std::bad_alloc&) {
            report.error = FileError(input, "there is not enough memory").what();
        } catch (const std::exception& error) {
            report.error = FileError(input, error.what()).what();
        }
        all_done = all_done && !report.error;
        on_done(report);
    }
    return all_done;
}

}  // namespace halation
