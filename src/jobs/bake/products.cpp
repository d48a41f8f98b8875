#include "jobs/bake/products.h"

#include <halation/compose.h>
#include <halation/image_bytes.h>

#include <algorithm>
#include <map>

namespace halation::baking {

std::string occlusion_file(const LinearImage& occlusion) {
    ColorImage grey(occlusion.width, occlusion.height);
    std::ranges::transform(occlusion.pixels, grey.pixels.begin(), [](const Vec4f& texel) {
        const auto level = uint8_t(std::lround(255 * std::clamp(texel.r, 0.f, 1.f)));
        return Rgba8{level, level, level, 255};
    });
    return encode(grey, "png");
}

void give_occlusion(Scene& scene, const LinearImage& occlusion, int uv_set) {
    const std::string file = occlusion_file(occlusion);
    const auto bytes = std::as_bytes(std::span(file));
    for (Material& material : scene.materials) {
        if (material.unlit) continue;
        material.occlusion_texture = Texture{uint32_t(scene.images.size()), uint32_t(uv_set), glm::mat3x2(1),
                                             Wrap::clamp, Wrap::clamp};
        material.occlusion_strength = 1;
    }
    scene.images.push_back({std::string(shared_picture_name), {bytes.begin(), bytes.end()}});
}

Scene finished_scene(StillLife still, BakedMaterials materials, std::vector<std::string>& warnings) {
    Scene& scene = still.scene;
    if (!still.strokes.empty())
        warnings.emplace_back("points, lines and hair are kept, but take no light and cast no shadow");
    std::map<uint32_t, uint32_t> stroke_materials;
    for (auto& [node, mesh] : still.strokes) {
        const auto [entry, is_new] = stroke_materials.emplace(mesh.material, scene.materials.size());
        if (is_new) {
            Material& copy = scene.materials.emplace_back(scene.materials[mesh.material]);
            copy.unlit |= materials == BakedMaterials::unlit;
            if (copy.occlusion_texture && copy.occlusion_texture->uv_set >= mesh.uv_sets.size())
                copy.occlusion_texture.reset();
        }
        mesh.material = entry->second;
        scene.nodes[node].meshes.push_back(uint32_t(scene.meshes.size()));
        scene.meshes.push_back(std::move(mesh));
    }
    if (materials == BakedMaterials::unlit) scene.lights = {}, scene.decals = {};
    drop_unused(scene);
    return std::move(scene);
}

}  // namespace halation::baking
