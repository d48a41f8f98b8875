#pragma once

#include <halation/accel.h>

#include <memory>
#include <span>

#include "stage/stage.h"

namespace halation {

// A ray is the points origin + t direction, for t from `near` to `far`. Directions are of unit length. A ray
// with near > far hits nothing.
struct Rays {
    const Vec4f* origins;     // x, y, z, near.
    const Vec4f* directions;  // x, y, z, far, which may be infinite.
    size_t count;
};

// Kernels read it as four words.
struct Hit {
    static constexpr int32_t nothing = -1;

    int32_t instance = nothing;
    int32_t triangle = 0;  // Counted over the whole stage. Negative on a field or a fibre.
    float distance = 0;
    int32_t front = 0;  // 1 if the ray met the front, as the instance's handedness has it; else 0.

    // `shape` is a node of the instance's field.
    [[nodiscard]] static constexpr Hit on_field(int32_t instance, int32_t shape, float distance, bool front) {
        return {instance, -1 - (2 * shape + int32_t(front)), distance, int32_t(front)};
    }
    [[nodiscard]] int32_t shape() const { return (-1 - triangle) / 2; }
};

enum class Query : uint8_t {
    coherent,  // Neighbouring rays are alike, as a camera's are.
    scattered,
    fronts_only,  // Back faces are not there. Such queries are few.
};

// Finds what rays hit among some of a stage's instances. It knows nothing of materials: both sides of every
// triangle are solid. No ray slips between triangles that share an edge. Many threads may ask at once.
class Accelerator {
public:
    virtual ~Accelerator() = default;

    // Fills in one hit for each ray.
    virtual void closest(const Rays& rays, Query query, Hit* hits) const = 0;
    // Sets one byte for each ray: 1 if it hits anything, else 0.
    virtual void blocked(const Rays& rays, uint8_t* blocked) const = 0;
};

// The BVH's traversal is a kernel, so each instruction set has one of these: HALATION_TARGET::make_bvh.
using MakeBvh = std::unique_ptr<Accelerator> (*)(const Stage& stage, std::span<const int32_t> instances,
                                                 Accel split);
// Likewise for instances whose materials are all `on_field`, or all `on_strands`. There is at least one, and
// either all of them are see-through, or none.
using MakeFieldAccelerator = std::unique_ptr<Accelerator> (*)(const Stage& stage,
                                                              std::span<const int32_t> instances);

// `instances` may be empty. The stage must outlive the result. Throws Error if the scene is too large for it.
[[nodiscard]] std::unique_ptr<Accelerator> make_accelerator(Accel kind, const Stage& stage,
                                                            std::span<const int32_t> instances,
                                                            MakeBvh make_bvh);

}  // namespace halation
