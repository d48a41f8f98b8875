// On a turntable the camera, the sky and the lamps go round together, and the model stays. That looks the
// same as the model turning, but nothing on the stage is built again, and layers keep the file's coordinates.
#include "jobs/sequence.h"

#include <halation/transform.h>

#include <algorithm>
#include <numeric>

#include "core/parallel.h"
#include "jobs/antialiasing.h"
#include "jobs/camera_options.h"
#include "jobs/settings.h"
#include "jobs/stopwatch.h"
#include "jobs/sweep.h"
#include "jobs/turned_lights.h"
#include "scene/bodies.h"
#include "simulate/recording.h"

namespace halation {

Sequence::Sequence(LiveScene& scene, RenderOptions options, Pixels pixels)
    : live_(scene),
      scene_(scene.scene()),
      staged_(Backstage::staged(scene)),
      time_keeper_(staged_),
      options_(std::move(options)),
      pixels_(pixels),
      timeline_(timeline_of(scene_, options_)),
      environment_(Backstage::environment(scene, options_)),
      up_(upright(options_.up.value_or(scene_.up))[1]) {
    if (options_.checkpoint)
        throw std::invalid_argument("a checkpoint serves one picture only; frames resume with skip-existing");
    staged_.check(scene_);
    continuity_.spin_axis = up_;
    if (options_.turntable)
        continuity_.spin_rate = glm::radians(-360.0) * timeline_.fps / double(timeline_.frames);
    if (options_.aa == Antialiasing::taa && options_.renderer != Renderer::path && !options_.diagnostic &&
        !options_.f_number && !bends_rays(options_))
        history_ = std::make_unique<History>(samples_per_pixel(options_));
    continuity_.history = history_.get();
}

Sequence::~Sequence() {
    if (fallen_) staged_.forget_pose();
}

bool Sequence::moves() const {
    return options_.turntable || animation_length(scene_, options_) > 0 || runs_by_itself(scene_);
}

std::optional<Moment> Sequence::moment_of(size_t number) const {
    return moment_at(scene_, options_, timeline_.time_of(number));
}

const Stage& Sequence::stage_at(size_t number) {
    staged_.set_time(moment_of(number));
    staged_.update(scene_, needs_of(scene_, options_, is_ray_tracer(options_.renderer)));
    erase_strokes(staged_.stage);
    return staged_.stage;
}

// Whether the stage has anything to frame. What has fallen away no longer counts, nor coarsens the shadows.
bool Sequence::has_subject() {
    return !staged_.stage.instances.empty() && (!fallen_ || fallen_->leave_out(staged_.stage, staged_.pose));
}

bool Sequence::simulate_all(const OnProgress& on_progress) {
    const double end = timeline_.time_of(timeline_.frames - 1);
    simulate::Recording* recording = staged_.simulated.recording(scene_, moment_of(0));
    if (recording == nullptr) return true;
    try {
        if (!recording->cover(timeline_.start, end, on_way_to(end, on_progress))) return false;
    } catch (const simulate::BlowUp&) {
        if (recording->end() < timeline_.start) throw;
        reached_ = std::max<size_t>(size_t((recording->end() - timeline_.start) * timeline_.fps), 1);
    }
    Fallen fallen(recording->world());
    for (const size_t number : some_frames())
        fallen.survey(stage_at(number), staged_.pose, 4 * number > 3 * (reached_ - 1));
    fallen_ = std::move(fallen);
    return true;
}

// The last frame stops one step short of the first, so that they loop.
double Sequence::degrees_at(size_t number) const {
    return options_.turntable ? -360.0 * double(number % timeline_.frames) / double(timeline_.frames) : 0;
}

Mat4d Sequence::turn_at(size_t number) const {
    return translation(continuity_.pivot) * rotation(up_, glm::radians(degrees_at(number))) *
           translation(-continuity_.pivot);
}

RenderOptions Sequence::options_at(size_t number) const {
    RenderOptions options = options_;
    options.time.reset();  // The stage has it.
    options.env_rotation += degrees_at(number);
    // Noise that stood still would look like dirt on the lens. Radiosity's is on the surfaces, and would
    // flicker.
    if (options.renderer != Renderer::radiosity) options.seed += int(number);
    return options;
}

// Spread evenly, from the first to the last.
std::vector<size_t> Sequence::some_frames() const {
    std::vector<size_t> numbers(std::min<size_t>(reached_, 12));
    for (size_t i = 1; i < numbers.size(); ++i) numbers[i] = i * (reached_ - 1) / (numbers.size() - 1);
    return numbers;
}

Box3d Sequence::rough_box() {
    const Mat3d axes(1);
    Box3d box;
    for (const size_t number : some_frames()) {
        const Stage& stage = stage_at(number);
        if (!has_subject()) continue;
        box.add(stage.origin + Vec3d(reach(stage, {axes[0], axes[1], axes[2], axes[2]})));
        box.add(stage.origin - Vec3d(reach(stage, {-axes[0], -axes[1], -axes[2], -axes[2]})));
    }
    return box.empty() ? Box3d{Vec3d(0), Vec3d(0)} : box;
}

// Each pose is looked at once, for all the frames that have it.
bool Sequence::frame_all(const OnProgress& on_progress) {
    const Box3d box = rough_box();
    const Vec3d middle = box.center();
    continuity_.pivot = options_.target.value_or(middle);
    const Stage& first_stage = stage_at(0);
    if (options_.turntable) continuity_.lights_beside = lights_beside(staged_.pose, box);
    const bool by_file = file_camera(staged_.pose, options_).has_value();
    const bool automatic = !by_file && (!options_.eye || options_.ortho);

    const Mat3d axes = aimed_axes(scene_, staged_.pose, first_stage, options_, middle);
    Sweep sweep(middle, axes, options_);
    for (size_t number = 0; number < reached_ && (automatic || options_.ground);) {
        if (on_progress && !on_progress({0, 0})) return false;
        const Stage& stage = stage_at(number);
        std::vector<Mat4d> turns;
        for (; number < reached_ && moment_of(number) == staged_.time(); ++number) {
            if (turns.empty() || options_.turntable) turns.push_back(turn_at(number));
        }
        if (!has_subject()) continue;
        if (automatic) sweep.add(stage, turns);
        if (options_.ground)
            continuity_.ground =
                std::min(continuity_.ground, dot(stage.origin, up_) + ground_height(stage, up_));
    }
    if (!by_file) framing_ = placed_camera(sweep.bulk(), axes, options_);
    return true;
}

double Sequence::meter_all() {
    const auto is_in_doubt = [&](size_t number) {
        const Stage& stage = stage_at(number);
        return needs_metering(stage, view_from(camera_of(number), stage), options_);
    };
    if (std::ranges::none_of(some_frames(), is_in_doubt)) return 0;
    LightMeter meter;
    for (const size_t number : some_frames()) {
        const Shot shot = go_to(number);
        read_light({fastest<Kernels>(), scene_, options_at(number), {}, Techniques::both, &continuity_},
                   staged_, environment_, shot, meter);
    }
    return meter.stops();
}

bool Sequence::settle(const OnProgress& on_progress) {
    if (!simulate_all(on_progress) || !frame_all(on_progress)) return false;
    if (!fixed_exposure(options_, pixels_)) metered_exposure_ = meter_all();
    return true;
}

Camera Sequence::camera_of(size_t number) {
    if (!framing_) stage_at(number);
    Camera camera = framing_ ? *framing_ : file_camera(staged_.pose, options_).value_or(Camera());
    if (options_.turntable) camera.opengl_camera_to_world = turn_at(number) * camera.opengl_camera_to_world;
    return camera;
}

Shot Sequence::go_to(size_t number) {
    Shot shot{.metered_exposure = metered_exposure_};
    if (std::ranges::count(options_.layers, "flow") > 0) {
        shot.flow_camera = camera_of(number + 1);
        staged_.set_time(moment_of(number + 1));
        shot.flow_pose = live_.snapshot();
    }
    shot.camera = camera_of(number);
    staged_.set_time(moment_of(number));
    if (fallen_) stage_at(number), (void)has_subject();
    continuity_.turn = turn_at(number);
    return shot;
}

Frame Sequence::draw(size_t number, const OnProgress& on_progress) {
    Stopwatch stopwatch;
    const Shot shot = go_to(number);
    const double posing = stopwatch.lap();
    Frame frame;
    take_pictures(
        {fastest<Kernels>(), scene_, options_at(number), on_progress, Techniques::both, &continuity_},
        staged_, environment_, pixels_, {&shot, 1}, {},
        [&](size_t /*index*/, Frame taken) { frame = std::move(taken); });
    frame.ms.prepare += posing;
    return frame;
}

// First come the earlier frames that it needs and the history lacks.
Frame Sequence::draw_with_history(size_t number, const OnProgress& on_progress) {
    const size_t steps = history_->seek(number);
    Frame frame;
    for (size_t step = 0; step < steps; ++step) {
        const OnProgress of_step = [&](const Progress& picture) {
            return on_progress({(double(step) + picture.done) / double(steps), 0});
        };
        if (step > 0 && !of_step({0, 0})) return {.stopped = true};
        const Timings before = frame.ms;
        frame = draw(history_->next_frame(), of_step);
        if (frame.stopped) break;
        history_->advance(live_.snapshot(), frame.camera);
        frame.ms.prepare += before.prepare, frame.ms.render += before.render;
    }
    return frame;
}

bool Sequence::render(std::span<const size_t> numbers, const OnFrame& on_frame,
                      const OnProgress& on_progress) {
    Countdown countdown;
    size_t finished = 0;
    const OnProgress overall = [&](const Progress& picture) {
        const double done = (double(finished) + picture.done) / double(numbers.size());
        return !on_progress || on_progress(countdown.at(done));
    };
    for (; finished < numbers.size() && overall({0, 0}); ++finished) {
        const size_t number = numbers[finished];
        Frame frame = history_ ? draw_with_history(number, overall) : draw(number, overall);
        if (frame.stopped) break;
        on_frame(number, std::move(frame));
    }
    return finished == numbers.size();
}

void render_frames(LiveScene& scene, const RenderOptions& options, Pixels pixels, const OnFrame& on_frame,
                   const OnProgress& on_progress) {
    const RenderOptions all = with_settings(scene.scene(), options);
    check(all);
    with_threads(all.threads, [&] {
        Sequence sequence(scene, all, pixels);
        std::vector<size_t> numbers(sequence.timeline().frames);
        std::iota(numbers.begin(), numbers.end(), 0);
        if (sequence.settle(on_progress)) sequence.render(numbers, on_frame, on_progress);
    });
}

}  // namespace halation
