#include "simulate/obstacles.h"

#include <halation/geometry.h>
#include <halation/transform.h>

#include <fmt/format.h>
#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>
#include <utility>

#include "simulate/tick.h"

namespace halation::simulate {

Obstacle::Obstacle(const Matter& source) : matter(source), bounds_(source.bounds()) {
    const std::optional<Field> field = matter.field();
    const auto* sphere = field ? std::get_if<shape::Sphere>(&field->shape) : nullptr;
    if (sphere == nullptr || classify(field->transform).kind > MapKind::similar) return;
    const Vec3d center(field->transform[3]);
    const double radius = sphere->radius * length(field->transform[0]);
    ball_ = Vec4f(center, radius), bounds_ = {center - radius, center + radius};
}

const Shell& Obstacle::shell() const {
    std::call_once(shell_is_made_, [&] { shell_.emplace(matter.surface()); });
    return *shell_;  // NOLINT(bugprone-unchecked-optional-access)
}

void Obstacle::move(const Mat4d& rigid_motion) { from_ = std::exchange(to_, rigid_motion); }

void Obstacle::bend(std::vector<Vec3f> points) {
    shifts_ = shell().surface().points;
    bounds_ = {};
    for (size_t i = 0; i < points.size(); ++i) {
        const Vec3d before = transform_point(to_, shifts_[i]);
        bounds_.add(before), bounds_.add(Vec3d(points[i]));
        shifts_[i] = points[i] - Vec3f(before);
    }
    from_ = to_ = Mat4d(1), ball_.reset();
    shell_->reshape(std::move(points));  // NOLINT(bugprone-unchecked-optional-access)
}

Mat4d Obstacle::motion(double share) const { return motion_between(from_, to_, bounds_.center(), share); }

Box3f Obstacle::swept_bounds() const {
    Box3d swept = transform_box(from_, bounds_);
    if (from_ != to_) swept.add(transform_box(to_, bounds_)), swept.add(transform_box(motion(0.5), bounds_));
    return {swept.min, swept.max};
}

void Touches::add(const Touch& touch) {
    size_t place = std::min(count, all.size() - 1);
    if (count == all.size() && all[place].distance <= touch.distance) return;
    for (; place > 0 && all[place - 1].distance > touch.distance; --place) all[place] = all[place - 1];
    all[place] = touch, count = std::min(count + 1, all.size());
}

void Obstacles::begin_tick() {
    bool changed = boxes_.size() != all.size();
    boxes_.resize(all.size()), placements_.resize(all.size());
    for (size_t i = 0; i < all.size(); ++i) {
        const Box3f box = all[i].swept_bounds();
        changed = changed || box.min != boxes_[i].min || box.max != boxes_[i].max;
        boxes_[i] = box;
        placements_[i] = {glm::mat4x3(affineInverse(all[i].from_)), glm::mat3(all[i].from_),
                          glm::mat4x3((all[i].to_ - all[i].from_) / tick)};
    }
    if (changed) tree_ = BoxTree(boxes_);
    share_ = 0;
}

void Obstacles::seek(double share_of_tick) {
    share_ = float(share_of_tick);
    for (size_t i = 0; i < all.size(); ++i) {
        if (all[i].from_ == all[i].to_) continue;
        const Mat4d now = all[i].motion(share_of_tick);
        placements_[i].to_shell = glm::mat4x3(affineInverse(now)), placements_[i].turn = glm::mat3(now);
    }
}

void Obstacles::add_touches(uint32_t index, const Vec3f& point, float reach, size_t most,
                            Touches& touches) const {
    const Obstacle& obstacle = all[index];
    const Placement& placement = placements_[index];
    Vec3f local = placement.to_shell * Vec4f(point, 1);
    const auto add = [&](const Vec3f& normal, float distance, const Vec3f& bending) {
        const Vec3f velocity =
            placement.velocity * Vec4f(local - distance * normal, 1) + bending / float(tick);
        touches.add({placement.turn * normal, distance, velocity, index});
    };
    if (const std::optional<Vec4f>& ball = obstacle.ball_) {
        const Vec3f away = local - Vec3f(*ball);
        const float far = length(away);
        if (far - ball->w <= reach) add(far > 0 ? away / far : Vec3f(0, 1, 0), far - ball->w, Vec3f(0));
        return;
    }
    const Shell& shell = obstacle.shell();
    Vec3f shift(0);
    if (obstacle.bends()) {  // Its shell is ahead of time, so the point goes along with the nearest part.
        const std::optional<Shell::Foot> foot = shell.nearest(local, INFINITY);
        for (int i = 0; foot && i < 3; ++i)
            shift += foot->weights[i] * obstacle.shifts_[shell.surface().triangles[foot->triangle][i]];
        local += (1 - share_) * shift;
    }
    std::array<Shell::Foot, 3> feet{};
    for (size_t i = 0; i < most; ++i) {
        const std::optional<Shell::Foot> foot = shell.nearest(local, reach, std::span(feet).first(i));
        if (!foot || (i > 0 && foot->distance < 0)) return;
        add(foot->normal, foot->distance, shift);
        if (foot->distance < 0) return;
        feet[i] = *foot;
    }
}

Touches Obstacles::near(const Vec3f& point, float reach, size_t most_of_each) const {
    Touches touches;  // NOLINT(*-member-init)
    const auto matters = [&](const Box3f& box) { return squared_distance(box, point) <= reach * reach; };
    tree_.search(point, matters, [&](uint32_t index) {
        if (matters(boxes_[index])) add_touches(index, point, reach, most_of_each, touches);
    });
    for (int side = 0; walls && side < 6; ++side) {
        const int axis = side / 2;
        Vec3f normal(0);
        normal[axis] = side % 2 == 0 ? 1 : -1;
        const float distance =
            normal[axis] * (point[axis] - float((side % 2 == 0 ? walls->min : walls->max)[axis]));
        if (distance <= reach) touches.add({normal, distance, Vec3f(0), Touch::wall});
    }
    return touches;
}

float Obstacles::distance(const Vec3f& point, float reach) const {
    Touches touches = near(point, reach, 1);
    const auto holds_it = [&](const Box3f& box) { return squared_distance(box, point) == 0; };
    tree_.search(point, holds_it, [&](uint32_t index) {
        if (holds_it(boxes_[index])) add_touches(index, point, INFINITY, 1, touches);
    });
    return touches.count > 0 ? std::min(touches.all[0].distance, reach) : reach;
}

bool Obstacles::may_touch(const Box3f& box) const {
    bool found = walls && !(contains(*walls, box.min) && contains(*walls, box.max));
    const auto matters = [&](const Box3f& other) { return !found && overlap(box, other); };
    tree_.search(box.center(), matters, [&](uint32_t index) { found = found || matters(boxes_[index]); });
    return found;
}

float Obstacles::top_speed(const Box3f& box) const {
    float speed = 0;
    const auto matters = [&](const Box3f& other) { return overlap(box, other); };
    tree_.search(box.center(), matters, [&](uint32_t index) {
        const Obstacle& obstacle = all[index];
        if (!obstacle.moves() || !matters(boxes_[index])) return;
        for (const Vec3f& shift : obstacle.shifts_) speed = std::max(speed, length(shift) / float(tick));
        for (int i = 0; i < 8; ++i) {
            const Vec3d corner =
                mix(obstacle.bounds_.min, obstacle.bounds_.max, Vec3d(i & 1, i >> 1 & 1, i >> 2));
            speed = std::max(speed, length(placements_[index].velocity * Vec4f(corner, 1)));
        }
    });
    return speed;
}

void Obstacles::push(uint32_t obstacle, const Vec3d& where, const Vec3d& impulse) {
    if (obstacle == Touch::wall) return;
    all[obstacle].impulse += impulse, all[obstacle].angular_impulse += cross(where, impulse);
}

void Obstacles::check_outside(const Matter& body, std::span<const Vec3f> points, float tolerance) const {
    for (const Vec3f& point : points) {
        if (walls && squared_distance({walls->min, walls->max}, point) > tolerance * tolerance)
            body.refuse("it starts outside the walls");
        const auto holds_it = [&](const Box3f& box) { return squared_distance(box, point) == 0; };
        tree_.search(point, holds_it, [&](uint32_t index) {
            if (&all[index].matter == &body || !holds_it(boxes_[index])) return;
            Touches touches;  // NOLINT(*-member-init)
            add_touches(index, point, INFINITY, 1, touches);
            if (touches.count > 0 && touches.all[0].distance < -tolerance)
                body.refuse(fmt::format("it starts inside {:?}", all[index].matter.name));
        });
    }
}

}  // namespace halation::simulate
