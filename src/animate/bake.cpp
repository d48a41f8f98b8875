#include "animate/bake.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "animate/keys.h"
#include "animate/state.h"
#include "core/limits.h"
#include "scene/properties.h"

namespace halation {
namespace {

constexpr double samples_per_second = 120;

using Times = std::vector<double>;
using Tracks = std::vector<const Track*>;

bool is_plain(const Track& track) {
    const auto as_float = [](double time) { return float(time); };
    return track.interpolation <= Interpolation::cubic && track.timing.delay == 0 &&
           track.timing.period <= 0 && track.times.front() >= 0 && !morph_target_of(track.property) &&
           std::ranges::adjacent_find(track.times, {}, as_float) == track.times.end();
}

bool have_same_keys(const Track& a, const Track& b) {
    return a.times == b.times && a.interpolation == b.interpolation;
}

bool is_stepped(const Track* track) {
    return track->interpolation == Interpolation::step || track->property == "visible";
}

// Tracks that are one property to glTF have one name here.
std::string_view group_of(const Track& track) {
    if (morph_target_of(track.property)) return "morph_weights";
    if (track.subject == Subject::material && track.property == "alpha") return "color";
    return track.property;
}

class Baker {
public:
    Baker(const Scene& scene, uint32_t animation, double& numbers)
        : scene_(scene),
          index_(animation),
          animation_(scene.animations[animation]),
          duration_(duration(animation_)),
          numbers_(numbers) {}

    Animation bake() && {
        std::set<uint32_t> driven;
        for (const PathMotion& motion : animation_.paths) driven.insert(motion.node);
        for (const IkChain& chain : animation_.chains) {
            for (const Hinge& hinge : chain.hinges) driven.insert(hinge.node);
        }
        std::map<std::tuple<Subject, uint32_t, std::string_view>, Tracks> groups;
        for (const Track& track : animation_.tracks) {
            if (moves_node(track) && driven.contains(track.index)) continue;
            Tracks& group = groups[{track.subject, track.index, group_of(track)}];
            std::erase_if(group, [&](const Track* earlier) { return earlier->property == track.property; });
            group.push_back(&track);
        }
        for (const auto& [name, group] : groups) add_group(group);
        if (!driven.empty()) add_driven(driven);
        return {animation_.name, std::move(tracks_)};
    }

private:
    void spend(double numbers) {
        numbers_ += numbers;
        if (numbers_ > limits::animation_numbers)
            throw Error(fmt::format("its animations would take more than {} numbers as plain keys",
                                    limits::animation_numbers));
    }

    void add_even_times(Times& times) {
        spend(duration_ * samples_per_second);
        for (int i = 0; i < duration_ * samples_per_second; ++i) times.push_back(i / samples_per_second);
    }

    // Where a value jumps, a sample just before keeps the jump.
    void add_key_times(const Track& track, Times& times) {
        const auto add = [&](double time, bool jumps) {
            times.push_back(time);
            if (jumps) times.push_back(time - std::max(1e-4, 1e-6 * time));
        };
        const auto [delay, period] = track.timing;
        const double first = period > 0 ? -own_time(track.timing, 0) : delay;
        const double rounds = period > 0 ? std::floor((duration_ - first) / period) + 1 : 1;
        spend(rounds * double(track.times.size()));
        for (int round = 0; round < rounds; ++round) {
            const double start = first + round * period;
            if (period > 0) add(start, true);
            for (size_t i = 0; i < track.times.size(); ++i)
                add(start + track.times[i],
                    is_stepped(&track) || (i > 0 && track.times[i] == track.times[i - 1]));
        }
    }

    [[nodiscard]] Times in_order(Times times) const {
        times.insert(times.end(), {0, duration_});
        std::erase_if(times, [&](double time) { return time < 0 || time > duration_; });
        std::ranges::sort(times);
        times.erase(std::ranges::unique(times, {}, [](double time) { return float(time); }).begin(),
                    times.end());
        return times;
    }

    Times times_for(const Tracks& group) {
        Times times;
        for (const Track* track : group) add_key_times(*track, times);
        const auto curves = [](const Track* track) { return track->interpolation > Interpolation::linear; };
        if (std::ranges::any_of(group, curves)) add_even_times(times);
        return in_order(std::move(times));
    }

    void add_group(const Tracks& group) {
        const auto fits = [&](const Track* track) {
            return is_plain(*track) && have_same_keys(*track, *group[0]);
        };
        if (std::ranges::all_of(group, fits)) {
            for (const Track* track : group) tracks_.push_back(*track);
            return;
        }
        const Track blank{.subject = group[0]->subject,
                          .index = group[0]->index,
                          .interpolation = std::ranges::all_of(group, is_stepped) ? Interpolation::step
                                                                                  : Interpolation::linear,
                          .times = times_for(group)};
        if (group_of(*group[0]) == "morph_weights") return add_morph_weights(group, blank);
        std::vector<double> value;
        for (const Track* track : group) {
            Track& baked = tracks_.emplace_back(blank);
            baked.property = track->property;
            spend(double(baked.times.size() * width_of(*track)));
            for (const double time : baked.times) {
                sample(*track, time, value);
                baked.values.insert(baked.values.end(), value.begin(), value.end());
            }
        }
    }

    void add_morph_weights(const Tracks& group, Track baked) {
        const Node& node = scene_.nodes[baked.index];
        const size_t width = std::max<size_t>(morph_target_count(scene_, node), 1);
        baked.property = "morph_weights";
        spend(double(baked.times.size() * width));
        std::vector<double> value;
        for (const double time : baked.times) {
            std::vector<float> weights = node.morph_weights;
            for (const Track* track : group) {
                sample(*track, time, value);
                set_morph_weights(weights, track->property, value);
            }
            weights.resize(width);
            baked.values.insert(baked.values.end(), weights.begin(), weights.end());
        }
        tracks_.push_back(std::move(baked));
    }

    // The nodes that paths carry and chains turn.
    void add_driven(const std::set<uint32_t>& nodes) {
        Times times;
        add_even_times(times);
        for (const PathMotion& motion : animation_.paths)
            add_key_times({.times = {motion.start, motion.end}, .timing = motion.timing}, times);
        times = in_order(std::move(times));
        spend(double(times.size() * nodes.size() * 10));
        const size_t first = tracks_.size();
        for (const uint32_t node : nodes) {
            for (const char* property : {"translation", "rotation", "scale"})
                tracks_.push_back({.index = node, .property = property, .times = times});
        }
        for (const double time : times) {
            const SceneState state = state_at(scene_, Moment{index_, time});
            Track* track = &tracks_[first];
            const auto add = [&](std::initializer_list<double> value) {
                std::ranges::copy(value, std::back_inserter(track++->values));
            };
            for (const uint32_t node : nodes) {
                const auto [t, r, s] = take_apart(state.nodes[node].transform);
                add({t.x, t.y, t.z}), add({r.x, r.y, r.z, r.w}), add({s.x, s.y, s.z});
            }
        }
    }

    const Scene& scene_;
    uint32_t index_;
    const Animation& animation_;
    double duration_;
    double& numbers_;
    std::vector<Track> tracks_;
};

}  // namespace

std::vector<Animation> baked_animations(const Scene& scene) {
    std::vector<Animation> animations;
    animations.reserve(scene.animations.size());
    double numbers = 0;
    for (uint32_t i = 0; i < scene.animations.size(); ++i)
        animations.push_back(Baker(scene, i, numbers).bake());
    return animations;
}

}  // namespace halation
