#include "simulate/elastic/preconditioner.h"

#include <glm/gtc/quaternion.hpp>

namespace halation::simulate::elastic {

using structure::Nodal;

namespace {

// Of the elements' diagonal over the inertia's. Measured: from about here, multigrid repays its cost.
constexpr double stiff_ratio = 1000;

Vec4f on_all_axes(float value) { return {value, value, value, 0}; }

}  // namespace

Preconditioner::Preconditioner(SoftBody& body, const Bdf2Step& step)
    : body_(body),
      inertia_(body.inertia(step)),
      rigidity_(body.rigidity(step)),
      is_stiff_(rigidity_ * body.total_springiness > stiff_ratio * inertia_ * body.mass) {
    diagonal_.reserve(body.masses.size());
    for (const float mass : body.masses) diagonal_.push_back(on_all_axes(inertia_ * mass));
}

// Multigrid takes a contact as springs on the corners of its cell, along the lattice's axes.
void Preconditioner::add(const Contact& contact, uint32_t point) {
    const Anchor& anchor = body_.shape.hull.anchors[point];
    const Vec3f normal = is_stiff_
                             ? Vec3f(conjugate(body_.elements.turn_of(anchor.cell)) * Vec3d(contact.normal))
                             : contact.normal;
    const Vec4f springs(mix(Vec3f(contact.gripping), Vec3f(contact.pressing), normal * normal), 0);
    for (const auto& [node, weight] : anchor.corners)
        diagonal_[node] += weight * (is_stiff_ ? 1 : weight) * springs;
}

double Preconditioner::prepare(double acceleration) {
    const structure::Elements& elements = body_.elements;
    if (!is_stiff_) {
        return sum_over(diagonal_.size(), [&](size_t i) {
            diagonal_[i] = on_all_axes(body_.freedom[i]) / (diagonal_[i] + rigidity_ * body_.springiness[i]);
            return acceleration * acceleration * body_.masses[i] * body_.masses[i] * diagonal_[i].x;
        });
    }
    if (!body_.multigrid) {
        Nodal freedom;
        for (const float each : body_.freedom) freedom.push_back(on_all_axes(each));
        const double poisson = body_.settings.poisson;
        body_.multigrid.emplace(structure::Elements(elements.lattice, elements.cell, poisson), poisson,
                                std::move(freedom));
    }
    std::vector<double> moduli(elements.moduli.begin(), elements.moduli.end());
    for (double& modulus : moduli) modulus *= rigidity_;
    body_.multigrid->set(moduli, diagonal_);
    find_turns();
    forces_ = moves_ = diagonal_;
    return 0.1 * acceleration * acceleration * body_.mass /
           inertia_;  // The diagonal's measure is about as strict.
}

void Preconditioner::find_turns() {
    const structure::Elements& elements = body_.elements;
    std::vector<Quat> sums(diagonal_.size(), Quat(0, 0, 0, 0));
    for (size_t i = 0; i < elements.lattice.cells.size(); ++i) {
        const Quat turn = elements.turn_of(i) * double(elements.moduli[i]);
        for (int k = 0; k < 8; ++k) {
            Quat& sum = sums[elements.lattice.corner(i, k)];
            sum += dot(sum, turn) < 0 ? -turn : turn;
        }
    }
    for (const Quat& sum : sums) turns_.emplace_back(mat3_cast(normalize(sum)));
}

void Preconditioner::apply(std::span<const Vec4f> forces, std::span<Vec4f> moves) {
    if (!is_stiff_) {
        for_each_index(moves.size(), [&](size_t i) { moves[i] = diagonal_[i] * forces[i]; });
        return;
    }
    for_each_index(moves.size(), [&](size_t i) { forces_[i] = Vec4f(Vec3f(forces[i]) * turns_[i], 0); });
    body_.multigrid->precondition(forces_, moves_);
    for_each_index(moves.size(), [&](size_t i) { moves[i] = Vec4f(turns_[i] * Vec3f(moves_[i]), 0); });
}

}  // namespace halation::simulate::elastic
