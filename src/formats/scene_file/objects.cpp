#include "formats/scene_file/objects.h"

#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>

#include <halation/spelling.h>
#include "core/limits.h"
#include "formats/scene_file/bodies/bodies.h"
#include "formats/scene_file/decals.h"
#include "formats/scene_file/materials.h"
#include "formats/scene_file/shapes.h"
#include "formats/text.h"

namespace halation::scene_file {
namespace {

constexpr std::string_view axes[]{"x", "y", "z", "-x", "-y", "-z"}, anchors[]{"origin", "center", "bottom"};

const Object* read_object(const Given& given, std::string_view name);

[[noreturn]] void refuse_depth(const Place& place) {
    place.fail(
        fmt::format("groups, instances and files may be nested {} deep at most", limits::scene_file_depth));
}

// Equal recipes give one content.
const Content* shared(Library& library, std::string recipe, Content content) {
    const auto [entry, is_new] = library.by_recipe.try_emplace(std::move(recipe));
    if (is_new) entry->second = &library.contents.emplace_back(std::move(content));
    return entry->second;
}

Object read_original(const Given& given) {
    const std::string& name = Words::read(given);
    const auto found = given.scope.objects.find(name);
    if (found == given.scope.objects.end()) {
        std::vector<std::string_view> names;
        names.reserve(given.scope.objects.size());
        for (const auto& entry : given.scope.objects) names.push_back(entry.first);
        std::ranges::sort(names);
        given.fail(fmt::format("there is no object {}{}", in_quotes(name), suggestion(name, names)));
    }
    if (found->second.ambiguous) given.fail(fmt::format("several objects are called {}", in_quotes(name)));
    if (found->second.being_read)
        given.fail(fmt::format("the object {} would contain itself", in_quotes(name)));
    Object object = *read_object({*found->second.value, "object", given.scope}, found->first);
    object.visible = true;
    return object;
}

void declare_file(Keys& key, Object& object) {
    ModelContent model;
    if (!key.opens(key("file", model.file, asset, "A model of any format, or another scene file."))) return;
    key("variant", model.variant, any_text, "With `file`: one of a glTF file's sets of materials.");
    key("up", object.up, Choice<Axis>{axes},
        R"(With `file`: the model's axis to turn to +Y. Default: by its format; "y" keeps its coordinates.)");
    const std::optional<Given> given = key.find("file");
    if (!given) return;
    object.name = model.file.stem();
    if (is_scene_file(model.file)) {
        key.exclude({"file", "variant"});
        object.content = include(model.file, *given);
    } else {
        const std::string recipe = fmt::format("model {:?} {}", model.file.string(), model.variant);
        object.content = shared(given->scope.library, recipe, {std::move(model), given->place()});
    }
}

void set_shape(Object& object, ShapeDraft draft, std::string recipe, const Given& given) {
    if (draft.make_model) {
        object.content = shared(given.scope.library, "made " + recipe,
                                {ModelContent{.make = std::move(draft.make_model)}, given.place()});
        return;
    }
    auto* sphere = std::get_if<shape::Sphere>(&draft.field.shape);
    if (sphere != nullptr && draft.is_solid()) {
        object.content_scale = std::exchange(sphere->radius, 1);
        recipe = fmt::format("sphere {}", draft.meshing.resolution);
    }
    ShapeContent content{[draft = std::move(draft)](std::vector<std::string>& warnings) {
        return draft.make_mesh ? std::vector{draft.make_mesh()}
                               : mesh_field(draft.field, draft.meshing, &warnings);
    }};
    // The names of materials and images mean something else in each file.
    object.content =
        shared(given.scope.library, fmt::format("shape {:?} {}", given.scope.file.string(), recipe),
               {std::move(content), given.place()});
}

void declare_content(Keys& key, Object& object) {
    key.exclude({"file", "shape", "group", "instance"});
    key.require({"file", "shape", "group", "instance"});
    key("instance", object,
        Custom<Object>{read_original, [](Reference& /*unused*/) { return Words::type(); }},
        "The name of an object to copy. Keys given here replace its own.");
    declare_file(key, object);
    if (GroupContent group; key("group", group.members, objects_form, "Objects that move with it."))
        object.content = &key.table().scope.library.contents.emplace_back(
            group_content(std::move(group), key.table().place()));

    ShapeDraft draft;
    key.restart_recipe();
    key.heading("shapes");
    const std::string_view shape = declare_shape(key, draft);
    key.heading("object");
    if (key.opens(!shape.empty() && draft.is_solid()))
        key("resolution", draft.meshing.resolution, whole(0, 65536),
            "With a solid `shape`: cells of its mesh along its longest side, or segments around a lone round "
            "one. 0 chooses.");
    if (shape.empty()) return;
    object.name = shape;
    object.is_plane = shape == "plane";
    set_shape(object, std::move(draft), key.recipe(), key.table());
}

// At rest it is where, and faces as, its keys or its path begin, unless the object says otherwise.
void declare_animation(Keys& key, Object& object) {
    Action& action = object.action;
    if (!key("animate", action, ActionForm{object_animation, action}, "See [animation](#animation).")) return;
    action.start_from(key, object_keyframe,
                      keyframe_at_rest({object.placement.position, quaternion(object.placement.facing()),
                                        object.placement.scale},
                                       object.visible));
    Placement& rest = object.placement;
    if (!key.has("position")) rest.position = action.first("translation").value_or(rest.position);
    if (!key.has("rotation") && !key.has("transform"))
        rest.rotation = action.first_rotation().value_or(rest.rotation);
    if (object.content == nullptr || std::holds_alternative<ModelContent>(object.content->what)) return;
    if (action.animation && !action.animation->empty())
        action.place.fail("only a model's file has animations");
    if (action.loop && !action.moves()) action.place.fail("loop needs keys or a path in the same table");
}

void place_scattered(Object& object, const Given& given) {
    Array& array = object.arrays.back();
    if (!array.scatter) return;
    Scatter scatter = *std::exchange(array.scatter, std::nullopt);
    if (!scatter.spacing && (!object.fit || object.anchor == Anchor::origin || object.arrays.size() > 1))
        given.fail("to keep its copies apart, give the scatter a spacing, or the object a fit");
    if (!scatter.spacing) {
        const Vec3d half = *object.fit * Vec3d(0.5, object.anchor == Anchor::bottom ? 1 : 0.5, 0.5);
        const Box3d box =
            transform_box(object.placement.shear * scaling(object.placement.scale), {-half, half});
        scatter.spacing = length(box.size());
    }
    const auto places = std::make_shared<std::vector<Mat4d>>(
        scatter.places(size_t(array.count), object.placement.position, given.scope.library.scattered));
    array.copy = [places](size_t i) { return (*places)[i]; };
}

void declare_object(Keys& key, Object& object) {
    declare_content(key, object);
    key("name", object.name, any_text, "Default: its file's, its shape's, or its original's.");
    key("visible", object.visible, flag, "A hidden object still serves as the original of instances.");
    key("separate", object.separate, flag,
        "Whether a model's parts, an array's copies or a group's members are objects of their own. Default: "
        "only a group's.");
    key("backdrop", object.backdrop, flag,
        "Whether automatic framing leaves it out, as it should a floor. Default: only a plain plane.");
    key("material", object.material, material_form,
        "For all of a model, or for those of a group or a combination that have none.");
    if (std::vector<MaterialChange> changes;
        key("materials", changes, material_changes,
            R"(By the names of its materials, or "*" for all: a material's name replaces it, and a table changes only the keys in it.)"))
        object.changes.insert(object.changes.end(), changes.begin(), changes.end());
    if (Scene decals; key("decal", decals, decals_form,
                          "[Decals](#decals) that move with it, placed as if it were at the origin."))
        object.decals = std::make_shared<Scene>(std::move(decals));
    key("fit", object.fit, extent, "Scales it evenly, so that it just fits a box of this size.");
    key("anchor", object.anchor, Choice<Anchor>{anchors},
        R"(The point that goes to `position`; "bottom" is the middle of its underside. Default: "center" with `fit`, else "origin".)");
    if (Array array; key("array", array, array_table, "Repeats it."))
        object.arrays.push_back(std::move(array));
    const Vec3d originals_position = object.placement.position;
    declare_placement(key, object.placement);
    if (const std::optional<Given> array = key.find("array")) place_scattered(object, *array);
    object.action.shift(object.placement.position -
                        originals_position);  // An instance takes its route along.
    key.heading("object");
    declare_animation(key, object);
    declare_body(key, object.body, object.name);
    declare_hair(key, object.hair);
    declare_refinement(key, object.refinement);
}
constexpr TableOf<Object> object_table{"object", declare_object};

// `name` is the one by which instances know it, if any. Each object is read once.
const Object* read_object(const Given& given, std::string_view name) {
    Scope::Named<const Object*> unnamed;
    const auto found = given.scope.objects.find(name);
    auto& named =
        found != given.scope.objects.end() && found->second.value == &given.value ? found->second : unnamed;
    if (named.result) return *named.result;
    if (std::exchange(named.being_read, true))
        given.fail(fmt::format("the object {} would contain itself", in_quotes(name)));
    const Deeper deeper(given);
    Object object = object_table.read(given);
    object.place = given.place();
    if (!name.empty()) object.name = name;
    read_start(given, object.body, object.name);
    named.being_read = false;
    return *(named.result = &given.scope.library.objects.emplace_back(std::move(object)));
}

std::string_view name_of(const Member& member, const Given& objects) {
    const std::optional<Given> name = Keys(objects.item(*member.value), "object").find("name");
    return name ? Words::read(*name) : member.name;
}

std::vector<const Object*> read_objects(const Given& given) {
    std::vector<const Object*> objects;
    for (const Member& member : members_of(given))
        objects.push_back(read_object(given.item(*member.value), name_of(member, given)));
    return objects;
}

}  // namespace

constinit const Custom<std::vector<const Object*>> objects_form{
    read_objects, [](Reference& reference) { return members_type(object_table.type(reference)); }};

Deeper::Deeper(const Given& given) : depth_(given.scope.library.depth) {
    if (++depth_ > limits::scene_file_depth) refuse_depth(given.place());
}

void find_object_names(const Given& objects) {
    const Deeper deeper(objects);
    for (const Member& member : members_of(objects)) {
        if (const std::string_view name = name_of(member, objects); !name.empty()) {
            const auto [entry, is_new] =
                objects.scope.objects.try_emplace(name, Scope::Named<const Object*>{member.value});
            entry->second.ambiguous = !is_new;
        }
        if (const std::optional<Given> group = Keys(objects.item(*member.value), "object").find("group"))
            find_object_names(*group);
    }
}

Content group_content(GroupContent group, const Place& place) {
    size_t depth = 1;
    for (const Object* member : group.members) depth = std::max(depth, member->content->depth + 1);
    if (depth > limits::scene_file_depth) refuse_depth(place);
    return {std::move(group), place, depth};
}

}  // namespace halation::scene_file
