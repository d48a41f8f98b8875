#include "formats/scene_file/totals.h"

#include <fmt/format.h>

#include "core/limits.h"
#include "formats/scene_file/tracks.h"

namespace halation::scene_file {
namespace {

// Doubles cannot overflow here.
struct Totals {
    double nodes = 0, instances = 0, triangles = 0;
    double key_numbers = 0;
};

double numbers_in(const Animation& animation) {
    double count = 0;
    for (const Track& track : animation.tracks)
        count += double(track.times.size() + track.values.size() + 16);
    return count;
}

// At most, or near it.
double numbers_in(const Object& object, const Scene* model) {
    const Action& action = object.action;
    double count = 0;
    if (model != nullptr && action.animation && !model->animations.empty())
        count += numbers_in(model->animations[at(
            action.place, [&] { return find_animation(model->animations, *action.animation); })]);
    Animation rotation;
    add_rotation(rotation, action, 0);
    for (const Keyframe& key : action.keys) {
        for (const auto& [property, value] : key.values) count += double(3 * value.size() + 1);
    }
    for (size_t i = 0; action.path && i < action.path->path.segments.size(); ++i)
        count += 3 * double(action.path->path.segments[i].points.size() + 2);
    for (const ChainDraft& chain : action.chains) count += 18 * double(chain.joints.size());
    return count + numbers_in(rotation);
}

class Counter {
public:
    explicit Counter(const Stock& stock) : stock_(stock) {}

    Totals of(const Content& content) {
        if (const auto found = known_.find(&content); found != known_.end()) return found->second;
        const auto* group = std::get_if<GroupContent>(&content.what);
        return known_[&content] = group != nullptr ? of(*group) : of(stock_.made_for(content));
    }

private:
    [[nodiscard]] Totals of(const Scene& made) const {
        Totals totals{.nodes = double(made.nodes.size())};
        for (const Node& node : made.nodes) {
            const double copies = std::max(double(node.copies.size()), 1.0);
            totals.instances +=
                copies * std::max(double(node.meshes.size()), node.copies.empty() ? 0.0 : 1.0);
            for (const uint32_t use : node.meshes)
                totals.triangles += copies * double(stock_.mesh_of(use).triangles.size());
        }
        for (const Skin& skin : made.skins)
            totals.nodes += double(skin.joints.size());  // Each is copied too.
        return totals;
    }

    Totals of(const GroupContent& group) {
        Totals totals{.nodes = double(group.lights.nodes.size() + group.decals.nodes.size())};
        for (const Animation& animation : group.lights.animations)
            totals.key_numbers += numbers_in(animation);
        for (const Object* member : group.members) {
            Totals one = of(*member->content);
            if (member->decals) one.nodes += double(member->decals->nodes.size() + 1);
            const double copies = copy_count(*member);
            totals.nodes +=
                copies_share_a_node(*member) ? 1 : copies * (one.nodes + (member->action.moves() ? 4 : 1));
            const bool is_model = std::holds_alternative<ModelContent>(member->content->what);
            totals.key_numbers +=
                copies * (one.key_numbers +
                          numbers_in(*member, is_model ? &stock_.made_for(*member->content) : nullptr));
            totals.instances += copies * std::max(one.instances, 1.0);
            totals.triangles += copies * one.triangles;
            const auto check = [&](double count, uint64_t limit, std::string_view what) {
                if (count > double(limit))
                    member->place.fail(
                        fmt::format("this makes {:.0f} {}; the limit is {}", count, what, limit));
            };
            check(totals.instances, limits::instances, "instances");
            check(totals.key_numbers, limits::scene_file_key_numbers, "numbers in keyframes");
            check(totals.nodes, limits::scene_file_nodes, "nodes");
            check(totals.triangles, limits::instanced_triangles, "triangles, counting every instance");
        }
        return totals;
    }

    const Stock& stock_;
    std::unordered_map<const Content*, Totals> known_;
};

}  // namespace

double copy_count(const Object& object) {
    double count = 1;
    for (const Array& array : object.arrays) count *= array.count;
    return count;
}

bool copies_share_a_node(const Object& object) {
    return std::holds_alternative<ShapeContent>(object.content->what) && !object.separate.value_or(false) &&
           !object.action.moves() && !object.decals && !object.body;
}

void check_totals(const Content& document, const Stock& stock) { (void)Counter(stock).of(document); }

}  // namespace halation::scene_file
