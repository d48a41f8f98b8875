// Whatever is in the material's list gets everywhere.
#include "scene/material_list.h"

#include <halation/convert.h>
#include <halation/load.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>

#include "animate/state.h"
#include "jobs/checkpoint.h"
#include "scene/validate.h"
#include "support/scratch.h"

namespace halation {
namespace {

// A box of solid glass, since glTF keeps some values only for that.
Scene glass_box_with(Scratch& scratch, std::string_view keys) {
    return load(scratch.write("a.toml", fmt::format("[[object]]\nshape = 'box'\n"
                                                    "material = {{ base = 'glass', {} }}\n"
                                                    "[material.glass]\ntransmission = 1\nthickness = 1\n"
                                                    "attenuation_color = 0.5\nalpha_mode = 'mask'\n",
                                                    keys)));
}

// In its range, and no default.
std::string other_text_for(const MaterialValue& value, const Material& usual) {
    if (const auto* member = std::get_if<bool Material::*>(&value.member))
        return fmt::to_string(!std::invoke(*member, usual));
    return fmt::to_string(value.range.usual_low == 1 ? 1.75 : 0.75);
}

bool agree_on(const MaterialValue& value, const Material& a, const Material& b) {
    return std::visit([&](auto member) { return a.*member == b.*member; }, value.member);
}

TEST(MaterialList, EachValueReachesSceneFilesCheckpointsAndValidation) {
    Scratch scratch;
    const Scene usual = glass_box_with(scratch, "");
    for (const MaterialValue& value : material_values) {
        SCOPED_TRACE(value.name);
        Scene scene = glass_box_with(
            scratch, fmt::format("{} = {}", value.name, other_text_for(value, usual.materials.at(0))));
        EXPECT_FALSE(agree_on(value, scene.materials.at(0), usual.materials[0]));
        EXPECT_NE(fingerprint_of(scene, {}, {}, {}, 1), fingerprint_of(usual, {}, {}, {}, 1));
        if (std::holds_alternative<bool Material::*>(value.member)) continue;
        value.in(scene.materials[0], []<class T>(T& held) { held = T(NAN); });
        EXPECT_THAT([&] { validate(scene); }, testing::ThrowsMessage<std::invalid_argument>(
                                                  testing::HasSubstr(std::string(value.name))));
    }
}

TEST(MaterialList, EachValueThatGltfNamesSurvivesItAndIsAnimated) {
    Scratch scratch;
    for (const MaterialValue& value : material_values) {
        if (!value.is_animatable()) continue;
        SCOPED_TRACE(value.name);
        const std::string key = fmt::format("{} = {}", value.name, other_text_for(value, {}));
        const Scene still = glass_box_with(scratch, key);
        const Scene moving = glass_box_with(scratch, fmt::format("animate = [{{ time = 0, {} }}]", key));
        const uint32_t used = moving.meshes.at(0).material;
        EXPECT_TRUE(agree_on(value, state_at(moving, Moment{}).materials.at(used), still.materials.at(0)));

        if (value.gltf.key.find('/') != std::string_view::npos) continue;  // It is part of a texture.
        (void)save(still, scratch / "a.glb");
        EXPECT_TRUE(agree_on(value, load(scratch / "a.glb").materials.at(0), still.materials[0]));
    }
}

}  // namespace
}  // namespace halation
