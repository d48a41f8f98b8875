#include <halation/error.h>
#include <halation/view_factors.h>

#include <fmt/format.h>

#include <algorithm>

#include "jobs/inputs.h"
#include "jobs/settings.h"
#include "jobs/stopwatch.h"
#include "jobs/view_factors/checks.h"

namespace halation::factors {
namespace {

void do_job(const ViewFactorJob& job, ViewFactorReport& found) {
    Report& report = found.report;
    Stopwatch stopwatch;
    const auto warn = [&](const std::vector<std::string>& warnings) {
        std::ranges::copy(warnings, std::back_inserter(report.warnings));
        if (job.strict && !report.warnings.empty())
            throw Error(fmt::format("a warning counts as an error: {}", report.warnings.front()));
    };
    const std::vector<Sensor> sensors =
        job.sensors.empty() ? std::vector<Sensor>() : load_sensors(job.sensors);
    const Scene scene = load(job.input, job.load);
    warn(scene.warnings);
    std::vector<std::filesystem::path> sources = files_read(scene, job.options.render);
    if (!sensors.empty()) sources.push_back(job.sensors);
    const auto is_source = [&](const std::filesystem::path& file) {
        return std::ranges::count(sources, resolved(file), resolved) > 0;
    };
    if (is_source(job.output)) throw FileError(job.output, "is one of the inputs, so it is not replaced");
    report.ms.load = stopwatch.lap();

    if (sensors.empty()) {
        found.factors = view_factors(scene, job.options, job.on_progress);
    } else {
        found.light = irradiance(scene, sensors, {job.samples, job.options.render}, job.on_progress);
    }
    warn(sensors.empty() ? found.factors.warnings : found.light.warnings);
    report.stopped = found.factors.stopped || found.light.stopped;
    report.ms.render = stopwatch.lap();
    if (found.factors.rows() + found.light.lux.size() == 0) return;

    std::filesystem::path file = job.output;
    while (report.stopped && (file == job.output || is_source(file)))
        file.replace_extension(".partial" + file.extension().string());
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
