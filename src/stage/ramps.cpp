#include "stage/ramps.h"

namespace halation {
namespace {

std::vector<RampStop> own_ramp(const Pattern& pattern) {
    using enum PatternKind;
    if (pattern.kind == volume) return {};
    if (pattern.target == PatternTarget::color || pattern.target == PatternTarget::emission) {
        switch (pattern.kind) {
            case checker: return {{0, Vec3f(0.06f)}, {1, Vec3f(0.75f)}};
            case noise: return {{0.15f, Vec3f(0.02f)}, {0.5f, Vec3f(0.22f)}, {0.9f, Vec3f(0.8f)}};
            case clouds:
                return {{0.2f, {0.04f, 0.17f, 0.58f}},
                        {0.48f, {0.09f, 0.27f, 0.68f}},
                        {0.62f, {0.6f, 0.68f, 0.8f}},
                        {0.78f, Vec3f(0.88f)}};
            case marble:
                return {{0, {0.06f, 0.065f, 0.08f}},    {0.06f, {0.25f, 0.26f, 0.29f}},
                        {0.25f, {0.52f, 0.53f, 0.55f}}, {0.36f, {0.42f, 0.42f, 0.44f}},
                        {0.5f, {0.68f, 0.68f, 0.67f}},  {1, {0.82f, 0.81f, 0.78f}}};
            case wood:
                return {
                    {0, {0.5f, 0.27f, 0.11f}}, {0.6f, {0.38f, 0.18f, 0.062f}}, {1, {0.17f, 0.064f, 0.02f}}};
            default: break;
        }
    }
    return {{0, Vec3f(0)}, {1, Vec3f(1)}};
}

}  // namespace

std::vector<RampStop> ramp_of(const Pattern& pattern) {
    std::vector<RampStop> ramp = pattern.ramp.empty() ? own_ramp(pattern) : pattern.ramp;
    if (pattern.kind == PatternKind::marble) {  // From one vein to the next, it runs there and back.
        for (RampStop& stop : ramp) stop.at /= 2;
        for (size_t i = ramp.size(); i-- > 0;) ramp.push_back({1 - ramp[i].at, ramp[i].color});
    } else if (pattern.kind ==
               PatternKind::wood) {  // A year's wood darkens slowly, and the next starts at once.
        constexpr float year = 0.85f;
        for (RampStop& stop : ramp) stop.at *= year;
        ramp.push_back({year, ramp.back().color});
        ramp.push_back({1, ramp.front().color});
    }
    return ramp;
}

}  // namespace halation
