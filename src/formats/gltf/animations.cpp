// The glTF 2.0 specification, section 3.11, and KHR_animation_pointer.
#include "formats/gltf/animations.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "formats/gltf/pointers.h"
#include "scene/properties.h"
#include "scene/validate.h"

namespace halation::gltf {
namespace {

// A pointer, taken apart.
struct Destination {
    Subject subject;
    uint64_t index;
    std::string_view path;
};

std::optional<Destination> follow(std::string_view pointer) {
    for (const Subject subject : {Subject::node, Subject::camera, Subject::light, Subject::material}) {
        if (!pointer.starts_with(array_of(subject))) continue;
        uint64_t index = 0;
        const char* end = pointer.data() + pointer.size();
        const auto [stop, error] = std::from_chars(pointer.data() + array_of(subject).size(), end, index);
        if (error == std::errc() && stop != end && *stop == '/')
            return Destination{subject, index, {stop + 1, end}};
    }
    return std::nullopt;
}

std::vector<Pointer> meanings_of(const Destination& to) {
    constexpr std::string_view one_weight = "weights/";
    if (to.subject == Subject::node && to.path.starts_with(one_weight)) {
        std::string property = fmt::format("morph_weights.{}", to.path.substr(one_weight.size()));
        if (morph_target_of(property)) return {{Subject::node, "", std::move(property)}};
    }
    std::vector<Pointer> meanings;
    for (const Pointer& pointer : all_pointers()) {
        if (pointer.subject == to.subject && pointer.path == to.path) meanings.push_back(pointer);
    }
    return meanings;
}

Interpolation read_interpolation(const Json& json) {
    const std::string_view name = json.text_or("LINEAR");
    if (name == "LINEAR") return Interpolation::linear;
    if (name == "STEP") return Interpolation::step;
    if (name == "CUBICSPLINE") return Interpolation::cubic;
    json.fail(fmt::format("must be LINEAR, STEP or CUBICSPLINE, not \"{:.20}\"", name));
}

// "baseColorFactor" has four numbers in each run, which two tracks share.
void keep_own_share(Track& track) {
    std::vector<double> share;
    for (size_t i = 0; i < track.values.size(); ++i) {
        if ((i % 4 == 3) == (track.property == "alpha")) share.push_back(track.values[i]);
    }
    track.values = std::move(share);
}

class AnimationReader {
public:
    AnimationReader(const Copies& copies, Accessors& accessors, Document& document)
        : copies_(copies),
          accessors_(accessors),
          document_(document),
          scene_(document.source().scene),
          items_{Table(document.root()["nodes"]), Table(document.root()["cameras"]),
                 Table(document.root()["extensions"]["KHR_lights_punctual"]["lights"]),
                 Table(document.root()["materials"])} {}

    void read(const Json& json, Animation& animation) {
        animation.name = json["name"].text_or("");
        tracks_.clear(), animated_.clear(), destinations_.clear();
        const Table samplers(json["samplers"]);
        for (const Json& channel : json["channels"].items())
            or_warn(document_, "a channel", [&] { read_channel(channel, samplers); });
        for (const auto& [to, index] : destinations_) hold_other_parts(to, index);
        animation.tracks = std::move(tracks_);
    }

    static void or_warn(Document& document, std::string_view what, const auto& read) try {
        read();
    } catch (const FileError& error) {
        std::string_view cause = error.what();
        const std::string file = printable(document.source().file().string()) + ": ";
        if (cause.starts_with(file)) cause.remove_prefix(file.size());
        document.source().warn(fmt::format("{}; {} is left out", cause, what));
    }

private:
    // Nothing for a channel of an unknown extension.
    [[nodiscard]] std::optional<Destination> destination_of(const Json& target) const {
        if (const Json node = target["node"]; node && target["path"].text() != "pointer")
            return Destination{Subject::node, items_[0].index(node), target["path"].text()};
        const Json pointer = target["extensions"]["KHR_animation_pointer"]["pointer"];
        if (!pointer || pointer.text().find("/extras/") != std::string_view::npos) return std::nullopt;
        const std::optional<Destination> to = follow(pointer.text());
        if (!to) pointer.fail(fmt::format("\"{:.100}\" cannot be animated", pointer.text()));
        if (to->index >= items_[size_t(to->subject)].items().size())
            pointer.fail(fmt::format("\"{:.100}\" is not in the file", pointer.text()));
        return to;
    }

    std::vector<double> read_numbers(const Json& reference) {
        const Accessor& accessor = accessors_.get(reference);
        const size_t count = accessor.count * accessor.components;
        document_.spend(count * (sizeof(float) + sizeof(double)), reference);
        std::vector<float> numbers(count);
        if (count > 0) read_floats(accessor, {accessor.count, {}}, numbers);
        return {numbers.begin(), numbers.end()};
    }

    void read_channel(const Json& channel, const Table& samplers) {
        const std::optional<Destination> to = destination_of(channel["target"]);
        // The picture's own shape gives an orthographic camera its width.
        if (!to || to->path == "orthographic/xmag") return;
        const auto [first, last] = copies_[size_t(to->subject)].equal_range(to->index);
        if (first == last) return;
        const std::vector<Pointer> meanings = meanings_of(*to);
        if (meanings.empty()) channel["target"].fail(fmt::format("\"{:.100}\" cannot be animated", to->path));

        const Json& sampler = samplers[channel["sampler"]];
        if (accessors_.get(sampler["input"]).components != 1) sampler["input"].fail("times must be scalars");
        const Track keys{.subject = to->subject,
                         .interpolation = read_interpolation(sampler["interpolation"]),
                         .times = read_numbers(sampler["input"]),
                         .values = read_numbers(sampler["output"])};
        for (auto copy = first; copy != last; ++copy) {
            for (const Pointer& meaning : meanings) {
                document_.spend(sizeof(Track) + (keys.times.size() + keys.values.size()) * sizeof(double),
                                channel);
                Track track = keys;
                track.index = copy->second, track.property = meaning.property;
                for (double& value : track.values) value *= meaning.factor;
                if (to->path.ends_with("baseColorFactor")) keep_own_share(track);
                check(track, sampler);
                animated_.emplace(track.subject, track.index, track.property);
                tracks_.push_back(std::move(track));
            }
            destinations_.emplace_back(*to, copy->second);
        }
    }

    void check(const Track& track, const Json& sampler) const {
        if (const auto fault = fault_of(track, scene_)) sampler.fail(*fault);
        if (track.property != "morph_weights") return;
        const size_t targets = morph_target_count(scene_, scene_.nodes[track.index]);
        if (width_of(track) != targets)
            sampler.fail(fmt::format("has {} weights a key, but there are {} morph targets", width_of(track),
                                     targets));
    }

    // The scene has only the product of some properties, and cannot always tell the factors from it. Those
    // that stand still while another moves get a track with one key.
    void hold_other_parts(const Destination& to, uint32_t index) {
        const Json& item = items_[size_t(to.subject)].items()[to.index];
        using Number = glm::vec<1, double>;
        const auto hold = [&](const std::string& property, const auto& value) {
            if (!animated_.emplace(to.subject, index, property).second) return;
            tracks_.push_back({to.subject,
                               index,
                               property,
                               Interpolation::step,
                               {0},
                               std::vector(&value[0], &value[0] + value.length())});
        };
        if (to.path == "translation" || to.path == "rotation" || to.path == "scale") {
            const Vec3d scale = item["scale"].numbers_or(Vec3d(1));
            if (std::min({scale.x, scale.y, scale.z}) > 0) return;
            hold("scale", scale);
            hold("rotation", item["rotation"].numbers_or(Vec4d(0, 0, 0, 1)));
        } else if (to.path == "emissiveFactor" || to.path.ends_with("emissiveStrength")) {
            hold("emission", item["emissiveFactor"].numbers_or(Vec3d(0)));
            hold("emission_strength",
                 Number(
                     item["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"].number_or(1)));
        } else if (to.path.find("KHR_texture_transform") != std::string_view::npos) {
            Json transform = item;
            for (size_t at = 0, end = 0; (end = to.path.find('/', at)) != std::string_view::npos;
                 at = end + 1)
                transform = transform[to.path.substr(at, end - at)];
            for (const Pointer& meaning : meanings_of(to)) {
                const std::string texture = meaning.property.substr(0, meaning.property.find('.'));
                hold(texture + ".scale", transform["scale"].numbers_or(Vec2d(1)));
                hold(texture + ".rotation", Number(transform["rotation"].number_or(0)));
            }
        }
    }

    const Copies& copies_;
    Accessors& accessors_;
    Document& document_;
    const Scene& scene_;
    std::array<Table, 4> items_;  // By Subject.

    std::vector<Track> tracks_;
    std::set<std::tuple<Subject, uint32_t, std::string>> animated_;
    std::vector<std::pair<Destination, uint32_t>> destinations_;  // Each with its index in the scene.
};

}  // namespace

void read_animations(const Copies& copies, Accessors& accessors, Document& document) {
    AnimationReader::or_warn(document, "every animation", [&] {
        const std::vector<Json> animations = document.root()["animations"].items();
        if (animations.empty()) return;
        AnimationReader reader(copies, accessors, document);
        document.spend(animations.size() * sizeof(Animation), document.root()["animations"]);
        for (const Json& json : animations) {
            Animation& animation =
                document.source().scene.animations.emplace_back();  // A broken one still has its number.
            AnimationReader::or_warn(document, "an animation", [&] { reader.read(json, animation); });
        }
    });
}

}  // namespace halation::gltf
