#include "formats/scene_file/tracks.h"

#include <halation/transform.h>

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <set>

#include "animate/keys.h"
#include "formats/scene_file/placement.h"
#include "scene/graft.h"
#include "scene/properties.h"

namespace halation::scene_file {
namespace {

// Catmull and Rom's slopes: from the key before to the key after. A loop that closes has no ends.
std::vector<double> with_slopes(const Track& track, size_t width, bool loops) {
    const std::vector<double>&times = track.times, &values = track.values;
    const size_t last = times.size() - 1;
    const bool closed = loops && last > 1 &&
                        std::ranges::equal(std::span(values).first(width), std::span(values).last(width));
    std::vector<double> result(3 * values.size());
    for (size_t i = 0; i <= last; ++i) {
        const bool wraps = closed && (i == 0 || i == last);
        const size_t before = wraps ? last - 1 : std::max<size_t>(i, 1) - 1,
                     after = wraps ? 1 : std::min(i + 1, last);
        const double span = times[after] - times[before] + (wraps ? times[last] - times[0] : 0);
        for (size_t k = 0; k < width; ++k) {
            const double slope =
                span > 0 ? (values[after * width + k] - values[before * width + k]) / span : 0;
            result[3 * i * width + k] = result[(3 * i + 2) * width + k] = slope;
            result[(3 * i + 1) * width + k] = values[i * width + k];
        }
    }
    return result;
}

// It has no times if no keyframe has `source`.
Track track_of(const Action& action, std::string_view source, Track track = {}) {
    std::vector<const std::vector<double>*> values;
    size_t width = 0;
    for (const Keyframe& key : action.keys) {
        const auto found = key.values.find(source);
        if (found == key.values.end()) continue;
        track.times.push_back(key.time), values.push_back(&found->second);
        width = std::max(width, found->second.size());
    }
    track.values.resize(values.size() * width);
    for (size_t i = 0; i < values.size(); ++i) {
        const std::span value(&track.values[i * width], width);
        std::ranges::copy(*values[i], value.begin());
        // A quaternion and its negative are one rotation, and a curve must join the nearer of them.
        if (source == "rotation" && i > 0 &&
            dot(unit_quaternion(value), unit_quaternion({&track.values[4 * i - 4], 4})) < 0)
            std::ranges::transform(value, value.begin(), std::negate());
    }
    track.interpolation =
        source == "visible" || values.size() < 2 ? Interpolation::step : action.interpolation;
    if (track.interpolation == Interpolation::cubic)
        track.values = with_slopes(track, width, action.loop == true);
    return track;
}

std::optional<Vec3d> vector_at(const Track& track, double seconds) {
    if (track.times.empty()) return std::nullopt;
    std::vector<double> value;
    sample(track, seconds, value);
    return Vec3d(value[0], value[1], value[2]);
}

// A rotation that slerp cannot follow, in so many steps from each of these times to the next.
Track sampled_rotation(uint32_t node, const std::set<double>& times, int steps,
                       const std::function<Mat4d(double)>& rotation_at) {
    Track track{.index = node, .property = "rotation"};
    const auto add = [&](double time, double seen_at) {
        const Quat quaternion = quat_cast(rotation_at(seen_at));
        track.times.push_back(time);
        track.values.insert(track.values.end(), {quaternion.x, quaternion.y, quaternion.z, quaternion.w});
    };
    for (auto from = times.begin(), to = std::next(from); to != times.end(); from = to++) {
        for (int i = 0; i < steps; ++i) {
            const double time = std::lerp(*from, *to, double(i) / steps);
            add(time, time);
        }
        add(*to, std::nextafter(*to, *from));  // There may be a jump.
    }
    add(*times.rbegin(), *times.rbegin());
    return track;
}

// The most that any angle changes from one key to the next; 0 unless every rotation is written in this way.
double widest_swing(const Action& action, std::string_view notation) {
    const std::vector<double>* last = nullptr;
    double widest = 0;
    for (const Keyframe& key : action.keys) {
        if (!key.values.contains("rotation")) continue;
        const auto angles = key.values.find(notation);
        if (angles == key.values.end()) return 0;
        for (size_t i = 0; last != nullptr && i < 3; ++i)
            widest = std::max(widest, std::abs(angles->second[i] - (*last)[i]));
        last = &angles->second;
    }
    return widest;
}

}  // namespace

void add_track(Animation& animation, const Action& action, Track track, std::string_view source) {
    const std::string name(source.empty() ? track.property : source);
    if (action.has(name)) animation.tracks.push_back(track_of(action, name, std::move(track)));
}

void add_rotation(Animation& animation, const Action& action, uint32_t node) {
    const bool in_angles = widest_swing(action, "angles") > 0;
    const double swing = widest_swing(action, in_angles ? "angles" : "turn");
    if (swing < 180) {
        add_track(animation, action, {.index = node, .property = "rotation"});
        return;
    }
    if (swing > 1e6) action.place.fail("from one key to the next, it may turn a million degrees at most");
    const Track angles = track_of(action, in_angles ? "angles" : "turn");
    const std::set times(angles.times.begin(), angles.times.end());
    if (swing * double(times.size()) > 1e8) action.place.fail("it turns too often; let fewer keys loop");
    animation.tracks.push_back(sampled_rotation(node, times, 64 + int(swing / 30), [&](double time) {
        return (in_angles ? from_angles : from_turn)(*vector_at(angles, time));
    }));
}

void Aim::start_from(const Action& action, bool has_position, bool has_aim) {
    if (!has_position) position = action.first("translation").value_or(position);
    if (has_aim) return;
    if (action.has("target") || action.has("direction")) target = action.first("target");
    direction = action.first("direction").value_or(direction);
    if (!action.path || !action.path->faces_along) return;
    const BezierChain& path = action.path->path;
    if (const Vec3d ahead = point_at_length(path, 1e-4 * arc_length(path)) - point_at_length(path, 0);
        length(ahead) > 0)
        direction = ahead, target.reset();
}

Mat4d Aim::transform() const {
    const Vec3d ahead = target && *target != position ? *target - position : direction;
    return translation(position) * look_at(Vec3d(0), length(ahead) > 0 ? ahead : Aim().direction, up);
}

void add_aimed_motion(Animation& animation, const Action& action, const Aim& aim, uint32_t node) {
    add_track(animation, action, {.index = node, .property = "translation"});
    const Track positions = track_of(action, "translation"), targets = track_of(action, "target"),
                directions = track_of(action, "direction");
    const std::optional<PathMotion>& path = action.path;
    const int aims =
        int(action.has("target")) + int(action.has("direction")) + int(path && path->faces_along);
    if (aims > 1) action.place.fail("only one of target, direction and faces_along can aim it");

    std::set<double> times;
    for (const Track* track : {&positions, &targets, &directions})
        times.insert(track->times.begin(), track->times.end());
    if (path) {
        PathMotion& motion = animation.paths.emplace_back(*path);
        motion.node = node, motion.forward = {0, 0, -1}, motion.up = {0, 1, 0};
        times.insert({path->start, path->end});
    }
    if (times.empty() || (path && path->faces_along) || (aims == 0 && !aim.target)) return;

    const double way = path ? arc_length(path->path) : 0;
    animation.tracks.push_back(
        sampled_rotation(node, times, std::max(1024 / int(times.size()), 8), [&](double time) {
            Aim now = aim;
            now.position = vector_at(positions, time).value_or(aim.position);
            if (path) {
                const double fraction =
                    std::clamp((time - path->start) / (path->end - path->start), 0.0, 1.0);
                now.position = point_at_length(path->path, way * progress(path->pace, fraction));
            }
            if (aims > 0) now.target = vector_at(targets, time);
            now.direction = vector_at(directions, time).value_or(aim.direction);
            return now.transform();
        }));
}

void loop(Animation& animation) {
    const double period = duration(animation);
    for (Track& track : animation.tracks) track.timing.period = period;
    for (PathMotion& path : animation.paths) path.timing.period = period;
}

void retime(std::span<Track> tracks, std::span<PathMotion> paths, double delay, double speed) {
    if (delay == 0 && speed == 1) return;
    const auto shift = [&](Timing& timing) {
        timing = {delay + timing.delay / speed, timing.period / speed};
    };
    for (Track& track : tracks) {
        shift(track.timing);
        for (double& time : track.times) time /= speed;
        if (track.interpolation != Interpolation::cubic) continue;
        const size_t width = width_of(track);
        for (size_t i = 0; i < track.values.size(); ++i) track.values[i] *= i / width % 3 == 1 ? 1 : speed;
    }
    for (PathMotion& path : paths) shift(path.timing), path.start /= speed, path.end /= speed;
}

void play(Animation own, const Action& action, std::vector<Animation>& animations) {
    if (own.tracks.empty() && own.paths.empty()) return;
    if (action.loop == true) loop(own);
    retime(own.tracks, own.paths, action.delay, action.speed);
    animations.resize(1);
    merge(animations.front(), std::move(own));
}

}  // namespace halation::scene_file
