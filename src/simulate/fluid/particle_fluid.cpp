#include "simulate/fluid/particle_fluid.h"

#include <algorithm>
#include <cmath>

#include "simulate/fluid/looks.h"

namespace halation::simulate::fluid {
namespace {

// The particles, with some room to grow; their states, as they are recorded and drawn; and the grid's fields.
double bytes_in_cell(int channels) { return 8 * (4.5 * channels + 60) + 250; }

bool is_granular(const Matter& body) {
    return std::holds_alternative<body::Sand>(body.body->kind) ||
           std::holds_alternative<body::Snow>(body.body->kind);
}

}  // namespace

ParticleFluid::ParticleFluid(World& world, std::span<const Matter* const> bodies, int channels,
                             double usual_cells)
    : world_(world),
      bodies_(bodies.begin(), bodies.end()),
      demand_(demand_of_particles(world, bodies_, usual_cells, bytes_in_cell(channels))),
      scale_(scale_for(world, bodies_, demand_)),
      parcels_(channels, bodies_.size()),
      spouts_(bodies_.size()),
      drains_(world, scale_),
      lowest_level_(lowest_level(world)) {
    seed();
}

// Grains in rows would look like a crystal.
float ParticleFluid::jitter(size_t body) const { return is_granular(*bodies_[body]) ? 0.24f : 0; }

void ParticleFluid::seed() {
    std::vector<Region> regions;
    for (uint32_t body = 0; body < bodies_.size(); ++body) {
        const Matter& matter = *bodies_[body];
        if (emits(matter)) spouts_[body].emplace(matter, scale_, emission_velocity(world_, matter));
        if (const auto& start = fluid_of(matter).start) {
            resume(body, *start);
        } else if (!emits(matter)) {
            const Region region(world_, matter, scale_);
            const std::vector<Vec3f> sites = region.sites(jitter(body), regions);
            regions.push_back(region);
            const Vec3f velocity = matter.body->velocity / double(scale_.cell), spin = matter.body->spin;
            const Vec3f pivot = scale_.to_grid(matter.bounds().center());
            parcels_.add(body, sites, [&](Bucket& bucket, size_t i, size_t site) {
                bucket.set(i, channel::velocity, velocity + cross(spin, sites[site] - pivot));
                for (int axis = 0; axis < 3 && bucket.channels > channel::slopes; ++axis)
                    bucket.set(i, channel::slopes + 3 * axis, cross(spin, glm::mat3(1)[axis]));
            });
        }
        first_counts_.push_back(parcels_.count(body));
    }
}

void ParticleFluid::resume(uint32_t body, const body::FluidStart& start) {
    const Matter& matter = *bodies_[body];
    if (!start.velocities.empty() && start.velocities.size() != start.points.size())
        matter.refuse("its start needs as many velocities as points");
    std::vector<Vec3f> points, velocities;
    for (size_t i = 0; i < start.points.size(); ++i) {
        const Vec3f place = start.points[i] - world_.origin, point = scale_.to_grid(place);
        const Vec3f velocity =
            (start.velocities.empty() ? Vec3f(matter.body->velocity) : start.velocities[i]) / scale_.cell;
        if (!(length(point) < farthest_cell && std::isfinite(length(velocity))))
            matter.refuse("its start has a point that is far from its shape, or a number that is not finite");
        if (world_.obstacles.distance(place, 0) >= 0) points.push_back(point), velocities.push_back(velocity);
    }
    add(body, {std::move(points), std::move(velocities)});
}

double ParticleFluid::density(size_t body, double usual) const {
    const double volume = double(std::max<size_t>(first_counts_[body], 1)) * std::pow(scale_.cell / 2, 3);
    return bodies_[body]->mass(volume, usual) / volume;
}

Course ParticleFluid::course(size_t body, float seconds) const {
    return {world_.obstacles, scale_, seconds, world_.wind / double(scale_.cell),
            float(std::exp(-bodies_[body]->body->drag * seconds))};
}

double ParticleFluid::top_speed() const {
    float speed = 0;
    Box3f bounds;
    for (const Bucket& bucket : parcels_.buckets())
        speed = std::max(speed, bucket.top_speed), bounds.add(bucket.bounds());
    for (size_t body = 0; body < bodies_.size(); ++body) {
        if (spouts_[body] && world_.time < fluid_of(*bodies_[body]).until.value_or(INFINITY))
            speed = std::max(speed, length(spouts_[body]->velocity()));
    }
    if (bounds.empty()) return speed;
    return std::max(speed, world_.obstacles.top_speed(scale_.to_space(bounds, 2)) / scale_.cell);
}

void ParticleFluid::step() {
    divide_tick(
        world_, bodies_, [&] { return pace(top_speed()); },
        [&](double done, double share) {
            advance(done, float(share * tick));
            parcels_.settle();
            for (uint32_t body = 0; body < bodies_.size(); ++body) {
                if (spouts_[body]) emit(body, done, share);
            }
            drain(done + share);
        });
    double count = 0;
    for (const Bucket& bucket : parcels_.buckets()) count += double(bucket.count);
    check_memory(*bodies_[0], scale_.cell, count / 8 * demand_.bytes_in_cell);
}

ParticleFluid::Stream ParticleFluid::stream(size_t body, double from, double to, double share_of_tick) const {
    const Matter& matter = *bodies_[body];
    const Spout& spout = *spouts_[body];
    const auto motion_at = [&](double share) { return motion_in_grid(world_, matter.node, scale_, share); };
    const glm::mat4x3 motion = motion_at(share_of_tick), rate = (motion_at(1) - motion_at(0)) / float(tick);
    Stream stream;
    for (const Vec3f& first : spout.emitted(from, to, jitter(body))) {
        const Vec3f point = motion * Vec4f(first, 1),
                    swirl = cross(Vec3f(matter.body->spin), first - spout.middle());
        if (!(length(point) < farthest_cell) || world_.obstacles.distance(scale_.to_space(point), 0) < 0)
            continue;
        stream.points.push_back(point);
        stream.velocities.push_back(motion * Vec4f(spout.velocity() + swirl, 0) + rate * Vec4f(first, 1));
    }
    return stream;
}

ParticleFluid::Stream ParticleFluid::mouth(size_t body, double share_of_tick) const {
    if (!spouts_[body] || world_.time >= fluid_of(*bodies_[body]).until.value_or(INFINITY)) return {};
    return stream(body, 0, 1.5 / length(spouts_[body]->velocity()), share_of_tick);
}

void ParticleFluid::emit(uint32_t body, double share_done, double share) {
    const double from = world_.time + share_done * tick,
                 until = fluid_of(*bodies_[body]).until.value_or(INFINITY);
    const Stream due = stream(body, from, std::min(from + share * tick, until), share_done + share);
    Stream born;
    for (size_t i = 0; i < due.points.size(); ++i) {
        if (!is_crowded(body, due.points[i]))
            born.points.push_back(due.points[i]), born.velocities.push_back(due.velocities[i]);
    }
    add(body, born);
}

void ParticleFluid::add(uint32_t body, const Stream& stream) {
    parcels_.add(body, stream.points, [&](Bucket& bucket, size_t i, size_t k) {
        bucket.set(i, channel::velocity, stream.velocities[k]);
    });
}

void ParticleFluid::drain(double share_of_tick) {
    drains_.seek(share_of_tick);
    constexpr float cells_to_fall = 64;
    const Vec3f down = world_.gravity == Vec3d(0) ? Vec3d(0) : normalize(world_.gravity);
    float brink = world_.scenery.empty() || world_.obstacles.walls ? INFINITY : float(-lowest_level_);
    for (size_t i = 0; i < world_.scenery.size(); ++i)
        brink = std::max(brink, farthest_along(world_.obstacles.bounds_of(i), down));
    const auto is_gone = [&](const Vec3f& point, float margin) {
        return dot(down, scale_.to_space(point)) > brink + (cells_to_fall - margin) * scale_.cell ||
               length(point) + margin > farthest_cell;
    };
    parcels_.remove_if(
        [&](const Box3f& box) { return is_gone(box.center(), block_side) || drains_.may_hold_any(box); },
        [&](const Vec3f& point) { return is_gone(point, 0) || drains_.holds(point); });
}

State ParticleFluid::state(size_t body) const {
    State state;
    state.points.resize(parcels_.count(body)), state.velocities.resize(state.points.size());
    state.ids = parcels_.in_order(body, [&](const Bucket& bucket, size_t i, size_t rank) {
        state.points[rank] = scale_.to_space(bucket.point(i));
        state.velocities[rank] = bucket.vector(i, channel::velocity) * scale_.cell;
    });
    return state;
}

bool ParticleFluid::has_blown_up(size_t body) const {
    return std::ranges::any_of(parcels_.buckets(), [&](const Bucket& bucket) {
        return bucket.body == body && !(bucket.top_speed * scale_.cell < fastest_sane);
    });
}

Look ParticleFluid::look(size_t body) const {
    const Matter& matter = *bodies_[body];
    const uint32_t material = matter.pieces[0].mesh->material;
    if (!fluid_of(matter).grains.value_or(is_granular(matter))) return surface_look(world_, scale_, material);
    const float radius = std::holds_alternative<body::Snow>(matter.body->kind) ? 0.4f
                         : is_granular(matter)                                 ? 0.33f
                                                                               : 0.25f;
    return grain_look(scale_, radius, material, size_t(8 * demand_.volume / std::pow(scale_.cell, 3)));
}

void ParticleFluid::transfer(Archive& archive) { parcels_.transfer(archive); }

}  // namespace halation::simulate::fluid
