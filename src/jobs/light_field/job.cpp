#include <halation/frame_io.h>
#include <halation/refocus.h>

#include "jobs/series.h"
#include "jobs/stopwatch.h"

namespace halation {
namespace {

void write_refocused(RefocusJob job, Pixels pixels, Report& report) {
    std::error_code ignored;
    if (equivalent(job.output, job.input, ignored))
        throw FileError(job.output, "will not write the picture over the light field");
    Stopwatch stopwatch;
    const LightField field = load_light_field(job.input);
    report.ms.load = stopwatch.lap();
    RenderOptions look;
    if (field.background) look.background = *field.background;
    look.background = job.options.background.value_or(look.background);
    job.options.background = options_for(output_format(job.output).value_or(OutputFormat()), look).background;
    const Frame frame = refocus(field, job.options, pixels);
    report.ms.render = stopwatch.lap();
    report.outputs = save(frame, job.output).files;
    report.ms.write = stopwatch.lap();
    report.frames.push_back({.files = report.outputs, .viewpoint = frame.viewpoint, .blank = frame.blank});
    report.blank = frame.blank, report.exposure = frame.exposure, report.spp = frame.spp;
}

}  // namespace

Report run(const RefocusJob& job) {
    RefocusJob named = job;
    std::error_code ignored;
    if (!job.output.has_filename() || is_directory(job.output, ignored))
        named.output /= job.input.filename().replace_extension(".png");
    check(job.options);
    const Pixels pixels = pixels_for(named.output);
    Report report{.input = job.input};
    try {
        write_refocused(std::move(named), pixels, report);
    } catch (const std::exception&) {
        report.error = failure_of(job.input);
    }
    return report;
}

}  // namespace halation
