#pragma once

#include "simulate/elastic/contact.h"

namespace halation::simulate::elastic {

// For one body's part of a step's equations. A soft body's diagonal is enough. A stiff one gets multigrid on
// its shape at rest, seen through each node's rotation; those differ little from node to node, as it is
// stiff.
class Preconditioner {
public:
    Preconditioner(SoftBody& body, const Bdf2Step& step);

    // All contacts that press on it must be added before it is prepared.
    void add(const Contact& contact, uint32_t point);
    // Returns the error, as conjugate gradients measure it, that leaves about this much acceleration in
    // doubt.
    double prepare(double acceleration);
    void apply(std::span<const Vec4f> forces, std::span<Vec4f> moves);

private:
    void find_turns();

    SoftBody& body_;
    float inertia_, rigidity_;
    bool is_stiff_;
    structure::Nodal
        diagonal_;  // Without the elements'; or, once a soft one is prepared, the inverse with them.
    std::vector<glm::mat3> turns_;
    structure::Nodal forces_, moves_;
};

}  // namespace halation::simulate::elastic
