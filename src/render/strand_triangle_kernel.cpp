#include "render/strand_triangle.h"

#include "stage/strand_hit.h"

namespace halation::HALATION_TARGET {

[[gnu::flatten]] HALATION_SHARED Float4 load_strand_triangle(const StageData& stage,
                                                             const StageMaterial& material, Int instance,
                                                             Int index, const Ray& ray,
                                                             PlacedTriangle& triangle) {
    const VertexLayout layout = material.layout;
    const StrandTouch touch = touch_strand(stage, layout.stride, instance, index, ray);
    const auto words_at = [&](int offset) {
        const float* words = stage.vertices + offset;
        return mix(Gather(touch.rows[0])(words), Gather(touch.rows[1])(words), touch.share);
    };
    const Float3 zero = splat(0.f), around = normalize(cross(touch.normal, touch.tangent));
    const Float4 none = with_w(zero, 0.f);
    triangle.position = {touch.position, cross(around, touch.normal) * touch.radius, around * touch.radius};
    triangle.normal = {touch.normal, zero, zero};
    triangle.face_normal = touch.normal;
    triangle.towards_second = triangle.towards_third = zero;  // So any ray meets it at its first corner.
    triangle.handedness = 1.f, triangle.instance = instance;
    triangle.tangent = {with_w(touch.tangent, 1.f), none, none};
    if (layout.color) triangle.color = {words_at(layout.color), none, none};
    for (int slot = 0; slot < material.uv_slot_count; ++slot) {
        const Float4 words = words_at(slot == 0 ? 0 : layout.more_uvs + 2 * (slot - 1));
        triangle.uv[slot] = {
            slot == 0 ? Float2{words.w, words_at(4).w} : Float2{words.x, words.y}, {0.f, 0.f}, {0.f, 0.f}};
    }
    return with_w(touch.tangent, touch.radius);
}

}  // namespace halation::HALATION_TARGET
