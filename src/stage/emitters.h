#pragma once

#include <vector>

#include "stage/sky_tree.h"
#include "stage/stage.h"

namespace halation {

// A glowing triangle, half an area light, or a point or spot light. Kernels read it four words at a time.
struct Emitter {
    static constexpr int32_t glowing_evenly = -1, from_the_material = -2;

    Vec3f corner;
    float slack;       // As in StageInstance, along its normal.
    Vec3f edge1;       // Seen from the front, the edges run counter-clockwise.
    float back_share;  // 1 if the back glows too, else 0.
    Vec3f edge2;
    int32_t trail;  // Which child leads to it from each node on the way down; the root's in the lowest bits.
    Vec3f radiance;
    int32_t source;  // The index of a StageLight, or one of the constants above.
    int32_t instance, triangle, material, unused;
};

// Some emitters, seen from afar. Kernels read it four words at a time.
struct LightNode {
    Vec3f center;
    float radius;
    Vec3f axis;   // Along their normals; the more those differ, the shorter, down to zero.
    float power;  // Their intensities, summed. Negative if they shine only along the axis and not against it.
    int32_t link;  // The first of four children, or ~emitter.
    int32_t unused[3];
};

// All that shines, arranged for choosing among it. See shade/light_sampling.h.
struct LightData {
    static constexpr int root_bits = 6;

    const Emitter* emitters = nullptr;
    const LightNode* nodes = nullptr;  // The root's children come first.
    int node_count = 0, root_count = 0;
    int emitter_count = 0;
    int area_count = 0;  // The first so many emitters are halves of area lights, two by two.
    // For each instance, the first of four words: what to add to a triangle's index to get its emitter's.
    const int32_t* emitter_offsets = nullptr;

    const float* sky = nullptr;  // A SkyTree's cells.
    int sky_depth = 0;

    std::span<const StageLight> suns;
};

class Emitters {
public:
    explicit Emitters(const Stage& stage);

    [[nodiscard]] LightData data() const;

private:
    std::vector<Emitter> emitters_;
    std::vector<LightNode> nodes_;
    int root_count_ = 0, area_count_ = 0;
    std::vector<int32_t> emitter_offsets_;
    SkyTree sky_;
    std::vector<StageLight> suns_;
};

// Whether a material's triangles are emitters. An unlit one glows too, but only for the rays that hit it.
constexpr bool emits(const StageMaterial& material) {
    const Vec3f& glow = material.colors[emission];
    return !material.unlit && (glow.x > 0 || glow.y > 0 || glow.z > 0);
}

}  // namespace halation
