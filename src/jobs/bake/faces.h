#pragma once

#include "jobs/bake/charts.h"
#include "jobs/bake/sheet.h"
#include "radiosity/points.h"
#include "render/dabs.h"
#include "trace/tracer.h"

namespace halation::baking {

// The triangles of a still life, mesh after mesh, as they are on its stage.
class Faces {
public:
    // The arguments must outlive it.
    Faces(const Pose& pose, const Stage& staged, const Tracer& its_tracer, const Charts& its_charts);

    [[nodiscard]] size_t size() const { return places_.size(); }
    [[nodiscard]] uint32_t first_of_mesh(size_t mesh) const { return first_of_mesh_[mesh]; }
    [[nodiscard]] uint32_t face_of(const Hit& hit) const;
    [[nodiscard]] uint32_t chart_of(uint32_t face) const { return charts.of_face[face]; }
    [[nodiscard]] int material_index(uint32_t face) const {
        return stage.instances[places_[face].instance].material;
    }
    [[nodiscard]] const StageMaterial& material_of(uint32_t face) const {
        return stage.materials.materials[material_index(face)];
    }
    [[nodiscard]] std::array<Vec3f, 3> corners(uint32_t face) const {
        return corners_of(stage, places_[face].instance, places_[face].triangle);
    }
    [[nodiscard]] float area(uint32_t face) const;

    // These are on the side that is baked.
    [[nodiscard]] SurfacePoint point(const Spot& spot) const {
        const Place& place = places_[spot.face];
        return {place.instance, place.triangle, spot.weights, backs[chart_of(spot.face)]};
    }
    [[nodiscard]] Receptor receptor(const Spot& spot) const { return receptor_at(stage, point(spot)); }
    [[nodiscard]] Dab dab(const Spot& spot, float width, const Vec4f& light) const;
    [[nodiscard]] bool meets_baked_side(const Hit& hit) const {
        return (hit.front == 0) == backs[chart_of(face_of(hit))];
    }

    // The scene's smallest extent. A wide floor does not add to it, so it tells a room from a cranny.
    [[nodiscard]] float headroom() const;

    const Stage& stage;
    const Tracer& tracer;
    const Charts& charts;
    std::vector<bool> backs;  // For each chart, whether its back is the side that is baked.

private:
    struct Place {
        int32_t instance, triangle;
    };

    std::vector<Place> places_;
    std::vector<uint32_t> first_of_mesh_, first_of_instance_;
};

// Rays to be traced together.
class RayList {
public:
    void add(const Vec3f& origin, const Vec3f& direction, float far = INFINITY, float near = 0) {
        origins.emplace_back(origin, near), directions.emplace_back(direction, far);
    }
    // Rays spread as a matte surface takes light, from number `first` of their sequence on.
    void add_fan(const Receptor& from, int count, uint32_t seed, float far = INFINITY, uint32_t first = 0);

    [[nodiscard]] size_t size() const { return origins.size(); }
    [[nodiscard]] Rays rays() const { return {origins.data(), directions.data(), size()}; }
    [[nodiscard]] Vec3f point(size_t ray, float distance) const {
        return Vec3f(origins[ray]) + Vec3f(directions[ray]) * distance;
    }
    [[nodiscard]] std::vector<Hit> closest(const Tracer& tracer, bool from_camera = false) const;
    [[nodiscard]] std::vector<uint8_t> blocked(const Tracer& tracer) const;

    std::vector<Vec4f> origins, directions;
};

// Pairs of numbers that cover the unit square evenly as `index` counts up.
[[nodiscard]] Vec2f even_pair(uint32_t seed, uint32_t index, uint32_t dimension = 0);

}  // namespace halation::baking
