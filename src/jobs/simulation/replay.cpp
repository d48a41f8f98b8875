// A body whose meshes keep their faces gets a morph target for each frame, and one that is copies of a mesh a
// node for each copy. Any other gets a node for each frame, which has a scale of 0 in the rest.
#include "jobs/simulation/replay.h"

#include <halation/compose.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>

#include "jobs/simulation/standins.h"
#include "scene/properties.h"

namespace halation {
namespace {

constexpr size_t most_copy_nodes = 4096;  // Blender takes minutes to import many more.
constexpr double most_glb_bytes = 2e9;    // Making it takes a few times as much memory.
constexpr double bytes_of_a_key = 40;

using Drawn = std::shared_ptr<const Standin>;

Drawn points_for(const Standin& copies) {
    if (copies.meshes.empty()) return std::make_shared<Standin>(copies);
    Mesh cloud{.material = copies.meshes.front().rest->material};
    for (const Mat4d& copy : copies.copies) {
        if (copy[0] == Vec4d(0)) continue;
        cloud.points.push_back(cloud.positions.size());
        cloud.positions.emplace_back(copy[3]);
    }
    return std::make_shared<Standin>(
        Standin{.meshes = {{std::make_shared<Mesh>(std::move(cloud))}}, .origin = copies.origin});
}

// Roughly, in a file.
double bytes_for(const Standin& now, const Standin* before) {
    double bytes = bytes_of_a_key * double(now.copies.size());
    for (size_t i = 0; i < now.meshes.size(); ++i) {
        const auto& [rest, vertices] = now.meshes[i];
        const bool is_new =
            before != nullptr && (i >= before->meshes.size() || before->meshes[i].rest != rest);
        if (vertices || is_new) bytes += 12 * double(rest->positions.size() + rest->normals.size());
        if (is_new) bytes += 12 * double(rest->triangles.size()) + 4 * double(rest->points.size());
    }
    return bytes;
}

std::vector<Vec3f> offsets_from(std::span<const Vec3f> base, std::vector<Vec3f> moved) {
    for (size_t i = 0; i < moved.size(); ++i) moved[i] -= base[i];
    return moved;
}

class AnimationMaker {
public:
    AnimationMaker(Scene& scene, Animation& animation, std::vector<double> times)
        : scene_(scene), animation_(animation), times_(std::move(times)) {}

    // Returns false if one is sheared, which keys cannot say.
    bool add_keys(uint32_t node, std::span<const Mat4d> transforms) {
        Track places = track(node, "translation"), turns = track(node, "rotation"),
              sizes = track(node, "scale");
        bool is_exact = true;
        Quat last(1, 0, 0, 0);
        for (const Mat4d& transform : transforms) {
            TransformParts parts{.translation = transform[3], .rotation = last, .scale = Vec3d(0)};
            if (determinant(transform) != 0) parts = take_apart(transform);
            const auto& [place, turn, size] = parts;
            last = dot(turn, last) < 0 ? -turn : turn;
            places.values.insert(places.values.end(), {place.x, place.y, place.z});
            turns.values.insert(turns.values.end(), {last.x, last.y, last.z, last.w});
            sizes.values.insert(sizes.values.end(), {size.x, size.y, size.z});
            const Mat4d error = put_together(parts) - transform;
            is_exact =
                is_exact && length(error[0]) + length(error[1]) + length(error[2]) <= 1e-3 * length(size);
        }
        scene_.nodes[node].transform = transforms.front();
        for (Track* each : {&places, &turns, &sizes}) add_if_it_changes(std::move(*each));
        return is_exact;
    }

    void add_drawn(const std::string& name, std::span<const Drawn> frames) {
        const auto same_meshes = [&](const Drawn& frame) {
            return std::ranges::equal(frame->meshes, frames.front()->meshes, {}, &Standin::Part::rest,
                                      &Standin::Part::rest);
        };
        const auto is_lone = [](const Drawn& frame) { return frame->copies == Standin().copies; };
        const auto is_stiff = [](const Drawn& frame) {
            return std::ranges::none_of(frame->meshes, [](const auto& part) { return bool(part.vertices); });
        };
        const uint32_t node = add_node({.name = name, .transform = translation(frames.front()->origin)});
        const bool keeps_faces = std::ranges::all_of(frames, same_meshes) && !frames.front()->meshes.empty();
        if (keeps_faces && std::ranges::all_of(frames, is_lone)) return add_morphs(node, frames);
        if (keeps_faces && std::ranges::all_of(frames, is_stiff)) return add_copies(node, frames);
        add_flip_book(node, frames);
    }

private:
    [[nodiscard]] Track track(uint32_t node, const char* property) const {
        return {.index = node, .property = property, .times = times_};
    }

    uint32_t add_node(Node node) {
        scene_.nodes.push_back(std::move(node));
        return scene_.nodes.size() - 1;
    }

    // What has no track stays as the node's transform has it. One track is kept, for the animation's length.
    void add_if_it_changes(Track track) {
        const size_t width = track.values.size() / times_.size();
        const auto is_as_at_first = [&](size_t i) {
            return std::abs(track.values[i] - track.values[i % width]) <= 1e-7 * std::abs(track.values[i]);
        };
        size_t alike = 0;
        while (alike < track.values.size() && is_as_at_first(alike)) ++alike;
        if (alike < track.values.size() || track.property == "translation")
            animation_.tracks.push_back(std::move(track));
    }

    void add_morphs(uint32_t node, std::span<const Drawn> frames) {
        give_meshes(*frames.front(), node, scene_);
        for (size_t part = 0; const uint32_t index : scene_.nodes[node].meshes) {
            Mesh& base = scene_.meshes[index];
            for (const Drawn& frame : frames.subspan(1)) {
                const auto& [rest, vertices] = frame->meshes[part];
                base.morph_targets.push_back(
                    {.positions =
                         offsets_from(base.positions, vertices ? vertices->positions : rest->positions),
                     .normals = offsets_from(base.normals, vertices ? vertices->normals : rest->normals)});
            }
            ++part;
        }
        const size_t targets = frames.size() - 1;
        if (targets == 0) return;
        Track& weights = animation_.tracks.emplace_back(track(node, "morph_weights"));
        weights.values.resize(frames.size() * targets);
        for (size_t i = 0; i < targets; ++i) weights.values[(i + 1) * targets + i] = 1;
    }

    // One that is not there yet waits where it will be, with no size.
    void add_copies(uint32_t parent, std::span<const Drawn> frames) {
        give_meshes({.meshes = frames.front()->meshes}, parent, scene_);
        const std::vector<uint32_t> meshes = std::exchange(scene_.nodes[parent].meshes, {});
        const auto count_in = [](const Drawn& frame) { return frame->copies.size(); };
        const Drawn& fullest = std::ranges::max(frames, {}, count_in);
        std::vector<Mat4d> transforms(frames.size());
        for (size_t copy = 0; copy < fullest->copies.size(); ++copy) {
            Mat4d next = fullest->copies[copy];
            for (size_t i = frames.size(); i-- > 0;)
                transforms[i] = next =
                    copy < count_in(frames[i]) ? frames[i]->copies[copy] : next * scaling(Vec3d(0));
            const std::string name = fmt::format("{}.{}", scene_.nodes[parent].name, copy + 1);
            add_keys(add_node({.name = name, .parent = parent, .meshes = meshes}), transforms);
        }
    }

    // Pages turn halfway between frames, where rounding cannot show the wrong one.
    void add_flip_book(uint32_t parent, std::span<const Drawn> frames) {
        for (size_t i = 0; i < frames.size(); ++i) {
            if (frames[i]->meshes.empty() || frames[i]->copies.empty()) continue;
            const uint32_t page =
                add_node({.name = scene_.nodes[parent].name,
                          .transform = translation(frames[i]->origin) * scaling(Vec3d(i == 0 ? 1 : 0))});
            give_meshes(*frames[i], page, scene_);
            Track size{.index = page, .property = "scale", .interpolation = Interpolation::step};
            Track shows{.index = page, .property = "visible", .interpolation = Interpolation::step};
            const auto add_key = [&](double time, double on) {
                size.times.push_back(time), size.values.insert(size.values.end(), 3, on);
                shows.times.push_back(time), shows.values.push_back(on);
            };
            add_key(times_.front(), i == 0 ? 1 : 0);
            if (i > 0) add_key((times_[i - 1] + times_[i]) / 2, 1);
            if (i + 1 < frames.size()) add_key((times_[i] + times_[i + 1]) / 2, 0);
            if (i > 0 && i + 1 == frames.size()) add_key(times_[i], 1);
            animation_.tracks.push_back(std::move(size)), animation_.tracks.push_back(std::move(shows));
        }
    }

    Scene& scene_;
    Animation& animation_;
    const std::vector<double> times_;
};

}  // namespace

Replay::Replay(const Scene& scene, const simulate::World& world, size_t frames)
    : scene_(scene), body_of_node_(world.body_of_node), frames_(frames) {
    for (const simulate::Matter& body : world.bodies) takes_.push_back({body.node});
}

void Replay::add_standins(const SceneState& state) {
    std::vector<bool> shows(state.nodes.size());
    for (size_t i = 0; i < state.nodes.size(); ++i) {
        const std::optional<uint32_t> parent = scene_.nodes[i].parent, body = body_of_node_[i];
        shows[i] = state.nodes[i].visible && (!parent || shows[*parent]);
        const Drawn& standin = state.nodes[i].standin;
        if (!body || !standin) continue;
        Take& take = takes_[*body];
        if (take.drawn.size() < times_.size()) take.drawn.push_back(std::make_shared<Standin>());
        if (!shows[i] || standin->meshes.empty() || is_smoke(scene_, *standin)) continue;
        if (standin->copies.size() > most_copy_nodes && !std::exchange(take.as_points, true)) {
            for (Drawn& earlier : take.drawn) earlier = points_for(*earlier);
        }
        take.drawn.back() = take.as_points ? points_for(*standin) : standin;
    }
}

void Replay::add(const SceneState& state) {
    times_.push_back(state.seconds);
    add_standins(state);
    double bytes = 0;
    for (Take& take : takes_) {
        if (take.drawn.empty()) {
            take.transforms.push_back(state.nodes[take.node].transform), bytes += bytes_of_a_key;
            continue;
        }
        const Standin* before = take.drawn.size() > 1 ? take.drawn.end()[-2].get() : nullptr;
        bytes += bytes_for(*take.drawn.back(), before);
        if (!take.as_points && take.drawn.back()->copies.size() == 1)
            bytes += 4 * double(frames_);  // Weights.
    }
    bytes_ += bytes;
    const double expected = bytes_ + bytes * double(frames_ - times_.size());
    if (expected <= most_glb_bytes) return;
    throw Error(
        fmt::format("its animation would take {:.1f} GB, and the limit is 2; lower duration or fps, or "
                    "write a .sim file or numbered meshes",
                    expected / 1e9));
}

Scene Replay::finish(uint32_t animation, std::vector<std::string>& warnings) && {
    Scene scene = scene_;
    Animation played = scene.animations.empty() ? Animation() : scene.animations[animation];
    played.name = "simulation";
    const auto is_body = [&](uint32_t node) {
        const std::optional<uint32_t> body = body_of_node_[node];
        return body && takes_[*body].node == node && takes_[*body].drawn.empty();
    };
    const auto is_redrawn = [&](uint32_t node) {
        const std::optional<uint32_t> body = body_of_node_[node];
        return body && !takes_[*body].drawn.empty();
    };
    std::erase_if(played.paths, [&](const PathMotion& path) { return is_body(path.node); });
    std::erase_if(played.tracks, [&](const Track& track) {
        return track.subject == Subject::node &&
               (moves_node(track) ? is_body(track.index)
                                  : track.property != "visible" && is_redrawn(track.index));
    });
    for (uint32_t i = 0; i < scene.nodes.size(); ++i) {
        if (is_redrawn(i)) take_meshes_from(scene.nodes[i]);
    }

    warn_of_smoke(scene_, warnings);
    AnimationMaker maker(scene, played, std::move(times_));
    for (Take& take : takes_) {
        const std::string& name = scene_.nodes[take.node].name;
        const auto warn = [&](std::string_view text) {
            warnings.push_back(printable(fmt::format("the body {:?} {}", name, text)));
        };
        if (take.as_points)
            warn(fmt::format("has over {} particles, so they are written as points", most_copy_nodes));
        if (!take.drawn.empty()) {
            scene.nodes[take.node].name.clear();
            maker.add_drawn(name, std::exchange(take.drawn, {}));
        } else if (!maker.add_keys(take.node, take.transforms)) {
            warn("is sheared, or is in a group that is stretched, which glTF's keys cannot say");
        }
    }
    scene.animations.clear(), scene.animations.push_back(std::move(played));
    remove_bodies(scene);
    drop_unused(scene);
    return scene;
}

}  // namespace halation
