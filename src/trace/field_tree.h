#pragma once

#include "trace/accelerator.h"
#include "trace/bvh_build.h"

namespace halation {

// On the stage.
[[nodiscard]] Box3f box_around_field(const Stage& stage, int32_t instance);

// The fields among a stage's instances, in a hierarchy of boxes. A field's parts are separate instances, but
// those in the same place make one solid, and a ray goes through it once.
struct FieldTree {
    // Its parts are a range of `instances`.
    struct Solid {
        int32_t field, begin, end;
    };

    // `members` is not empty, and their materials are `on_field`.
    FieldTree(const Stage& stage, std::span<const int32_t> members);

    // Hit::nothing if the solid lacks that part, which then is not there.
    [[nodiscard]] int32_t instance_of(const Solid& solid, uint32_t part) const;

    std::vector<int32_t> instances;
    std::vector<uint32_t> parts;  // Of each of those.
    std::vector<Solid> solids;
    BinaryBvh bvh;
};

}  // namespace halation
