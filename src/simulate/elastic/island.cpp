#include "simulate/elastic/island.h"

#include <algorithm>

#include "simulate/elastic/preconditioner.h"
#include "structure/linear_system.h"

namespace halation::simulate::elastic {

using structure::Nodal;

namespace {

constexpr int most_rounds = 8;
constexpr float unnoticed_acceleration =
    0.1F;  // In m/s². The solver may leave each node so far out of balance.

}  // namespace

Island::Island(const World& world, const Bdf2Step& step, std::span<SoftBody* const> bodies,
               std::span<const Contact> contacts)
    : world_(world), step_(step), bodies_(bodies) {
    for (const SoftBody* body : bodies) {
        const float inertia = body->inertia(step);
        for (const float mass : body->masses) inertias_.push_back(mass * inertia);
        firsts_.push_back(inertias_.size());
    }
    const auto index_of = [&](const SoftBody* body) {
        return uint32_t(std::ranges::find(bodies, body) - bodies.begin());
    };
    links_.reserve(contacts.size());
    for (const Contact& contact : contacts)
        links_.push_back({contact, index_of(contact.body), index_of(contact.other)});
    moves_.resize(inertias_.size()), residual_.resize(inertias_.size());
}

std::span<Vec4f> Island::part(Nodal& all, size_t body) const {
    return {all.data() + firsts_[body], all.data() + firsts_[body + 1]};
}

Vec3f Island::relative(const Link& link, const Nodal& moves) const {
    const Vec4f own = link.body->shape.hull.anchors[link.point].blend(&moves[firsts_[link.index]]);
    return link.other == nullptr ? own
                                 : own - link.other->shape.hull.anchors[link.other_point].blend(
                                             &moves[firsts_[link.other_index]]);
}

void Island::apply(const Link& link, const Vec3f& force, Nodal& forces) const {
    const auto share_out = [](const Anchor& anchor, const Vec4f whole, Vec4f* sums) {
        for (const auto& [node, weight] : anchor.corners) sums[node] += weight * whole;
    };
    share_out(link.body->shape.hull.anchors[link.point], Vec4f(force, 0), &forces[firsts_[link.index]]);
    if (link.other != nullptr)
        share_out(link.other->shape.hull.anchors[link.other_point], Vec4f(-force, 0),
                  &forces[firsts_[link.other_index]]);
}

// Newton's method. A round is enough unless cells turn unexpectedly, or contacts open, close or begin to
// slip.
std::vector<Island::Reaction> Island::advance(double share_of_tick) {
    float side = INFINITY;
    for (size_t b = 0; b < bodies_.size(); ++b) {
        bodies_[b]->predict(world_, step_, share_of_tick, part(moves_, b));
        side = std::min(side, bodies_[b]->shape.shortest_side());
    }
    for (Link& link : links_) link.choose_springs(slide(link), link.body->grips[link.point].pressure);
    for (int round = 1;; ++round) {
        const Nodal before = moves_;
        solve();
        const auto is_slight = [&](const Vec4f& a, const Vec4f& b) {
            return !(dot(a - b, a - b) > side * side / 16);
        };
        if (round == most_rounds || (contacts_hold() && std::ranges::equal(moves_, before, is_slight))) break;
        for (Link& link : links_)
            link.choose_springs(slide(link), link.stiffness * std::max(link.depth(slide(link)), 0.f));
    }
    return finish();
}

// Whether the springs that were solved for give nearly the forces that the contacts should.
bool Island::contacts_hold() const {
    float error = 0, total = 0;
    for (const Link& link : links_) {
        const Vec3f slid = slide(link);
        if (link.pressing == 0 && link.depth(slid) <= 0) continue;
        Contact right = link;
        right.choose_springs(slid, link.stiffness * std::max(link.depth(slid), 0.f));
        error += distance(right.force(slid), link.force(slid)), total += length(right.force(slid));
    }
    return error <= 0.05f * total;
}

void Island::solve() {
    find_residual();
    std::vector<Preconditioner> parts;
    parts.reserve(bodies_.size());
    for (SoftBody* body : bodies_) parts.emplace_back(*body, step_);
    for (const Link* link : active_) {
        parts[link->index].add(*link, link->point);
        if (link->other != nullptr) parts[link->other_index].add(*link, link->other_point);
    }
    double error = 0;
    for (Preconditioner& one : parts) error += one.prepare(unnoticed_acceleration);
    const auto precondition = [&](const Nodal& forces, Nodal& moves) {
        parallel_for(parts.size(), [&](size_t b) {
            parts[b].apply(std::span(forces).subspan(firsts_[b]), part(moves, b));
        });
    };
    balance();
    structure::solve_linear({[this](const Nodal& x, Nodal& y) { multiply(x, y); }, precondition},
                            {.error = error, .share = 0.01}, residual_, moves_);
    balance();
}

void Island::find_residual() {
    for (size_t b = 0; b < bodies_.size(); ++b)
        bodies_[b]->find_residual(world_, step_, part(moves_, b), part(residual_, b));
    active_.clear();
    for (const Link& link : links_) {
        if (link.pressing > 0) active_.push_back(&link), apply(link, link.force(slide(link)), residual_);
    }
}

void Island::multiply(const Nodal& moves, Nodal& forces) const {
    for_each_index(moves.size(), [&](size_t i) { forces[i] = inertias_[i] * moves[i]; });
    parallel_for(bodies_.size(), [&](size_t b) {
        bodies_[b]->elements.add_product(std::span(moves).subspan(firsts_[b]), bodies_[b]->rigidity(step_),
                                         part(forces, b));
    });
    for (const Link* link : active_) apply(*link, link->resistance(relative(*link, moves)), forces);
}

// Moves all nodes alike until the residual sums to 0. So momentum is exact, however early the solver stops.
void Island::balance() {
    if (std::ranges::any_of(bodies_, [](const SoftBody* body) { return !body->held.empty(); })) return;
    Vec4d sum(0);
    for (const Vec4f& force : residual_) sum += Vec4d(force);
    Mat3d stiffness(std::accumulate(inertias_.begin(), inertias_.end(), 0.0));
    for (const Link* link : active_) {
        for (int axis = 0; axis < 3 && link->other == nullptr; ++axis)
            stiffness[axis] += Vec3d(link->resistance(glm::mat3(1)[axis]));
    }
    const Vec4f shift(inverse(stiffness) * Vec3d(sum), 0);
    for (size_t i = 0; i < moves_.size(); ++i) moves_[i] += shift, residual_[i] -= inertias_[i] * shift;
    for (const Link* link : active_) {
        if (link->other == nullptr) apply(*link, -link->resistance(shift), residual_);
    }
}

std::vector<Island::Reaction> Island::finish() {
    std::vector<Reaction> reactions;
    std::vector<Grip> grips;
    for (const Link* link : active_) {
        const Vec3f slid = slide(*link);
        const float pressure = link->stiffness * std::max(link->depth(slid), 0.f),
                    longest = link->friction * pressure / link->stiffness;
        const Vec3f stretch = link->along_plane(link->body->grips[link->point].stretch + slid);
        grips.push_back({.stretch = length(stretch) > longest ? longest * normalize(stretch) : stretch,
                         .pressure = pressure});
        if (link->obstacle != Touch::wall)
            reactions.push_back({link->obstacle, link->normal, link->body->hull_points[link->point],
                                 -step_.length * link->force(slid)});
    }
    for (size_t b = 0; b < bodies_.size(); ++b) {
        SoftBody& body = *bodies_[b];
        body.advance(step_, part(moves_, b));
        std::ranges::transform(body.hull_points, body.grips.begin(),
                               [](const Vec3f& point) { return Grip{point}; });
    }
    for (size_t i = 0; i < active_.size(); ++i) {  // A point remembers the contact that presses hardest.
        Grip& grip = active_[i]->body->grips[active_[i]->point];
        if (grips[i].pressure > grip.pressure)
            grip.stretch = grips[i].stretch, grip.pressure = grips[i].pressure;
    }
    for (const Link& link : links_) {
        if (link.other != nullptr) continue;
        Vec3f& safe = link.body->grips[link.point].safe;
        const float gap =
            link.gap + dot(link.normal, slide(link) + safe - link.body->hull_points[link.point]);
        safe += std::max(0.02f * link.body->shape.shortest_side() - gap, 0.f) * link.normal;
    }
    return reactions;
}

}  // namespace halation::simulate::elastic
