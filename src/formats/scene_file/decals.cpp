#include "formats/scene_file/decals.h"

#include <algorithm>

#include "formats/scene_file/textures.h"
#include "formats/scene_file/tracks.h"
#include "image/codecs.h"
#include "scene/patterns.h"

namespace halation::scene_file {
namespace {

struct DecalDraft {
    Decal decal;
    Aim aim{.direction = {0, 0, -1}};
};

// One number is the longer side, and the image's shape gives the other.
Vec2d shaped_like(const EncodedImage& image, double longer) {
    const auto [width, height] = image_size(image.bytes);
    return width == 0 ? Vec2d(longer) : Vec2d(width, height) * (longer / double(std::max(width, height)));
}

void declare_decal(Keys& key, DecalDraft& draft) {
    auto& [decal, aim] = draft;
    Vec2d size(1);
    std::optional<double> depth;
    key("file", decal.image, image_form, "The image. Where it is clear, the surface shows.");
    key("name", decal.name, any_text, "");
    key("position", aim.position, point, "Of its middle, on or near the surface.");
    key("direction", aim.direction, direction, "The way that it is cast, onto the surface.");
    key("target", aim.target, point, "In place of `direction`: a point that it is cast towards.");
    key("up", aim.up, direction, "Towards the top of the image.");
    key("size", size, Vector<2>{positive, true}, "Its longer side, or its width and height.");
    key("depth", depth, positive,
        "Of the box that it paints, half before `position` and half beyond. Default: its longer side.");
    key("color", decal.color, reflectance, "Multiplies the image.");
    key("alpha", decal.alpha, share, "Multiplies its alpha.");
    key.exclude({"target", "direction"});
    key.require({"file"});
    if (!key.finish()) return;
    if (aim.target == aim.position) key.table().fail("a decal's target must differ from its position");
    const Scene& scene = key.table().scope.library.source.scene;
    if (!key.has("size") || key.find("size")->as<SceneValue::List>() == nullptr)
        size = shaped_like(scene.images[decal.image], size.x);
    decal.size = {size, depth.value_or(std::max(size.x, size.y))};
    if (const auto fault = fault_of(decal, scene)) key.table().fail(*fault);
}
constexpr TableOf<DecalDraft> decal_table{"decal", declare_decal};

Scene read_decals(const Given& given) {
    Scene all;
    for (const Member& member : members_of(given)) {
        DecalDraft draft{.decal = {std::string(member.name), uint32_t(all.nodes.size())}};
        decal_table.read_into(given.item(*member.value), draft);
        all.nodes.push_back({.name = draft.decal.name, .transform = draft.aim.transform()});
        all.decals.push_back(std::move(draft.decal));
    }
    return all;
}

}  // namespace

constinit const Custom<Scene> decals_form{
    read_decals, [](Reference& reference) { return members_type(decal_table.type(reference)); }};

}  // namespace halation::scene_file
