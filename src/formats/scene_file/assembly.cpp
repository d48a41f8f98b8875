// From the description to nodes. The nodes of an object are always the last ones so far, so whatever applies
// to all of it applies to the end of the list.
#include "formats/scene_file/assembly.h"

#include <halation/body.h>
#include <halation/compose.h>
#include <halation/transform.h>

#include <fmt/format.h>
#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>
#include <set>

#include <halation/spelling.h>
#include "formats/mesh_builder.h"
#include "formats/scene_file/choreography.h"
#include "formats/scene_file/materials.h"
#include "formats/scene_file/pieces.h"
#include "formats/scene_file/totals.h"
#include "formats/text.h"
#include "scene/bodies.h"
#include "scene/graft.h"
#include "scene/validate.h"

namespace halation::scene_file {
namespace {

// What an object gets from the group that it is in.
struct Holder {
    std::optional<uint32_t> node, material;
};

Mat4d copy_of(std::span<const Array> arrays, size_t index) {
    Mat4d map(1);
    for (const Array& array : arrays) {
        map = array.copy(index % size_t(array.count)) * map;
        index /= size_t(array.count);
    }
    return map;
}

// Takes a box of these bounds to the size and the place that the object asks for.
Mat4d fitting(const Object& object, const Box3d& bounds) {
    if (bounds.empty()) return Mat4d(1);
    const Vec3d overflow = object.fit ? bounds.size() / *object.fit : Vec3d(1);
    const double shrink = std::max({overflow.x, overflow.y, overflow.z});
    const Anchor anchor = object.anchor.value_or(Anchor::center);
    Vec3d point = anchor == Anchor::origin ? Vec3d(0) : bounds.center();
    if (anchor == Anchor::bottom) point.y = bounds.min.y;
    return scaling(Vec3d(shrink > 0 ? 1 / shrink : 1)) * translation(-point);
}

// Whether it may be scaled, turned or moved before its placement applies.
bool has_own_size(const Object& object) {
    return object.content_scale != 1 || object.fit || object.anchor ||
           std::holds_alternative<ModelContent>(object.content->what);
}

class Assembly {
public:
    explicit Assembly(Library& library)
        : scene_(library.source.scene),
          stock_(library),
          choreography_(scene_, stock_, library.animations.emplace_back()) {}

    void run(const Content& document) {
        check_totals(document, stock_);
        const size_t first = scene_.nodes.size();
        add_group(std::get<GroupContent>(document.what), {});
        choreography_.find_targets();
        stock_.deliver(nodes_from(first), document.place);
    }

private:
    // What objects with equal contents and refinements have in common.
    struct Refined {
        std::optional<std::vector<uint32_t>> geometries;  // For each of their nodes' meshes in turn.
        std::optional<Box3d> bounds;
    };

    std::span<Node> nodes_from(size_t first) { return std::span(scene_.nodes).subspan(first); }

    void for_each_use(size_t first, const std::function<void(Stock::Use&)>& change) {
        for (Node& node : nodes_from(first)) {
            for (uint32_t& index : node.meshes) {
                Stock::Use use = stock_.use(index);
                change(use);
                index = stock_.index_of(use);
            }
        }
    }

    void add_group(const GroupContent& group, const Holder& holder) {
        for (const Object* member : group.members) add_object(*member, holder);
        choreography_.graft_lights(group.lights, holder.node);
        graft(scene_, group.decals, holder.node);
    }

    void add_object(const Object& object, const Holder& holder) {
        const uint32_t index = scene_.nodes.size();
        const Mat4d position = translation(object.placement.position), linear = object.placement.linear();
        const auto count = size_t(copy_count(object));
        if (object.arrays.empty()) {
            add_copy(object, holder, position, 0);
        } else if (copies_share_a_node(object)) {
            add_one(object, holder, linear);
            Node& node = scene_.nodes[index];
            node.copies.reserve(count);
            for (size_t i = 0; i < count; ++i)
                node.copies.push_back(copy_of(object.arrays, i) * node.transform);
            node.transform = position;
        } else {
            scene_.nodes.push_back(
                {.parent = holder.node, .transform = object.action.moves() ? Mat4d(1) : position});
            for (size_t i = 0; i < count; ++i) join(add_copy(object, {index, holder.material}, Mat4d(1), i));
        }
        scene_.nodes[index].name = object.name;
        scene_.nodes[index].backdrop = object.backdrop.value_or(
            object.is_plane && !object.refinement.reshapes() && object.arrays.empty() &&
            !object.action.moves() && !(object.body && is_simulated(*object.body)));
        if (!object.action.moves()) scene_.nodes[index].visible = object.visible;
        const auto* group = std::get_if<GroupContent>(&object.content->what);
        const bool is_plain_group =
            group != nullptr && !group->is_file && object.arrays.empty() && !object.body;
        if (!object.separate.value_or(is_plain_group || (object.body && !object.arrays.empty()))) join(index);
    }

    // A copy that moves takes its position with it.
    uint32_t add_copy(const Object& object, const Holder& holder, const Mat4d& position, size_t ordinal) {
        const Choreography::Mark start = choreography_.mark();
        const Mat4d copy = copy_of(object.arrays, ordinal);
        Choreography::Rig rig =
            object.action.moves()
                ? choreography_.add_rig(object, holder.node, copy)
                : Choreography::Rig{.node = holder.node,
                                    .transform = position * copy * object.placement.linear()};
        // So that a program can give the object a new transform, and it keeps its size.
        if (!object.action.moves() && has_own_size(object)) {
            scene_.nodes.push_back({.parent = rig.node, .transform = std::exchange(rig.transform, Mat4d(1))});
            rig.node = start.node;
        }
        const uint32_t content = add_one(object, {rig.node, holder.material}, rig.transform);
        scene_.nodes[start.node].name =
            object.arrays.empty() ? object.name : fmt::format("{}.{}", object.name, ordinal + 1);
        if (!scene_.nodes[content].meshes.empty()) scene_.nodes[content].name = scene_.nodes[start.node].name;
        scene_.nodes[content].body = object.body;
        if (object.body) scene_.nodes[content].name = scene_.nodes[start.node].name;
        choreography_.finish_copy(object, ordinal, start, std::move(rig.animation));
        return start.node;
    }

    void join(uint32_t first) {
        const auto has_meshes = [](const Node& node) { return !node.meshes.empty(); };
        scene_.nodes[first].one_object = std::ranges::any_of(nodes_from(first + 1), has_meshes);
    }

    // Without its array.
    uint32_t add_one(const Object& object, const Holder& holder, const Mat4d& transform) {
        const uint32_t first = scene_.nodes.size();
        const Mat4d standing = add_content(object, holder);
        change_materials(object, first);
        if (!object.refinement.recipe.empty()) refine_once(object, first);
        const Mat4d sizing = fitting_once(object, first, standing) * standing;
        scene_.nodes[first].transform = transform * sizing;
        if (!is_finite(scene_.nodes[first].transform)) object.place.fail("its transform is too large");
        if (object.body && std::holds_alternative<body::Liquid>(object.body->kind)) thicken_water(first);
        if (object.hair) groomer_.grow(scene_, {scene_, first, stock_}, object, sizing, transform);
        if (object.decals) {
            scene_.nodes.push_back({.parent = first, .transform = affineInverse(sizing)});
            graft(scene_, *object.decals, scene_.nodes.size() - 1);
        }
        return first;
    }

    Refined& refined(const Object& object) {
        return refined_[{object.content,
                         fmt::format("{} {}", object.content_scale, object.refinement.recipe)}];
    }

    void refine_once(const Object& object, uint32_t first) {
        std::optional<std::vector<uint32_t>>& geometries = refined(object).geometries;
        if (!geometries) geometries = refine({scene_, first, stock_}, object);
        for_each_use(first,
                     [next = geometries->begin()](Stock::Use& use) mutable { use.geometry = *next++; });
    }

    Mat4d fitting_once(const Object& object, uint32_t first, const Mat4d& standing) {
        if (!object.fit && !object.anchor) return Mat4d(1);
        std::optional<Box3d>& bounds = refined(object).bounds;
        if (!bounds) bounds = bounds_of({scene_, first, stock_});
        return fitting(object, transform_box(standing, *bounds));
    }

    // Returns the map that stands it upright, at its own size.
    Mat4d add_content(const Object& object, const Holder& holder) {
        const uint32_t first = scene_.nodes.size();
        const std::optional<uint32_t> material = material_for(object, holder);
        const Scene& made = stock_.made_for(*object.content);
        if (std::holds_alternative<ShapeContent>(object.content->what)) {
            graft(scene_, made, holder.node);
            for_each_use(first, [&](Stock::Use& use) {
                if (use.material == Stock::no_material)
                    use.material = material ? *material : plain_material(stock_.geometry(use.geometry));
            });
            return scaling(Vec3d(object.refinement.reshapes() ? 1 : object.content_scale));
        }
        scene_.nodes.push_back({.parent = holder.node});
        const auto* group = std::get_if<GroupContent>(&object.content->what);
        if (group != nullptr) add_group(*group, {first, material});
        choreography_.graft_model(made, first, object.action);
        if (material && (group == nullptr || group->is_file))
            for_each_use(first, [&](Stock::Use& use) { use.material = *material; });
        return transpose(upright(object.up.value_or(made.up)));
    }

    std::optional<uint32_t> material_for(const Object& object, const Holder& holder) {
        if (object.material || holder.material) return object.material ? object.material : holder.material;
        std::optional<Material> usual =
            object.body && object.changes.empty() ? usual_material(*object.body) : std::nullopt;
        if (!usual) return std::nullopt;
        const auto [entry, is_new] = fluid_materials_.try_emplace(usual->name, scene_.materials.size());
        if (is_new) scene_.materials.push_back(std::move(*usual));
        return entry->second;
    }

    // The rasterizer bends light only as far as it is told to. This is a guess at a splash's depth.
    void thicken_water(uint32_t first) {
        const auto water = fluid_materials_.find("water");
        if (water == fluid_materials_.end()) return;
        const Box3d box = transform_box(scene_.nodes[first].transform, bounds_of({scene_, first, stock_}));
        float& thickness = scene_.materials[water->second].thickness;
        if (!box.empty()) thickness = std::max(thickness, float(length(box.size()) / 8));
    }

    uint32_t plain_material(const Mesh& mesh) {
        std::optional<uint32_t>& index = plain_materials_[mesh.colors.empty() ? 0 : 1];
        if (!index) {
            index = scene_.materials.size();
            scene_.materials.push_back(default_material(mesh));
        }
        return *index;
    }

    void change_materials(const Object& object, uint32_t first) {
        if (object.changes.empty()) return;
        std::set<std::string> names;
        for_each_use(first, [&](Stock::Use& use) {
            const std::string& name = *names.insert(scene_.materials[use.material].name).first;
            for (const MaterialChange& change : object.changes) {
                if (change.name == name || change.name == "*") use.material = changed(use.material, change);
            }
        });
        for (const MaterialChange& change : object.changes) {
            if (change.name == "*" || names.contains(std::string(change.name))) continue;
            const std::string hint =
                suggestion(change.name, std::vector<std::string_view>(names.begin(), names.end()));
            Given{*change.value, change.name, *change.scope}.fail(
                fmt::format("{} has no material {}{}", in_quotes(object.name), in_quotes(change.name),
                            hint.empty() ? "; halation info lists them" : hint));
        }
    }

    Scene& scene_;
    Stock stock_;
    Choreography choreography_;
    Groomer groomer_;

    std::map<std::pair<const Content*, std::string>, Refined> refined_;
    std::optional<uint32_t> plain_materials_[2];  // Without vertex colours, and with them.
    std::map<std::string, uint32_t> fluid_materials_;
};

}  // namespace

void assemble(const Content& document, Library& library) { Assembly(library).run(document); }

}  // namespace halation::scene_file
