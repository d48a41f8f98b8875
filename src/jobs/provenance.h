#pragma once

#include "stage/detail.h"

namespace halation {

struct Snapshot;

// Where the stage's instances and triangles came from in the scene.
class Provenance {
public:
    Provenance(const Scene& scene, const Pose& pose, const Stage& stage, const DetailLevels& details);

    struct Place {
        const Instance* instance;  // The pose's.
        const Mesh* mesh;
        uint32_t in_node;  // Which of its node's instances that is.
        int32_t triangle;  // As in the triangle layer; -1 for ink and fields, which have no vertices.
        Triangle vertices;
        Vec3f weights;

        [[nodiscard]] int nearest_corner() const {
            return weights.x >= std::max(weights.y, weights.z) ? 0 : weights.y >= weights.z ? 1 : 2;
        }

        template <class T>
        [[nodiscard]] T blend(const std::vector<T>& values) const {
            return values[vertices[0]] * weights.x + values[vertices[1]] * weights.y +
                   values[vertices[2]] * weights.z;
        }
    };

    // `point` is barycentric.
    [[nodiscard]] Place place_of(int32_t instance, int32_t triangle, Vec2f point) const;

    // In the world. Ink and fields are found from `on_stage`, and move with their node.
    [[nodiscard]] Vec3d position_of(const Place& place, const Vec3f& on_stage) const;
    // The same in another pose; nothing if that lacks the object, or has it with other vertices.
    [[nodiscard]] std::optional<Vec3d> position_in(const Snapshot& pose, const Place& place,
                                                   const Vec3f& on_stage) const;

    [[nodiscard]] const Stage& stage() const { return stage_; }

    Buffer<int32_t> ids;  // The object of each of the stage's instances.

private:
    struct InNode {
        uint32_t index;
        int32_t first_triangle;
    };

    const Pose& pose_;
    const Stage& stage_;
    const DetailLevels& details_;
    std::vector<InNode> in_node_;  // For each of the pose's instances.
};

}  // namespace halation
