#include <halation/convert.h>
#include <halation/error.h>
#include <halation/kinematics.h>
#include <halation/simulation.h>

#include <algorithm>

#include "core/files.h"
#include "jobs/conversion.h"
#include "jobs/file_job.h"
#include "jobs/scene_atlas.h"
#include "jobs/settings.h"
#include "jobs/simulated.h"
#include "jobs/simulation/standins.h"
#include "scene/validate.h"

namespace halation {
namespace {

void add_atlas(Scene& scene, const ConvertJob& job) {
    AtlasOptions options = *job.unwrap;
    options.uv_set = std::max(options.uv_set, first_free_uv_set(scene));
    if (options.uv_set > 0 && extension_of(job.output) != ".glb")
        throw Error("its textures need their own UVs, and only .glb holds a second set for the atlas");
    unwrap_in_place(scene, options);
}

void convert(const ConvertJob& job, Report& report) {
    Stopwatch stopwatch;
    Scene scene = load_input(job.input, job);
    report.warnings = scene.warnings;
    check_settings(scene);
    if (!job.simulation.empty()) use_simulation(scene, job.simulation);
    if (const auto moment = moment_in(scene, job.animation, job.time, &report.warnings)) {
        validate(scene);
        SceneState state = simulated_state(scene, moment, job.on_progress);
        scene = posed_for_file(std::move(scene), std::move(state), report.warnings);
    }
    report.ms.load = stopwatch.lap();
    if (job.unwrap) {
        scene.warnings = report.warnings;
        add_atlas(scene, job);
        report.warnings = scene.warnings;
    }
    report.outputs = save_if(scene, job.output, [&](std::span<const std::string> warnings) {
                         gather_warnings(warnings, report.warnings, job.strict);
                         report.ms.prepare = stopwatch.lap();
                     }).files;
    report.ms.write = stopwatch.lap();
}

}  // namespace

Report run(const ConvertJob& job) {
    check_model_format(job.output);
    if (job.unwrap) check(*job.unwrap);
    if (job.unwrap && extension_of(job.output) == ".stl")
        throw std::invalid_argument("STL holds no UVs; unwrap into .glb, .obj or .ply");
    check_stream(job.input, job.in);
    return report_on(job, convert);
}

}  // namespace halation
