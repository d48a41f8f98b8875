#pragma once

#include <halation/mesh.h>

#include "stage/media/data.h"

namespace halation {

// What a mesh encloses, in the unit cube that its bounds become.
class Interior {
public:
    enum class Form : uint8_t { open, box, ball, mesh };

    static constexpr int blocks_across = 32;

    explicit Interior(const Mesh& mesh);

    [[nodiscard]] StageInterior data() const;

    Form form = Form::open;
    Box3d bounds;                     // In the space of the mesh's positions.
    std::vector<MediumBlock> blocks;  // Only for Form::mesh, and as if the density were 1 all through it.

private:
    void bin_triangles();
    void classify_blocks();

    std::vector<Vec3f> corners_;
    std::vector<int32_t> starts_, triangles_;
    int side_ = 1;
};

}  // namespace halation
