// A scene's animations, as glTF has them. Nodes, cameras, lights and materials have kept their indices.
#include "formats/write/glb_animations.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/gltf/pointers.h"
#include "formats/write/glb_fixtures.h"
#include "scene/properties.h"

namespace halation::writing {
namespace {

// A track with the keys of `like`, and always this value.
Track constant(const Track& like, std::string property, std::initializer_list<double> value) {
    Track track{like.subject, like.index, std::move(property), like.interpolation, like.times};
    const size_t runs = runs_per_key(track);
    for (size_t run = 0; run < runs * track.times.size(); ++run) {
        for (const double number : value) track.values.push_back(run % runs == runs / 2 ? number : 0);
    }
    return track;
}

// Each run is cut short, or filled with zeros.
std::vector<double> with_width(const Track& track, size_t width) {
    const size_t own = width_of(track), runs = track.values.size() / own;
    std::vector<double> values(runs * width);
    for (size_t run = 0; run < runs; ++run)
        std::copy_n(&track.values[run * own], std::min(own, width), &values[run * width]);
    return values;
}

class AnimationWriter {
public:
    AnimationWriter(const Scene& scene, const std::multimap<uint32_t, MorphHolder>& holders, GlbFile& file,
                    Warnings& warnings)
        : scene_(scene), holders_(holders), file_(file), warnings_(warnings) {}

    // Empty if it has nothing that glTF can hold.
    JsonObject write(const Animation& animation) {
        tracks_.clear(), channels_.clear(), samplers_.clear(), pointers_.clear();
        for (const Track& track : animation.tracks) {
            if (track.subject == Subject::material) tracks_[{track.index, track.property}] = &track;
        }
        for (const Track& track : animation.tracks) add(track);
        if (channels_.empty()) return {};
        return JsonObject()
            .set_if_any("name", animation.name)
            .set("channels", channels_)
            .set("samplers", samplers_);
    }

private:
    void add(const Track& track) {
        const std::string& property = track.property;
        if (property == "morph_weights") {
            for (auto [holder, last] = holders_.equal_range(track.index); holder != last; ++holder)
                add_node_channel(holder->second.node, "weights",
                                 add_sampler(track, with_width(track, holder->second.targets), 1));
        } else if (moves_node(track)) {
            add_node_channel(track.index, property, add_sampler(track, track.values, width_of(track)));
        } else if (track.subject == Subject::material && (property == "color" || property == "alpha")) {
            add_base_color(track);
        } else if (property == "emission" || property == "emission_strength") {
            add_emission(track);
        } else {
            add_pointer(
                track, track.values, width_of(track),
                track.subject == Subject::light ? file_scale_of(scene_.lights[track.index], property) : 1);
        }
    }

    [[nodiscard]] Track own_or_constant(const Track& like, const char* property,
                                        std::initializer_list<double> rest) const {
        const auto own = tracks_.find({like.index, property});
        return own != tracks_.end() ? *own->second : constant(like, property, rest);
    }

    void add_base_color(const Track& track) {
        const Material& m = scene_.materials[track.index];
        const Track alpha = own_or_constant(track, "alpha", {m.alpha});
        std::vector<double> values =
            with_width(own_or_constant(track, "color", {m.color.r, m.color.g, m.color.b}), 4);
        for (size_t run = 0; run < alpha.values.size(); ++run) values[4 * run + 3] = alpha.values[run];
        add_pointer(track, values, 4);
    }

    // glTF's factor stops at 1, and its strength holds the rest.
    void add_emission(const Track& track) {
        const Vec3f& rest = scene_.materials[track.index].emission;
        const Track color = own_or_constant(track, "emission", {rest.r, rest.g, rest.b});
        const Track strength = own_or_constant(track, "emission_strength", {1});
        const double peak = std::max(std::ranges::max(color.values), 1.0);
        add_pointer(color, color.values, 3, 1 / peak);
        add_pointer(strength, strength.values, 1, peak);
    }

    // Whether the file has what the pointer points to.
    [[nodiscard]] bool applies(const gltf::Pointer& pointer, const Track& track) const {
        if (pointer.subject != track.subject || pointer.property != track.property) return false;
        if (track.subject == Subject::camera)
            return pointer.path.starts_with("orthographic") == scene_.cameras[track.index].ortho;
        if (pointer.path.starts_with("spot/")) return scene_.lights[track.index].kind == LightKind::spot;
        return true;
    }

    void add_pointer(const Track& track, std::vector<double> values, size_t components, double unit = 1) {
        const auto texture = texture_property(track.property);
        if (texture && !(scene_.materials[track.index].*texture->texture)) return;
        const auto all = gltf::all_pointers();
        const auto pointer =
            std::ranges::find_if(all, [&](const gltf::Pointer& p) { return applies(p, track); });
        if (pointer == all.end()) {
            warnings_.insert(
                fmt::format("glTF cannot animate '{}' here; its keys are left out", track.property));
            return;
        }
        const std::string text =
            fmt::format("{}{}/{}", gltf::array_of(track.subject), track.index, pointer->path);
        if (!pointers_.insert(text).second) return;
        for (double& value : values) value *= unit / pointer->factor;
        JsonObject extensions;
        file_.extend(extensions, "KHR_animation_pointer", JsonObject().set("pointer", text));
        add_channel(JsonObject().set("path", "pointer").set("extensions", extensions),
                    track.property == "visible" ? add_switch(track) : add_sampler(track, values, components));
    }

    void add_node_channel(size_t node, std::string_view path, size_t sampler) {
        add_channel(JsonObject().set("node", node).set("path", path), sampler);
    }

    void add_channel(const JsonObject& target, size_t sampler) {
        channels_.push_back(JsonObject().set("sampler", sampler).set("target", target));
    }

    size_t add_sampler(const Track& track, std::span<const double> values, size_t components) {
        const std::span floats(file_.keep(std::vector<float>(values.begin(), values.end())));
        return add_sampler(track.times, track.interpolation,
                           file_.add_accessor(floats, int(components), Target::other));
    }

    size_t add_switch(const Track& track) {
        const size_t runs = runs_per_key(track);
        std::vector<uint8_t> states;
        for (size_t i = runs / 2; i < track.values.size(); i += runs)
            states.push_back(track.values[i] != 0 ? 1 : 0);
        return add_sampler(track.times, Interpolation::step,
                           file_.add_accessor(std::span(file_.keep(std::move(states))), 1, Target::other));
    }

    size_t add_sampler(const std::vector<double>& times, Interpolation interpolation, size_t output) {
        constexpr std::array names{"STEP", "LINEAR", "CUBICSPLINE"};
        const auto [input, is_new] = inputs_.try_emplace({times.begin(), times.end()});
        if (is_new) {
            const std::vector<float>& kept = file_.keep(input->first);
            const JsonObject bounds =
                JsonObject().set("min", std::vector{kept.front()}).set("max", std::vector{kept.back()});
            input->second = file_.add_accessor(std::span(kept), 1, Target::other, bounds);
        }
        JsonObject sampler;
        sampler.set("input", input->second).set("interpolation", names.at(size_t(interpolation)));
        return append(samplers_, sampler.set("output", output));
    }

    const Scene& scene_;
    const std::multimap<uint32_t, MorphHolder>& holders_;
    GlbFile& file_;
    Warnings& warnings_;
    std::map<std::vector<float>, size_t> inputs_;  // Accessors, by their times.

    std::map<std::pair<uint32_t, std::string_view>, const Track*> tracks_;  // Of materials.
    std::vector<JsonObject> channels_, samplers_;
    std::set<std::string> pointers_;
};

}  // namespace

AnimatedPaths::AnimatedPaths(std::span<const Animation> animations) {
    std::set<std::tuple<Subject, uint32_t, std::string_view>> properties;
    for (const Animation& animation : animations) {
        for (const Track& track : animation.tracks)
            properties.emplace(track.subject, track.index, track.property);
    }
    for (const auto& [subject, index, property] : properties) {
        for (const gltf::Pointer& pointer : gltf::all_pointers()) {
            if (pointer.subject == subject && pointer.property == property)
                paths_[{subject, index}] += pointer.path + ' ';
        }
    }
}

bool AnimatedPaths::pass(Subject subject, size_t index, std::string_view key) const {
    const auto found = paths_.find({subject, index});
    return found != paths_.end() && found->second.find(key) != std::string::npos;
}

void add_animations(const Scene& scene, std::span<const Animation> animations,
                    const std::multimap<uint32_t, MorphHolder>& holders, GlbFile& file, JsonObject& root,
                    Warnings& warnings) {
    AnimationWriter writer(scene, holders, file, warnings);
    std::vector<JsonObject> written;
    for (const Animation& animation : animations) {
        if (JsonObject json = writer.write(animation); !json.empty()) {
            written.push_back(std::move(json));
        } else {
            warnings.emplace("animations that move nothing are left out");
        }
    }
    root.set_if_any("animations", written);
}

}  // namespace halation::writing
