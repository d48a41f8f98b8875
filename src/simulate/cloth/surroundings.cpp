#include "simulate/cloth/surroundings.h"

#include <set>

namespace halation::simulate::cloth {
namespace {

constexpr uint32_t no_obstacle = Touch::wall - 1, all_obstacles = Touch::wall - 2;

// Under this angle, 16 degrees, a ridge cannot reach through the gap that an edge's ends keep.
constexpr float nearly_parallel = 0.96;

}  // namespace

// The work of one stride on one block.
struct Surroundings::Survey {
    Surroundings& owner;
    const Points& points;
    const Stride& stride;
    const Braces& braces;
    float obstacle_speed;
    Block& block;

    [[nodiscard]] Vec3f place(uint32_t point) const { return points.base[point]; }
    [[nodiscard]] const Piece& piece_of(const Patch& patch) const { return owner.pieces_[patch.body]; }

    [[nodiscard]] std::span<const Touch> touches(uint32_t point) const {
        const std::vector<Sighting>& sightings = owner.blocks_[point / block_size].sightings;
        if (sightings.empty() || sightings[point % block_size].time < 0) return {};
        return {sightings[point % block_size].touches.begin(), sightings[point % block_size].touches.end()};
    }

    // Brings a point's planes up to date: by asking again, or by moving them along.
    void sight(uint32_t point, float spacing) {
        Sighting& sighting = block.sightings[point % block_size];
        const float now = float(stride.from * tick), elapsed = now - sighting.time, leeway = spacing / 4;
        const Vec3f moved = place(point) - sighting.from;
        const float reach = points.base[point].w + 1.5f * spacing + length(Vec3f(points.travel[point])) +
                            obstacle_speed * stride.seconds;
        Touches& touches = sighting.touches;
        sighting.reach -= length(moved) + obstacle_speed * elapsed;
        if (sighting.time < 0 || sighting.reach < reach) {
            touches = owner.obstacles_.near(place(point), sighting.reach = reach + leeway);
            const auto is_ignored = [&](const Touch& touch) {
                return touch.obstacle == owner.ignored_[point];
            };
            touches.count =
                std::remove_if(touches.all.begin(), touches.all.begin() + touches.count, is_ignored) -
                touches.all.begin();
        } else {
            for (Touch& touch : std::span(touches.all).first(touches.count))
                touch.distance += dot(touch.normal, moved - touch.velocity * elapsed);
        }
        sighting.from = place(point), sighting.time = now;
    }

    // A rigid body's energy ends up in the few sticks that stop it. So its blow is harder by the root of its
    // mass over theirs.
    void note_blow(const Fabric& fabric, const Touch& touch, float speed) const {
        constexpr float share_that_stops_it = 0.004;  // Low, so that no more substeps are needed later.
        if (braces.yields(touch.obstacle)) {
            const auto mass = float(braces.mass_of(touch.obstacle));
            speed = std::max(speed, dot(touch.normal, touch.velocity) *
                                        std::sqrt(mass / (share_that_stops_it * fabric.mass)));
        }
        block.jolt = std::max(block.jolt, speed / fabric.spacing);
    }

    // Null if it cannot be reached in this stride.
    [[nodiscard]] std::optional<Brace> brace_for(const Patch& patch, const Triangle& corners,
                                                 const Vec3f& weights, const Touch& touch) const {
        Vec4f base(0), travel(0);
        for (int i = 0; i < 3; ++i)
            base += weights[i] * points.base[corners[i]], travel += weights[i] * points.travel[corners[i]];
        const float strayed = dot(touch.normal, braces.strayed(touch.obstacle, base)),
                    room = touch.distance - strayed - base.w;
        const float approach = dot(touch.normal, touch.velocity * stride.seconds - Vec3f(travel));
        if (room > std::max(approach, 0.f) + 2 * travel.w + base.w) return std::nullopt;
        if (approach > room) note_blow(piece_of(patch).fabric, touch, approach / stride.seconds);
        const float friction =
            combined_friction(*piece_of(patch).matter->body, owner.obstacles_.body_of(touch));
        const Vec3f velocity = touch.velocity + touch.normal * (std::max(-room, 0.f) * Stride::recovery);
        return Brace{corners,  weights,        touch.normal, velocity, std::max(room, 0.f) + strayed,
                     friction, touch.obstacle, base};
    }

    void stop_points(const Patch& patch) {
        const Fabric& fabric = piece_of(patch).fabric;
        const Group& members = patch.points[0];
        const float margin = 2 * fabric.spacing;
        const bool is_near = owner.obstacles_.may_touch(grown(patch.box, margin));
        if (is_near) block.sightings.resize(block_size);
        for (int lane = 0; !block.sightings.empty() && lane < members.count; ++lane) {
            const uint32_t point = members.point(0, lane);
            if (!is_near) block.sightings[point % block_size].time = -1;
            if (is_near && owner.ignored_[point] != all_obstacles) sight(point, fabric.spacing);
            bool has_plane = false;
            for (const Touch& touch : touches(point)) {
                const std::optional<Brace> brace = brace_for(patch, {point, point, point}, {1, 0, 0}, touch);
                if (!brace) continue;
                const bool is_plain = !has_plane && !braces.yields(touch.obstacle);
                is_plain ? add_plane(*brace) : block.braces.push_back(*brace);
                has_plane = has_plane || is_plain;
            }
        }
    }

    void add_plane(const Brace& brace) {
        const Vec3f &normal = brace.normal, &velocity = brace.velocity;
        last_plane = {
            {brace.points[0]},
            {brace.room, brace.friction, normal.x, normal.y, normal.z, velocity.x, velocity.y, velocity.z}};
        if (block.planes.empty() || block.planes.back().count == batch_size) block.planes.emplace_back();
        block.planes.back().add(last_plane);
    }

    [[nodiscard]] static const Touch* with_obstacle(std::span<const Touch> touches, uint32_t obstacle) {
        const auto found = std::ranges::find(touches, obstacle, &Touch::obstacle);
        return found == touches.end() ? nullptr : &*found;
    }

    [[nodiscard]] std::optional<Touch> probe(const Vec3f& where, float reach, uint32_t obstacle) const {
        const Touches found = owner.obstacles_.near(where, reach);
        const Touch* touch = with_obstacle(found, obstacle);
        return touch != nullptr ? std::optional(*touch) : std::nullopt;
    }

    // Along an edge, the distance from a convex obstacle is convex. So it is least near where its tangents
    // meet.
    void stop_edge(const Patch& patch, const Triangle& ends, const Touch& first, const Touch& second) {
        struct Tangent {
            float at, distance, slope;
        };
        const Vec3f start = place(ends[0]), edge = place(ends[1]) - start;
        Tangent left{0, first.distance, dot(first.normal, edge)},
            right{1, second.distance, dot(second.normal, edge)};
        if (!(left.slope < 0 && right.slope > 0)) return;
        std::optional<Brace> brace;
        for (int round = 0; round < 2; ++round) {
            const float crossing =
                (right.distance - left.distance + left.slope * left.at - right.slope * right.at) /
                (left.slope - right.slope);
            const float at = std::clamp(crossing, left.at, right.at);
            const std::optional<Touch> touch =
                probe(start + at * edge, std::max(first.distance, 0.f) + length(edge), first.obstacle);
            if (!touch) break;
            brace = brace_for(patch, ends, {1 - at, at, 0}, *touch);
            const float slope = dot(touch->normal, edge);
            (slope < 0 ? left : right) = {at, touch->distance, slope};
        }
        if (brace) block.braces.push_back(*brace);
    }

    // If the triangle's nearest place to `point` is within it.
    void stop_triangle_at(const Patch& patch, const Triangle& corners, const Vec3f& point,
                          uint32_t obstacle) {
        const Vec3f a = place(corners[0]), b = place(corners[1]), c = place(corners[2]);
        const Vec3f weights = nearest_weights(point, a, b, c);
        if (std::min({weights.x, weights.y, weights.z}) <= 0) return;
        const auto touch = probe(glm::mat3(a, b, c) * weights, distance(a, b) + distance(a, c), obstacle);
        if (const auto brace = touch ? brace_for(patch, corners, weights, *touch) : std::nullopt)
            block.braces.push_back(*brace);
    }

    // An obstacle's corner may come through the middle of a triangle.
    void stop_triangle(const Patch& patch, const Triangle& corners, uint32_t index) {
        const Obstacle& obstacle = owner.obstacles_.all[index];
        const Mat4d motion = obstacle.motion(stride.from);
        const Vec3f middle = (place(corners[0]) + place(corners[1]) + place(corners[2])) / 3.f;
        const Vec3f local = (Vec3d(middle) - Vec3d(motion[3])) * Mat3d(motion);
        const float reach = 2 * piece_of(patch).fabric.spacing;
        const std::optional<Shell::Foot> foot = obstacle.shell().nearest(local, reach);
        if (!foot) return;
        const Surface& surface = obstacle.shell().surface();
        const auto far = [&](uint32_t point) { return distance(surface.points[point], local); };
        const uint32_t tip = std::ranges::min(surface.triangles[foot->triangle], {}, far);
        if (far(tip) < reach) stop_triangle_at(patch, corners, motion * Vec4d(surface.points[tip], 1), index);
    }

    [[nodiscard]] bool sees_a_ridge(std::span<const uint32_t> some_points) const {
        Touches first_seen;  // NOLINT(*-member-init)
        for (const uint32_t point : some_points) {
            for (const Touch& touch : touches(point)) {
                const Touch* other = with_obstacle(first_seen, touch.obstacle);
                if (touch.obstacle == Touch::wall) continue;
                if (other == nullptr) first_seen.add(touch);
                if (other != nullptr && dot(other->normal, touch.normal) < nearly_parallel) return true;
            }
        }
        return false;
    }

    // Where a member's corners see one obstacle from different sides.
    void stop_members(const Patch& patch, const Group& members) {
        for (int lane = 0; lane < members.count; ++lane) {
            const Triangle corners{members.point(0, lane), members.point(1, lane), members.point(2, lane)};
            const std::span firsts = touches(corners[0]);
            for (const Touch& first : firsts) {
                const Touch* second = with_obstacle(touches(corners[1]), first.obstacle);
                const Touch* third = with_obstacle(touches(corners[2]), first.obstacle);
                if (first.obstacle == Touch::wall || second == nullptr || third == nullptr ||
                    with_obstacle(firsts, first.obstacle) != &first)
                    continue;
                if (std::min(dot(first.normal, second->normal), dot(first.normal, third->normal)) >
                    nearly_parallel)
                    continue;
                corners[1] == corners[2] ? stop_edge(patch, corners, first, *second)
                                         : stop_triangle(patch, corners, first.obstacle);
            }
        }
    }

    Plane last_plane{};
};

Surroundings::Surroundings(const Obstacles& obstacles, std::span<const Piece> pieces, size_t point_count)
    : obstacles_(obstacles),
      pieces_(pieces),
      blocks_((point_count + block_size - 1) / block_size),
      ignored_(point_count, no_obstacle) {
    for (const Piece& piece : pieces) check_start(piece);
}

// A flag's edge may lie within its pole, and a rope's end within its load.
void Surroundings::check_start(const Piece& piece) {
    const Fabric& fabric = piece.fabric;
    std::set<uint32_t> holders;
    std::vector<Vec3f> free;
    for (const Held& pin : fabric.held) {
        ignored_[piece.first + pin.point] = all_obstacles;
        for (const Touch& touch : obstacles_.near(fabric.points[pin.point], fabric.size)) {
            if (touch.distance < 0 && touch.obstacle != Touch::wall) holders.insert(touch.obstacle);
        }
    }
    for (size_t i = 0; i < fabric.points.size(); ++i) {
        uint32_t& ignored = ignored_[piece.first + i];
        if (ignored == no_obstacle && !holders.empty()) {
            for (const Touch& touch : obstacles_.near(fabric.points[i], fabric.size)) {
                if (touch.distance < -fabric.radii[i] / 10 && holders.contains(touch.obstacle))
                    ignored = touch.obstacle;
            }
        }
        if (ignored == no_obstacle) free.push_back(fabric.points[i]);
    }
    obstacles_.check_outside(*piece.matter, free, std::ranges::max(fabric.radii));
}

void Surroundings::forget() {
    share_out(blocks_.size(), [&](size_t i) {
        for (Sighting& sighting : blocks_[i].sightings) sighting.time = -1;
    });
}

float Surroundings::survey(const Patches& patches, const Points& points, const Stride& stride,
                           float obstacle_speed, Braces& braces) {
    share_out(blocks_.size(), [&](size_t i) {
        Survey survey{*this, points, stride, braces, obstacle_speed, blocks_[i]};
        survey.block.planes.clear(), survey.block.braces.clear(), survey.block.jolt = 0;
        for (const Patch& patch : patches.in_block(i)) survey.stop_points(patch);
        if (!survey.block.planes.empty()) survey.block.planes.back().pad(survey.last_plane);
    });
    share_out(blocks_.size(), [&](size_t i) {
        Survey survey{*this, points, stride, braces, obstacle_speed, blocks_[i]};
        for (const Patch& patch : patches.in_block(i)) {
            if (!survey.sees_a_ridge(patches.reached(patch))) continue;
            for (const Group& group : patch.edges) survey.stop_members(patch, group);
            for (const Group& group : patch.triangles) survey.stop_members(patch, group);
        }
    });
    float jolt = 0;
    for (const Block& block : blocks_) {
        for (const Brace& brace : block.braces) braces.add(brace);
        jolt = std::max(jolt, block.jolt);
    }
    return jolt;
}

}  // namespace halation::simulate::cloth
