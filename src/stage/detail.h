#pragma once

#include <map>

#include "stage/stage.h"
#include "stage/view.h"

namespace halation {

// Coarser versions of a stage's objects, each made when it is first needed and then kept. They become further
// meshes of the stage, so renderers and accelerators need not know of them.
class DetailLevels {
public:
    // Gives each instance the coarsest level that strays by at most `pixels` in this view. An object's meshes
    // change level together, so no crack opens between them. It erases the stage's strokes.
    // With `traced`, meshes that stand for a field are left alone, since rays hit that instead.
    void choose(Stage& stage, const Pose& pose, const View& view, double pixels, bool traced);

    // Gives each instance its full mesh again.
    void restore(Stage& stage) const;

    // Where a level's vertex is in the scene's mesh.
    struct Origin {
        uint32_t vertex;
        int32_t triangle;  // One of those around it.
    };
    // For each vertex of one of the stage's meshes. Empty unless that is a level.
    [[nodiscard]] std::span<const Origin> origins(uint32_t mesh) const;

private:
    struct Level {
        double error = 0;                              // In the meshes' units.
        std::vector<std::vector<Triangle>> triangles;  // For each full mesh, over its vertices on the stage.
        std::vector<uint32_t> meshes;                  // For each of them too, once it is stored.
    };

    // An object's levels, from fine to coarse.
    struct Ladder {
        std::vector<uint64_t> versions;  // Of the full meshes, when it was made.
        Vec3d center{0};                 // Of a ball around them all, with their `origin` added.
        double radius = 0;
        std::vector<std::vector<Origin>> origins;  // For each full mesh.
        std::vector<Level> levels;
    };

    struct Stored {
        uint32_t full_mesh;
        std::vector<Triangle> triangles;
        std::vector<uint32_t> vertices;  // The full mesh's.
        std::vector<Origin> origins;
    };

    using Object = std::vector<uint32_t>;  // Its full meshes on the stage.

    [[nodiscard]] static Ladder make_ladder(const Stage& stage, const Object& object);
    void update_ladders(Stage& stage);
    void add(Stage& stage, const Object& object, const Ladder& ladder, Level& level);
    void fill(StageMeshes& all, size_t first_new) const;

    std::map<Object, Ladder> ladders_;
    std::vector<Stored> stored_;
    uint32_t first_stored_ = 0;  // Among the stage's meshes.
};

// Whether one of the stage's meshes is a coarser version of another.
[[nodiscard]] bool is_detail_level(const Stage& stage, size_t mesh);

}  // namespace halation
