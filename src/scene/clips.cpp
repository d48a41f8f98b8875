#include <halation/animation.h>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace halation {
namespace {

std::string list_of(std::span<const Clip> clips) {
    constexpr size_t most = 30;
    std::string list;
    for (size_t i = 0; i < std::min(clips.size(), most); ++i) {
        list += fmt::format("{}{}", i ? ", " : "", i);
        if (!clips[i].name.empty()) list += fmt::format(" {:?}", clips[i].name.substr(0, 60));
    }
    return clips.size() > most ? fmt::format("{} and {} more", list, clips.size() - most) : list;
}

}  // namespace

double duration(const Clip& clip) {
    double longest = 0;
    const auto include = [&](const Timing& timing, double end) {
        longest = std::max(longest, timing.period > 0 ? timing.period : timing.delay + end);
    };
    for (const Track& track : clip.tracks) {
        if (!track.times.empty()) include(track.timing, track.times.back());
    }
    for (const PathMotion& motion : clip.paths) include(motion.timing, motion.end);
    return longest;
}

uint32_t find_clip(std::span<const Clip> clips, std::string_view name_or_index) {
    if (clips.empty()) throw std::invalid_argument("the scene has no animation clips");
    if (name_or_index.empty()) return 0;
    const auto named = std::ranges::find(clips, name_or_index, &Clip::name);
    if (named != clips.end()) return uint32_t(named - clips.begin());

    uint32_t index = 0;
    const char* last = name_or_index.data() + name_or_index.size();
    const auto [stop, error] = std::from_chars(name_or_index.data(), last, index);
    if (error == std::errc() && stop == last && index < clips.size()) return index;
    throw std::invalid_argument(
        fmt::format("there is no animation clip {:?}; the scene has {}", name_or_index, list_of(clips)));
}

}  // namespace halation
