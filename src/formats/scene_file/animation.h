#pragma once

// What the `animate` key says, of an object, a camera, a light or a material.
#include <halation/scene.h>

#include "formats/scene_file/forms.h"
#include "scene/properties.h"

namespace halation::scene_file {

struct Keyframe {
    double time = 0;
    // By Track::property. There are also "target" and "direction", and beside a rotation's quaternion the
    // "angles" or the "turn" (axis times angle) that it was written as, which can count whole turns.
    std::map<std::string, std::vector<double>, std::less<>> values;
};

struct JointDraft {
    std::string name;
    std::optional<Vec3d> axis;
    double min = -std::numeric_limits<double>::infinity(), max = std::numeric_limits<double>::infinity();
};

struct ChainDraft {
    std::vector<JointDraft> joints;
    std::string tip, target;
    IkChain chain;  // Without its nodes.
    Place place;
};

struct Action {
    std::vector<Keyframe> keys;  // In order of time.
    Interpolation interpolation = Interpolation::linear;
    std::optional<PathMotion> path;
    std::optional<std::string> animation = "";  // Of a model; "" for its first, if it has any.
    std::vector<ChainDraft> chains;
    std::optional<bool> loop;
    double delay = 0, speed = 1, stagger = 0;
    Place place;

    [[nodiscard]] bool has(std::string_view property) const;
    [[nodiscard]] bool moves() const { return path || !keys.empty(); }
    // The first value of a property that has three numbers.
    [[nodiscard]] std::optional<Vec3d> first(std::string_view property) const;
    [[nodiscard]] std::optional<Mat4d> first_rotation() const;

    // A value whose keys begin after time 0 starts from what its `owner` gives for it. If that is nothing and
    // it has a lone key, it starts from `defaults`, or this fails.
    void start_from(const Keys& owner, const TableOf<Keyframe>& keyframe, const Keyframe& defaults = {});
    // Moves the whole route.
    void shift(const Vec3d& offset);
};

// What an object's late keys start from.
[[nodiscard]] Keyframe keyframe_at_rest(const TransformParts& rest, bool visible);

// It changes only what it has keys for, so an instance can keep its original's and add a delay.
struct ActionForm {
    const TableOf<Action>& table;
    const Action& start;

    [[nodiscard]] Action read(const Given& given) const;
    [[nodiscard]] Type type(Reference& reference) const { return table.type(reference); }
};

extern const TableOf<Keyframe> object_keyframe, camera_keyframe, light_keyframe, material_keyframe;
extern const TableOf<Action> object_animation, camera_animation, light_animation, material_animation;

}  // namespace halation::scene_file
