#include "simulate/rigid/cast.h"

#include <halation/transform.h>

#include <fmt/format.h>
#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>

#include "core/loops.h"
#include "simulate/rigid/primitives.h"

namespace halation::simulate::rigid {
namespace {

constexpr double water_density = 1000;

const body::Rigid& settings_of(const Matter& matter) { return std::get<body::Rigid>(matter.body->kind); }

void check_settings(const Matter& matter) {
    const body::Rigid& rigid = settings_of(matter);
    if (!matter.body->pins.empty()) matter.refuse("a rigid body is held by a joint, not a pin");
    matter.check_range("pieces", rigid.pieces, 1, 1024);
    matter.check_range("substeps", rigid.substeps, 1, 1000);
    matter.check_range("rolling_friction", rigid.rolling_friction, 0, 1);
}

// It holds the box whichever way floats round.
Box3f float_box(const Box3d& box, double margin) {
    const Vec3d slack = margin + 2e-7 * max(abs(box.min), abs(box.max));
    return {box.min - slack, box.max + slack};
}

// Whether a few of its points all lie deep in the other's solid. That finds one that is wholly inside,
// where no surfaces cross.
bool is_buried(const Actor& inner, const Actor& outer, double depth) {
    const Shell* shell = outer.collider->interior ? &*outer.collider->interior : nullptr;
    Mat4d to_shell = affineInverse(outer.to_space);
    if (outer.collider->is_solid) shell = &outer.obstacle->shell(), to_shell = Mat4d(1);
    if (shell == nullptr) return false;
    const Matter::Piece& piece = inner.matter->pieces[0];
    const std::vector<Vec3f>& points = piece.mesh->positions;
    for (size_t i = 0; i < points.size(); i += points.size() / 4 + 1) {
        const Vec3d point = transform_point(to_shell * piece.to_space, points[i]);
        const std::optional<Shell::Foot> foot = shell->nearest(point, INFINITY);
        if (!foot || foot->distance > -depth * length(to_shell[0])) return false;
    }
    return true;
}

}  // namespace

Cast::Cast(World& world, std::span<const Matter* const> matters)
    : world_(world), body_count_(matters.size()) {
    size_t joint_count = 0;
    for (const Matter* matter : matters) joint_count += settings_of(*matter).joints.size();
    actors.reserve(matters.size() + world.scenery.size() + 6 + joint_count);  // Links point into it.
    for (const Matter* matter : matters) add_body(*matter);
    for (size_t i = 0; i < world.scenery.size(); ++i) add_scenery(world.obstacles.all[i]);
    if (world.obstacles.walls) add_walls(*world.obstacles.walls);
    for (uint32_t i = 0; i < body_count_; ++i) {
        for (const body::Joint& joint : settings_of(*matters[i]).joints) add_link(i, joint);
    }
    follow_scenery();
    check_start();
}

void Cast::add_body(const Matter& matter) {
    check_settings(matter);
    const body::Rigid& rigid = settings_of(matter);
    Actor& body = actors.emplace_back();
    body.matter = &matter, body.obstacle = world_.obstacle_of(matter.node);
    body.collider = colliders_.get(matter, rigid.pieces), body.frame = Colliders::frame_of(matter);
    const Collider& collider = *body.collider;
    // About the frame's own origin, which is near.
    const Moments moments = collider.moments.mapped(Mat3d(body.frame));
    const double mass = matter.mass(moments.volume, water_density), scale = length(body.frame[0]);
    if (!std::isnormal(mass)) matter.refuse("it is too small or too large to have a mass");
    body.weigh(mass, mass * moments.inertia());
    body.center = body.first_center = body.resting.center = body.rattling.center =
        moments.center() + Vec3d(body.frame[3]);
    body.obstacle->heft = {mass, body.center, mass * moments.inertia()};
    body.velocity = matter.body->velocity, body.spin = matter.body->spin;
    body.radius = scale * collider.radius;
    Convex scratch;
    const bool is_ball = collider.coarse.size() == 1 && collider.coarse.piece(0, scratch).points.size() == 1;
    body.lever = is_ball ? 0 : body.radius;
    const Vec3d sides = scale * collider.coarse.bounds.size();
    body.size = std::clamp(2 * std::min({sides.x, sides.y, sides.z}), body.radius / 5, body.radius);
    // Without any, a rounded model would rock for a long time.
    body.rolling_friction = rigid.rolling_friction.value_or(collider.interior ? 0.005 : 0);
    body.may_sleep = rigid.sleep;
    body.refresh();
}

void Cast::add_scenery(Obstacle& obstacle) {
    Actor& actor = actors.emplace_back();
    const Box3d& box = first_boxes_.emplace_back(obstacle.matter.bounds());
    actor.matter = &obstacle.matter, actor.obstacle = &obstacle;
    actor.frame = Colliders::frame_of(obstacle.matter);
    actor.first_center = box.center(), actor.radius = actor.lever = length(box.size()) / 2;
}

// Six blocks, which overlap at the edges.
void Cast::add_walls(const Box3d& walls) {
    for (int side = 0; side < 6; ++side) {
        Vec3d center = walls.center();
        center[side / 2] += (side % 2 == 0 ? -1.5 : 1.5) * walls.size()[side / 2];
        Actor& wall = actors.emplace_back();
        wall.collider = std::make_shared<Collider>(
            Collider{.coarse = Compound({box_piece(walls.size(), translation(center))})});
        wall.refresh();
        first_boxes_.push_back(wall.collider->coarse.bounds);
    }
}

void Cast::add_link(uint32_t body, const body::Joint& joint) {
    const Matter& matter = *actors[body].matter;
    const bool collides = joint.collide.value_or(joint.kind == body::Joint::Kind::spring);
    const auto spare = [&](uint32_t other) {
        if (!collides) ghosts_.emplace(body, other), ghosts_.emplace(other, body);
    };
    const std::optional<uint32_t> node =
        joint.to.empty() ? std::nullopt : std::optional(world_.node_named(joint.to, matter));
    if (const std::optional<uint32_t> index = node ? world_.body_of_node[*node] : std::nullopt) {
        const auto other = std::ranges::find(bodies(), &world_.bodies[*index], &Actor::matter);
        if (other == bodies().end() || other->matter == &matter)
            matter.refuse(
                fmt::format("its joint cannot go to {:?}, only to scenery or another rigid body", joint.to));
        spare(other - bodies().begin());
        links.emplace_back(joint, actors[body], *other, world_.origin);
        return;
    }
    Box3d bounds;
    for (uint32_t i = 0; node && i < world_.scenery.size(); ++i) {
        if (world_.scenery[i].node == *node || world_.scenery[i].name == joint.to)
            spare(body_count_ + i), bounds.add(first_boxes_[i]);
    }
    const bool is_spring = joint.kind == body::Joint::Kind::spring;
    if (is_spring && node && !joint.end && bounds.empty())
        matter.refuse(fmt::format("its spring needs an end, because {:?} is no obstacle", joint.to));
    Actor& end = actors.emplace_back();
    end.node = node;
    end.first_center =
        is_spring && !joint.end ? bounds.center() : place_of(joint, actors[body], world_.origin);
    end.center = end.first_center;
    links.emplace_back(joint, actors[body], end, world_.origin);
}

void Cast::follow_scenery() {
    std::vector<Box3f> boxes;
    for (Actor& actor : others()) {
        if (actor.node) actor.steer(world_.motion_of(*actor.node, 0), world_.motion_of(*actor.node, 1));
        if (boxes.size() == first_boxes_.size()) continue;
        Box3d box = first_boxes_[boxes.size()];
        const Obstacle* obstacle = actor.obstacle;
        if (obstacle != nullptr && obstacle->bends()) {
            actor.collider = std::make_shared<Collider>(
                Collider{.coarse = Compound(obstacle->shell().surface(), obstacle->shifts())});
            actor.frame = Mat4d(1), actor.bends = true, actor.bending_speed = 0,
            box = actor.collider->coarse.bounds;
            for (const Vec3f& shift : obstacle->shifts())
                actor.bending_speed = std::max(actor.bending_speed, length(shift) / tick);
        }
        if (obstacle != nullptr) actor.steer(obstacle->motion(0), obstacle->motion(1));
        actor.haste = actor.speed();
        // A round shape's mesh lies a little inside it.
        boxes.push_back(
            float_box(transform_box(actor.motion(), box), actor.haste * tick + 0.01 * actor.radius));
    }
    const auto same = [](const Box3f& a, const Box3f& b) { return a.min == b.min && a.max == b.max; };
    if (!std::ranges::equal(boxes, swept_boxes_, same)) scenery_tree_ = BoxTree(swept_boxes_ = boxes);
}

std::vector<Pair> Cast::near_pairs(double step) {
    std::vector<Box3f> boxes;
    for (const Actor& body : bodies()) {
        const Box3d box = transform_box(body.to_space, body.collider->coarse.bounds);
        const double radius = 1.01 * body.radius;
        boxes.push_back(float_box({max(box.min, body.center - radius), min(box.max, body.center + radius)},
                                  body.travel(step)));
    }
    const BoxTree body_tree(boxes);
    std::vector<Pair> pairs =
        collect_ranges<Pair>(body_count_, 64, [&](size_t begin, size_t end, std::vector<Pair>& found) {
            for (uint32_t a = begin; a < end; ++a) add_pairs_of(a, boxes, body_tree, found);
        });
    for (const Pair& pair : pairs) {
        if (Actor& other = actors[pair.b]; !other.collider) other.collider = colliders_.get(*other.matter);
    }
    return pairs;
}

void Cast::add_pairs_of(uint32_t a, std::span<const Box3f> boxes, const BoxTree& body_tree,
                        std::vector<Pair>& pairs) const {
    const Box3f& own = boxes[a];
    const auto matters = [&](const Box3f& box) { return overlap(own, box); };
    const auto add = [&](uint32_t b) {
        if (!ghosts_.contains({a, b})) pairs.push_back({a, b});
    };
    const size_t first = pairs.size();
    body_tree.search(own.min, matters, [&](uint32_t b) {
        if (std::pair(actors[a].size, a) < std::pair(actors[b].size, b) && matters(boxes[b])) add(b);
    });
    scenery_tree_.search(own.min, matters, [&](uint32_t i) {
        if (matters(swept_boxes_[i])) add(body_count_ + i);
    });
    std::ranges::sort(std::span(pairs).subspan(first), {}, &Pair::b);
}

void Cast::check_start() {
    constexpr double tolerance = 0.02;  // Of the smaller one's size.
    for (const Actor& body : bodies()) {
        const std::optional<Box3d>& walls = world_.obstacles.walls;
        if (!walls) break;
        const Box3d box = body.matter->bounds();
        if (!contains(*walls, box.min + tolerance * body.size) ||
            !contains(*walls, box.max - tolerance * body.size))
            body.matter->refuse("it starts outside the walls");
    }
    for (const Pair& pair : near_pairs(0)) {
        const Actor &a = actors[pair.a], &b = actors[pair.b];
        if (b.matter == nullptr) continue;
        const double depth = tolerance * a.size;
        const double roughness = length(a.frame[0]) * a.collider->error +
                                 (meets_triangles(a, b) ? 0 : length(b.frame[0]) * b.collider->error);
        if (overlap_of(a, b) > depth + roughness || is_buried(a, b, depth))
            a.matter->refuse(fmt::format("it starts inside {:?}; move them apart", b.matter->name));
    }
}

}  // namespace halation::simulate::rigid
