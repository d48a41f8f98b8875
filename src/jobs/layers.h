#pragma once

#include "jobs/painter.h"
#include "jobs/provenance.h"

namespace halation {

// Throws Error for a name that is neither a layer's nor that of one of the scene's vertex attributes.
void check_layer_names(const Scene& scene, std::span<const std::string> names);

// One frame's layers and sightings. A painter fills the film; the layers that need the scene's own meshes are
// then made from the hits on it.
class FrameLayers {
public:
    // The frame must have its camera.
    FrameLayers(const Commission& commission, const Provenance& provenance, Frame& frame);

    [[nodiscard]] const LayerFilm& film() const { return film_; }

    void finish(const Shot& shot, const Painter& painter, const View& view);

private:
    void add(const std::string& name);
    template <class Visit>
    void for_each_hit(const Visit& visit) const;
    void fill_attribute(Layer& layer) const;
    void fill_flow(const Shot& shot, float* flow) const;

    const Commission& commission_;
    const Provenance& provenance_;
    Frame& frame_;
    LayerFilm film_;
    LayerValues<CentreHit> hits_;
    LayerValues<Vec3f> stage_positions_;  // If the flow of fields needs them.
    LayerValues<int32_t> ids_;            // If only the sightings need them.
};

}  // namespace halation
