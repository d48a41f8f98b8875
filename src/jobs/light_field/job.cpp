#include <halation/frame_io.h>
#include <halation/refocus.h>

#include "jobs/file_job.h"
#include "jobs/output_files.h"

namespace halation {
namespace {

void write_refocused(const RefocusJob& job, Report& report) {
    std::error_code ignored;
    if (equivalent(job.output, job.input, ignored))
        throw FileError(job.output, "will not write the picture over the light field");
    Stopwatch stopwatch;
    const LightField field = load_light_field(job.input);
    report.ms.load = stopwatch.lap();
    RenderOptions look;
    if (field.background) look.background = *field.background;
    RefocusOptions options = job.options;
    look.background = options.background.value_or(look.background);
    options.background = options_for(output_format(job.output).value_or(OutputFormat()), look).background;
    const Frame frame = refocus(field, options, pixels_for(job.output));
    report.ms.render = stopwatch.lap();
    report.outputs = save(frame, job.output).files;
    report.ms.write = stopwatch.lap();
    report.frames.push_back({.files = report.outputs, .camera = frame.camera, .blank = frame.blank});
    report.blank = frame.blank, report.exposure = frame.exposure, report.spp = frame.spp;
}

}  // namespace

Report run(const RefocusJob& job) {
    RefocusJob named = job;
    if (!job.output.has_filename() || is_folder(job.output))
        named.output /= job.input.filename().replace_extension(".png");
    check(job.options);
    (void)pixels_for(named.output);  // It refuses other formats.
    return report_on(named, write_refocused);
}

}  // namespace halation
