#pragma once

// What the tests of rigid bodies share.
#include <halation/transform.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "support/simulating.h"

namespace halation::simulate::rigid {

using std::numbers::pi;
using testing::HasSubstr;

inline constexpr double fall = 9.81;
inline constexpr const char* a_floor = R"({ name = "floor", shape = "plane", size = 100 }, )";
inline constexpr const char* weightless = "simulation.gravity = [0, 0, 0]";

// `objects` are inline tables.
inline std::string scene_text(const std::string& objects, std::string_view rest = "") {
    return fmt::format("object = [{}]\n{}", objects, rest);
}

inline std::string refusal_of(const std::string& objects, std::string_view rest = "") {
    try {
        const Trial trial(scene_text(objects, rest));
    } catch (const Error& error) {
        return error.what();
    }
    return "none";
}

// The times at which a measure of the first body changes its sign.
inline std::vector<double> sign_changes(Trial& trial, double seconds,
                                        const std::function<double(const State&)>& measure) {
    std::vector<double> times;
    double last = measure(trial.at(tick)[0]);
    for (int i = 2; i * tick < seconds; ++i) {
        const double now = measure(trial.at(i * tick)[0]);
        if (now * last < 0) times.push_back((i - now / (now - last)) * tick);
        last = now;
    }
    return times;
}

inline double angle_about_z(const State& state) {
    return glm::degrees(std::atan2(state.motion[0].y, state.motion[0].x));
}

}  // namespace halation::simulate::rigid
