#include <halation/animation.h>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace halation {
namespace {

std::string list_of(std::span<const Animation> animations) {
    constexpr size_t most = 30;
    std::string list;
    for (size_t i = 0; i < std::min(animations.size(), most); ++i) {
        list += fmt::format("{}{}", i ? ", " : "", i);
        if (!animations[i].name.empty()) list += fmt::format(" {:?}", animations[i].name.substr(0, 60));
    }
    return animations.size() > most ? fmt::format("{} and {} more", list, animations.size() - most) : list;
}

}  // namespace

double duration(const Animation& animation) {
    double longest = 0;
    const auto include = [&](const Timing& timing, double end) {
        longest = std::max(longest, timing.period > 0 ? timing.period : timing.delay + end);
    };
    for (const Track& track : animation.tracks) {
        if (!track.times.empty()) include(track.timing, track.times.back());
    }
    for (const PathMotion& motion : animation.paths) include(motion.timing, motion.end);
    return longest;
}

uint32_t find_animation(std::span<const Animation> animations, std::string_view name_or_index) {
    if (animations.empty()) throw std::invalid_argument("the scene has no animations");
    if (name_or_index.empty()) return 0;
    const auto named = std::ranges::find(animations, name_or_index, &Animation::name);
    if (named != animations.end()) return uint32_t(named - animations.begin());

    uint32_t index = 0;
    const char* last = name_or_index.data() + name_or_index.size();
    const auto [stop, error] = std::from_chars(name_or_index.data(), last, index);
    if (error == std::errc() && stop == last && index < animations.size()) return index;
    throw std::invalid_argument(
        fmt::format("there is no animation {:?}; the scene has {}", name_or_index, list_of(animations)));
}

}  // namespace halation
