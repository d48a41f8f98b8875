#pragma once

// A cube map of the scene, drawn from a point in it, for surfaces to reflect: see shade/probe.h.
#include "jobs/painter.h"

namespace halation {

struct ProbeSite {
    Vec3d position;  // In the world.
    std::vector<bool>
        nodes;  // Those that reflect it, and that it leaves out. Empty if everything reflects it.
};

// Nothing if the picture has no use for a probe. Throws Error if the option's name matches no object.
// The stage must be in full detail.
[[nodiscard]] std::optional<ProbeSite> find_probe_site(const Commission& commission,
                                                       const StagedScene& staged);

// What it sees, with 1 over the distance in each texel's w.
using Probe = Environment;

// `side` is that of each face.
[[nodiscard]] Probe draw_probe(const Commission& commission, StagedScene& staged, const ProbeSite& site,
                               int side);

// While it lasts, the site's instances have copies of their materials, which reflect the probe.
class Reflectors {
public:
    Reflectors(StagedScene& staged, const ProbeSite& site, Probe probe);
    Reflectors(const Reflectors&) = delete;
    Reflectors& operator=(const Reflectors&) = delete;
    ~Reflectors();

private:
    Stage& stage_;
    const Probe probe_;
    const StageProbe data_;
    const int32_t material_count_;  // Without the copies.
};

}  // namespace halation
