#include "animate/keys.h"

#include <halation/transform.h>

#include <algorithm>
#include <cmath>

#include "scene/properties.h"

namespace halation {
namespace {

enum class KeyPart : uint8_t { slope_in, value, slope_out };

std::span<const double> key_part(const Track& track, size_t key, KeyPart part = KeyPart::value) {
    const size_t width = width_of(track);
    const size_t run = track.interpolation == Interpolation::cubic ? 3 * key + size_t(part) : key;
    return std::span(track.values).subspan(run * width, width);
}

// The glTF 2.0 specification, appendix C.5.
void hermite(const Track& track, size_t key, double t, std::span<double> value) {
    const double span = track.times[key + 1] - track.times[key], s = 1 - t;
    const auto from = key_part(track, key), leaving = key_part(track, key, KeyPart::slope_out);
    const auto to = key_part(track, key + 1), arriving = key_part(track, key + 1, KeyPart::slope_in);
    for (size_t i = 0; i < value.size(); ++i) {
        value[i] = s * s * ((1 + 2 * t) * from[i] + t * span * leaving[i]) +
                   t * t * ((1 + 2 * s) * to[i] - s * span * arriving[i]);
    }
}

void store(const Quat& turn, std::span<double> xyzw) {
    std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, xyzw.begin());
}

// From `key`, whose value is in `value`, to the next.
void interpolate(const Track& track, size_t key, double fraction, std::span<double> value) {
    if (track.interpolation == Interpolation::cubic) return hermite(track, key, fraction, value);
    const double t = progress(track.interpolation, fraction);
    const auto to = key_part(track, key + 1);
    if (is_rotation(track)) return store(slerp(unit_quaternion(value), unit_quaternion(to), t), value);
    for (size_t i = 0; i < value.size(); ++i) value[i] = std::lerp(value[i], to[i], t);
}

}  // namespace

double own_time(const Timing& timing, double seconds) {
    const double time = seconds - timing.delay;
    return timing.period > 0 ? time - timing.period * std::floor(time / timing.period) : time;
}

// The eased kinds are the cubics that have a slope of 0 at a resting end, and of 1 at any other.
double progress(Interpolation interpolation, double fraction) {
    const double t = fraction;
    switch (interpolation) {
        case Interpolation::step: return std::floor(t);
        case Interpolation::ease: return t * t * (3 - 2 * t);
        case Interpolation::ease_in: return t * t * (2 - t);
        case Interpolation::ease_out: return t * (1 + t - t * t);
        default: return t;
    }
}

void sample(const Track& track, double seconds, std::vector<double>& value) {
    const double time = own_time(track.timing, seconds);
    // Files hold times as floats, so a key for 0.1 s lies a little after 0.1 s. It still counts as reached.
    const double reached = time + std::abs(time) * std::numeric_limits<float>::epsilon();
    const size_t next = std::ranges::upper_bound(track.times, reached) - track.times.begin();
    const size_t key = next == 0 ? 0 : next - 1;
    const auto held = key_part(track, key);
    value.assign(held.begin(), held.end());
    const bool is_between = next < track.times.size() && time > track.times[key];
    if (is_between && track.property != "visible")
        interpolate(track, key, (time - track.times[key]) / (track.times[next] - track.times[key]), value);
    if (is_rotation(track)) store(unit_quaternion(value), value);
}

}  // namespace halation
