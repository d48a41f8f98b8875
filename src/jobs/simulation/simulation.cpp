#include <halation/simulation.h>

#include <fmt/format.h>

#include <cmath>

#include "core/parallel.h"
#include "jobs/inputs.h"
#include "jobs/simulated.h"
#include "jobs/simulation/body_states.h"
#include "jobs/simulation/outputs.h"
#include "scene/bodies.h"
#include "scene/validate.h"

namespace halation {
namespace {

static_assert(Simulation::tick == simulate::tick);

Scene fit_to_simulate(Scene scene, uint32_t animation) {
    validate(scene);
    require_bodies(scene);
    check_moment(scene, {animation, 0});
    return scene;
}

void check_body_index(size_t index, size_t count) {
    if (index >= count)
        throw std::invalid_argument(fmt::format("there is no body {}; the scene has {}", index, count));
}

}  // namespace

struct Simulation::State {
    State(Scene given, uint32_t animation)
        : scene(fit_to_simulate(std::move(given), animation)),
          bodies(scene, animation),
          recording(scene, animation) {
        recording.cover(0, 0);
    }

    const Scene scene;
    const BodyStates bodies;
    simulate::Recording recording;
    double spare_ticks = 0;
};

Simulation::Simulation(Scene scene, uint32_t animation)
    : state_(std::make_unique<State>(std::move(scene), animation)) {
    (void)time();  // A saved simulation that cannot be continued is refused at once.
}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

double Simulation::time() const {
    return double(state_->recording.present().ticks()) / simulate::ticks_per_second;
}

bool Simulation::step(double seconds, const OnProgress& on_progress) {
    if (!(seconds >= 0))
        throw std::invalid_argument(fmt::format("seconds must be 0 or more, not {:g}", seconds));
    const double end = time() + seconds;
    simulate::check_reachable(end);
    const double ticks = seconds * simulate::ticks_per_second + state_->spare_ticks,
                 whole = std::floor(ticks + 1e-6);
    state_->spare_ticks = ticks - whole;
    return state_->recording.run_to(state_->recording.present().ticks() + int64_t(whole),
                                    on_way_to(end, on_progress));
}

size_t Simulation::body_count() const { return state_->recording.world().bodies.size(); }

std::vector<FluidGrid> Simulation::grids(size_t index) const {
    check_body_index(index, body_count());
    return state_->recording.present().grids(index);
}

BodyState Simulation::body(size_t index) const {
    check_body_index(index, body_count());
    return state_->bodies.of(state_->recording.present(), index);
}

Scene Simulation::posed(std::optional<double> seconds) {
    simulate::Recording& recording = state_->recording;
    if (seconds && !(*seconds <= time() + 1e-9)) {
        throw std::invalid_argument(
            fmt::format("the simulation is at {:g} s, and has yet to reach {:g}", time(), *seconds));
    }
    if (seconds && *seconds <= recording.end()) return posed_in(state_->scene, recording.state_at(*seconds));
    SceneState now = state_at(state_->scene, Moment{recording.animation(), time()});
    recording.present().show(recording.present().states(), now);
    return posed_in(state_->scene, std::move(now));
}

SimulationFiles Simulation::save(const std::filesystem::path& output, const RenderOptions& options,
                                 const OnProgress& on_progress) {
    const Scene& scene = state_->scene;
    RenderOptions timing = options;
    if (!scene.animations.empty()) timing.animation = std::to_string(state_->recording.animation());
    const double so_far = state_->recording.end() - options.time.value_or(0),
                 fps = with_settings(scene, options).fps;
    if (!options.duration && so_far > 0)
        timing.duration = std::max(std::floor(so_far * fps + 1e-6), 1.0) / fps;
    const MotionFormat format = motion_format(output);
    MotionOrder order{output, timeline_of(scene, timing), format == MotionFormat::saved ? output : ""};
    if (format == MotionFormat::ending && !options.duration)
        order.timeline = {.frames = 0, .start = options.time.value_or(time())};
    SimulateReport done;
    done.warnings = unheeded_in_motion(scene, options);
    with_threads(options.threads, [&] { write_motion(state_->recording, order, on_progress, done); });
    return {std::move(done.outputs), std::move(done.warnings), done.stopped};
}

double playing_time(const Scene& scene, uint32_t animation) {
    const bool has_animation = animation < scene.animations.size();
    if (!has_simulation(scene)) return has_animation ? duration(scene.animations[animation]) : 0;
    RenderOptions options;
    if (has_animation) options.animation = std::to_string(animation);
    const Timeline video = timeline_of(scene, options);
    return video.time_of(video.frames);
}

void use_simulation(Scene& scene, const std::filesystem::path& file) {
    require_bodies(scene);
    Physics physics = scene.physics ? *scene.physics : Physics();
    physics.saved = absolute(file);
    scene.physics = std::make_shared<Physics>(std::move(physics));
}

}  // namespace halation
