#include "simulate/elastic/soft_body.h"

#include <halation/transform.h>

#include <algorithm>

#include "simulate/elastic/sag.h"

namespace halation::simulate::elastic {
namespace {

constexpr double jelly_density = 1000;

const body::Elastic& checked_settings(const Matter& matter) {
    const auto& settings = std::get<body::Elastic>(matter.body->kind);
    matter.check_range("young", settings.young, 1e-3, 1e13);
    matter.check_range("poisson", settings.poisson, 0, 0.49);
    matter.check_range("damping", settings.damping, 0, 100);
    matter.check_range("cell", settings.cell, 1e-9, 1e9);
    matter.check_range("substeps", settings.substeps, 1, 64);
    if (matter.body->bounce != 0) matter.refuse("an elastic body bounces by itself; for more, lower damping");
    return settings;
}

}  // namespace

SoftBody::SoftBody(const World& world, const Matter& source)
    : matter(source),
      settings(checked_settings(source)),
      shape(source, settings.cell),
      elements(shape.lattice, shape.cell, settings.poisson),
      mass(source.mass(shape.volume, jelly_density)),
      masses(shape.lattice.nodes.size()),
      freedom(masses.size(), 1) {
    const double filled = std::accumulate(shape.fills.begin(), shape.fills.end(), 0.0);
    for (size_t i = 0; i < shape.fills.size(); ++i) {
        for (int k = 0; k < 8; ++k)
            masses[shape.lattice.corner(i, k)] += float(mass * shape.fills[i] / filled / 8);
    }
    choose_material();

    Vec3d center(0);
    for (size_t i = 0; i < masses.size(); ++i)
        center += masses[i] / mass * positions.emplace_back(shape.to_space(shape.lattice.nodes[i]));
    for (const Vec3d& position : positions)
        velocities.emplace_back(matter.body->velocity + cross(matter.body->spin, position - center), 0);
    last_moves_ = last_kicks_ = structure::Nodal(masses.size(), Vec4f(0));

    const std::vector<Vec3f> nodes(positions.begin(), positions.end());
    held = world.pinned(matter, nodes);
    for (const Held& one : held) freedom[one.point] = 0;
    add_loads(world, nodes);
    follow_nodes();
    for (uint32_t i = 0; i < hull_points.size(); ++i)
        grips.push_back({hull_points[i] - 0.01f * shape.shortest_side() * outward(i)});
}

// The defaults make any shape, of any size, about as wobbly as any other.
void SoftBody::choose_material() {
    constexpr double usual_sag = 0.006;  // Under the Earth's gravity, as a share of its length.
    constexpr double slowest_sound = 5;  // In m/s. Anything softer is crushed by a short fall.
    constexpr double usual_damping_ratio = 0.08;
    std::ranges::copy(shape.fills, elements.moduli.begin());
    const Sag sag = settings.young && settings.damping ? Sag{1, 1} : measure_sag(elements, masses);
    const Vec3d size = Vec3d(shape.lattice.extent.size) * shape.cell;
    const double young = settings.young.value_or(
        std::max(9.81 * sag.distance / (usual_sag * std::max({size.x, size.y, size.z})),
                 slowest_sound * slowest_sound * mass / shape.volume));
    damping_ = float(settings.damping.value_or(2 * usual_damping_ratio / (sag.frequency * std::sqrt(young))));
    for (float& modulus : elements.moduli) modulus *= float(young);
    for (const Vec4f& diagonal : elements.diagonal())
        springiness.push_back((diagonal.x + diagonal.y + diagonal.z) / 3);
    total_springiness = std::accumulate(springiness.begin(), springiness.end(), 0.0);
    elements.corotate(quaternion(Mat4d(shape.axes)));
}

// A load chooses its nodes as a pin does, and shares its force among them by their masses.
void SoftBody::add_loads(const World& world, std::span<const Vec3f> nodes) {
    for (const auto& [where, force, until] : settings.loads) {
        if (!std::isfinite(length(force))) matter.refuse("a load's force must be finite");
        if (!where.to.empty()) matter.refuse("a load cannot follow an object");
        const std::vector<uint32_t> chosen = world.chosen_by(where, matter, nodes);
        double loose_mass = 0;
        for (const uint32_t node : chosen) loose_mass += freedom[node] * masses[node];
        if (loose_mass == 0)
            matter.refuse("a load acts on nothing: its box misses the body, or pins hold all of it");
        for (const uint32_t node : chosen)
            pushes_.push_back({node, Vec4f(freedom[node] * masses[node] / loose_mass * force, 0),
                               until.value_or(INFINITY)});
    }
}

void SoftBody::predict(const World& world, const Bdf2Step& step, double share_of_tick,
                       std::span<Vec4f> moves) const {
    for (size_t i = 0; i < moves.size(); ++i)
        moves[i] = step.carry * last_moves_[i] + step.lever * velocities[i];
    Mat4d motion(1);
    for (size_t i = 0; i < held.size(); ++i) {
        const auto [point, node] = held[i];
        if (i == 0 || node != held[i - 1].node) motion = world.motion_of(node, share_of_tick);
        moves[point] =
            Vec4f(transform_point(motion, shape.to_space(shape.lattice.nodes[point])) - positions[point], 0);
    }
}

void SoftBody::find_residual(const World& world, const Bdf2Step& step, std::span<const Vec4f> moves,
                             std::span<Vec4f> residual) {
    const Vec4f gravity(world.gravity, 0), wind(world.wind, 0);
    const auto drag = float(matter.body->drag);
    structure::Nodal places(moves.size()), speeds(moves.size());
    for_each_index(moves.size(), [&, middle = Vec3d(bounds.center())](size_t i) {
        places[i] = Vec4f(positions[i] - middle, 0) + moves[i];
        speeds[i] = (moves[i] - step.carry * last_moves_[i]) / step.lever;
        const Vec4f acceleration = (speeds[i] - velocities[i] - step.carry * last_kicks_[i]) / step.lever;
        residual[i] = masses[i] * (gravity + drag * (wind - speeds[i]) - acceleration);
    });
    for (const auto& [node, force, until] : pushes_) {
        if (world.time + tick / 2 < until) residual[node] += force;
    }
    elements.add_forces(places, residual);
    if (damping_ > 0) elements.add_product(speeds, -damping_, residual);
}

float SoftBody::inertia(const Bdf2Step& step) const {
    return (1 / step.lever + float(matter.body->drag)) / step.lever;
}

// Near its nodes' own, which costs the solver few iterations. But no point need stop more than the whole body
// within a step, and a stiffer one would sink in by less than floats can tell.
float SoftBody::contact_stiffness(const Bdf2Step& step) const {
    const double whole = mass * inertia(step);
    return float(std::min(2 * (whole + rigidity(step) * total_springiness) / double(masses.size()), whole));
}

void SoftBody::advance(const Bdf2Step& step, std::span<const Vec4f> moves) {
    for_each_index(moves.size(), [&](size_t i) {
        const Vec4f velocity = (moves[i] - step.carry * last_moves_[i]) / step.lever;
        last_kicks_[i] = velocity - velocities[i], velocities[i] = velocity;
        last_moves_[i] = moves[i], positions[i] += Vec3d(moves[i]);
    });
    follow_nodes();
}

void SoftBody::follow_nodes() {
    hull_points.resize(shape.hull.anchors.size());
    for_each_index(hull_points.size(),
                   [&](size_t i) { hull_points[i] = shape.hull.anchors[i].blend(positions.data()); });
    bounds = bounds_of(hull_points);
    float most = 0;
    for (const Vec4f& velocity : velocities) most = std::max(most, dot(velocity, velocity));
    top_speed = std::sqrt(most);
}

Vec3f SoftBody::outward(uint32_t point) const {
    return elements.turn_of(shape.hull.anchors[point].cell) * Vec3d(shape.hull.normals[point]);
}

bool SoftBody::is_loose(uint32_t point) const {
    if (held.empty()) return true;
    float share = 0;
    for (const auto& [node, weight] : shape.hull.anchors[point].corners) share += weight * freedom[node];
    return share > 0.9f;
}

void SoftBody::transfer(Archive& archive) {
    const auto sizes = [&] {
        return std::array{positions.size(),   velocities.size(), last_moves_.size(),
                          last_kicks_.size(), grips.size(),      elements.turns.size()};
    };
    const auto before = sizes();
    archive(positions, velocities, last_moves_, last_kicks_, grips, elements.turns);
    if (sizes() != before) matter.refuse("the saved simulation is of another body");
    follow_nodes();
}

}  // namespace halation::simulate::elastic
