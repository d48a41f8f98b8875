#pragma once

#include <deque>

#include "geometry/fibres.h"
#include "stage/stage.h"
#include "stage/strand_data.h"

namespace halation {

// The lines that have widths. Their meshes have vertices on the stage but no triangles, and their instances
// have a material that is `on_strands`. The rasterizer draws them as ribbons: see stage/ribbons.h.
class Strands {
public:
    struct OfMesh {
        int32_t first_segment, segment_count;
        int32_t material, ribbon_material;
        std::optional<int32_t> faint_material;  // For ribbons that cover only some of their width.
    };

    // Null if the stage has none. It adds the materials that it needs.
    [[nodiscard]] static std::shared_ptr<Strands> of(Stage& stage, std::vector<std::string>& warnings);

    // After the stage's instances have been made. Throws Error if they have too many segments.
    void place(Stage& stage);

    // Null unless the stage's mesh has fibres.
    [[nodiscard]] const OfMesh* of_mesh(uint32_t mesh) const {
        const auto found = of_mesh_.find(mesh);
        return found == of_mesh_.end() ? nullptr : &found->second;
    }

    [[nodiscard]] std::span<const StrandSegment> segments() const { return segments_; }

    StageStrands data;
    std::vector<float> thicket_depths;  // Empty until a preview needs them.
    size_t ribbon_instances = 0;        // They come straight after the fixed ones.

private:
    [[nodiscard]] OfMesh add_materials(StageMaterials& materials, int32_t plain, const Fibre* fibre);

    std::vector<StrandSegment> segments_;
    std::map<uint32_t, OfMesh> of_mesh_;
    std::deque<StageFibre> fibres_;
};

// Where the instances of points and plain lines begin.
[[nodiscard]] inline size_t first_pen_stroke(const Stage& stage) {
    return stage.fixed_instances + (stage.strands ? stage.strands->ribbon_instances : 0);
}

// One instance's segments, on the stage.
class PlacedStrands {
public:
    // The instance must have fibres.
    PlacedStrands(const Stage& stage, size_t instance)
        : own(*stage.strands->of_mesh(stage.instances[instance].mesh)),
          segments(stage.strands->data.segments + own.first_segment, own.segment_count),
          mesh(stage.mesh_of(instance)),
          meshes_(stage.meshes),
          to_stage_(to_stage(stage.instances[instance])),
          scale_(float(width_scale(Mat3d(to_stage_)))) {}

    // The centres and radii of a segment's ends.
    [[nodiscard]] std::array<Vec4f, 2> ends(size_t segment) const {
        const auto end = [&](int i) {
            const Vec3f stored = meshes_.position(mesh, int32_t(segments[segment].vertices[i]));
            return Vec4f(to_stage_ * Vec4f(stored, 1), segments[segment].radii[i] * scale_);
        };
        return {end(0), end(1)};
    }

    [[nodiscard]] Box3f box(size_t segment) const {
        Box3f around;
        for (const Vec4f& ball : ends(segment)) around.add(Box3f{Vec3f(ball) - ball.w, Vec3f(ball) + ball.w});
        return around;
    }

    const Strands::OfMesh& own;
    const std::span<const StrandSegment> segments;
    const StageMesh mesh;

private:
    const StageMeshes& meshes_;
    glm::mat4x3 to_stage_;
    float scale_;
};

}  // namespace halation
