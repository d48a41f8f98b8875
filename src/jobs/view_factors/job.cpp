#include <halation/view_factors.h>

#include "jobs/file_job.h"
#include "jobs/output_files.h"
#include "jobs/settings.h"
#include "jobs/view_factors/checks.h"

namespace halation::factors {
namespace {

void do_job(const ViewFactorJob& job, ViewFactorReport& found) {
    Report& report = found.report;
    Stopwatch stopwatch;
    const std::vector<Sensor> sensors =
        job.sensors.empty() ? std::vector<Sensor>() : load_sensors(job.sensors);
    const Scene scene = load(job.input, job.load);
    gather_warnings(scene.warnings, report.warnings, job.strict);
    std::vector<std::filesystem::path> sources = files_read(scene, job.options.render);
    if (!sensors.empty()) sources.push_back(job.sensors);
    const IsProtected is_source = is_among(sources);
    spare(is_source, job.output);
    report.ms.load = stopwatch.lap();

    if (sensors.empty()) {
        found.factors = view_factors(scene, job.options, job.on_progress);
    } else {
        found.light = irradiance(scene, sensors, {job.samples, job.options.render}, job.on_progress);
    }
    gather_warnings(sensors.empty() ? found.factors.warnings : found.light.warnings, report.warnings,
                    job.strict);
    report.stopped = found.factors.stopped || found.light.stopped;
    report.ms.render = stopwatch.lap();
    if (found.factors.rows() + found.light.lux.size() == 0) return;

    const std::filesystem::path file = report.stopped ? partial_name(job.output, is_source) : job.output;
    sensors.empty() ? save(found.factors, file) : save(found.light, sensors, file);
    report.outputs = {file};
    report.ms.write = stopwatch.lap();
}

}  // namespace
}  // namespace halation::factors

namespace halation {

ViewFactorReport run(const ViewFactorJob& job) {
    factors::check_table_format(job.output);
    factors::check_options(job.options);
    factors::check_options(SensorOptions{job.samples, {}});
    check_so_far(job.options.render);
    ViewFactorReport found;
    found.report.input = job.input;
    try {
        factors::do_job(job, found);
    } catch (const std::exception&) {
        found.report.error = failure_of(job.input);
    }
    return found;
}

}  // namespace halation
