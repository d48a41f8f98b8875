#include "simulate/particles/bead_source.h"

#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "simulate/particles/pace.h"

namespace halation::simulate {
namespace {

constexpr size_t usual_bead_count = 4000;
constexpr double usual_bead_density = 1000, usual_emitting_seconds = 10;

void check_bead_count(const Matter& body, double count, size_t allowed, std::string_view advice) {
    if (count > double(allowed))
        body.refuse(fmt::format("a scene may have {} beads at most; {}", most_beads, advice));
}

}  // namespace

BeadSource::BeadSource(const World& world, const Matter& body, size_t allowed)
    : matter(body),
      settings(std::get<body::Particles>(body.body->kind)),
      world_(world),
      bounds_(body.bounds()),
      chance_(settings.seed + uint32_t(&body - world.bodies.data()) * 0x10001) {
    body.check_positive("count", settings.count);
    body.check_positive("radius", settings.radius);
    body.check_positive("rate", settings.rate);
    body.check_positive("stiffness", settings.stiffness);
    body.check_range("spread", settings.spread, 0, 1e4);
    body.check_range("substeps", settings.substeps, 1, most_substeps);
    if (!body.body->pins.empty()) body.refuse("particles cannot be pinned");
    if (settings.stiffness && !settings.collide) body.refuse("stiffness is only for beads that collide");
    check_bead_count(body, settings.count.value_or(1), allowed, "lower count");
    settings.rate ? prepare_to_emit(allowed) : fill(allowed);
    if (places_.centers.empty()) body.refuse("no bead fits in its shape; lower radius, or give count = 1");
    world.obstacles.check_outside(body, places_.centers, 0);
}

void BeadSource::fill(size_t allowed) {
    size_t wanted = settings.count.value_or(usual_bead_count);
    if (settings.radius && !settings.count) {
        check_bead_count(matter, rough_capacity(matter.surface(), *settings.radius), allowed,
                         "raise radius, or give count");
        wanted = allowed + 1;
    }
    places_ = fill_with_beads(matter, wanted, settings.radius, settings.count && !settings.collide, chance_);
    count_ = places_.centers.size();
    check_bead_count(matter, double(count_), allowed, "raise radius, or give count");
    if (settings.count && count_ < wanted && count_ > 0)
        matter.refuse(fmt::format("only {} beads fit in its shape; lower count or radius", count_));
}

void BeadSource::prepare_to_emit(size_t allowed) {
    const double rate = *settings.rate,
                 count = settings.count ? *settings.count : std::ceil(rate * usual_emitting_seconds);
    check_bead_count(matter, count, allowed, "lower rate, or give count");
    count_ = size_t(count);
    // It has places for several times the beads that are born while one gets clear of it.
    const Vec3d way = matter.body->velocity + 0.1 * world_.gravity;
    const double depth = length(way) > 0 ? dot(abs(normalize(way)), bounds_.size()) : length(bounds_.size());
    const double clearing = std::max(depth / std::max(length(way) + settings.spread / 2, 0.1), 4 * tick);
    const double wanted = std::clamp(4 * rate * clearing, 32.0, 250'000.0);
    places_ = fill_with_beads(matter, size_t(wanted), settings.radius, !settings.collide, chance_);
    chance_.shuffle(places_.centers);
    if (settings.collide) place_tree_ = BoxTree::over(places_.centers);
}

std::vector<bool> BeadSource::taken_places(const Mat4d& motion, std::span<const Vec4f> others) const {
    std::vector<bool> taken(places_.centers.size());
    if (!settings.rate || !settings.collide) return taken;
    const glm::mat4 to_places(inverse(motion));
    for (const Vec4f& other : others) {
        const Vec3f center = to_places * Vec4f(Vec3f(other), 1);
        const float reach = other.w > 0 ? other.w + radius() : 0;
        const auto matters = [&](const Box3f& box) { return squared_distance(box, center) < reach * reach; };
        place_tree_.search(center, matters, [&](uint32_t place) {
            if (distance(places_.centers[place], center) < reach) taken[place] = true;
        });
    }
    return taken;
}

std::vector<BeadSource::Birth> BeadSource::births(double share_of_tick, std::span<const Vec4f> others) {
    const double seconds = world_.time + share_of_tick * tick;
    const size_t due =
        settings.rate ? size_t(std::min(*settings.rate * seconds + 1, double(count_))) : count_;
    std::vector<Birth> all;
    if (born_ == due) return all;
    const Mat4d motion = world_.motion_of(matter.node, share_of_tick),
                pace = (world_.motion_of(matter.node, 1) - world_.motion_of(matter.node, 0)) / tick;
    const std::vector<bool> taken = taken_places(motion, others);
    for (size_t tried = 0; born_ < due && (tried < taken.size() || !settings.collide); ++tried) {
        const size_t place = next_place_++ % taken.size();
        if (taken[place]) continue;
        const Vec4d center(places_.centers[place], 1);
        const Vec3d velocity = matter.body->velocity +
                               cross(matter.body->spin, Vec3d(center) - bounds_.center()) +
                               settings.spread * Vec3d(chance_.in_unit_ball());
        all.push_back({motion * center, motion * Vec4d(velocity, 0) + pace * center});
        ++born_;
    }
    return all;
}

double BeadSource::bead_mass() const {
    const double volume = 4 * std::numbers::pi / 3 * std::pow(double(radius()), 3);
    return matter.mass(volume * double(count_), usual_bead_density) / double(count_);
}

// The more there are, the smaller they look, and the fewer triangles each has: down to an octahedron's.
Look BeadSource::look() const { return ball_look(radius(), matter.pieces[0].mesh->material, count_); }

}  // namespace halation::simulate
