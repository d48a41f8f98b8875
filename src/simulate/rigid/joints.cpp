#include "simulate/rigid/joints.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <numbers>

namespace halation::simulate::rigid {
namespace {

using JointKind = body::Joint::Kind;

// The share of a joint's error that each substep undoes. Doing so through the velocities makes a swinging
// body go along chords, and so keep its energy.
constexpr double mending = 0.2;

void check_joint(const body::Joint& joint, const Matter& body) {
    const bool travels = joint.kind == JointKind::hinge || joint.kind == JointKind::slider;
    if (!travels && (joint.limits || joint.motor))
        body.refuse("only a hinge or a slider has limits or a motor");
    if (joint.kind != JointKind::spring && (joint.end || joint.length))
        body.refuse("only a spring has an end or a length");
    if (!std::isnormal(length(joint.axis))) body.refuse("its joint's axis needs a direction");
    if (joint.limits && !(joint.limits->x <= 0 && joint.limits->y >= 0))
        body.refuse("its joint starts at 0, so the first limit must be 0 or less, and the second 0 or more");
    if (joint.strength && !joint.motor) body.refuse("its joint has a strength, but no motor");
    if (!(joint.stiffness > 0 && joint.damping >= 0 && joint.strength.value_or(0) >= 0 &&
          joint.length.value_or(0) >= 0))
        body.refuse(
            "its joint's stiffness must be more than 0, and its damping, strength and length 0 or more");
    if (joint.kind == JointKind::spring && joint.to.empty() && !joint.end)
        body.refuse("its spring needs an end, or an object to go to");
}

}  // namespace

Vec3d place_of(const body::Joint& joint, const Actor& body, const Vec3d& origin) {
    return (joint.at ? *joint.at - origin : body.first_center) + joint.offset;
}

Link::Link(const body::Joint& joint, Actor& one, Actor& other, const Vec3d& origin)
    : a(&one), b(&other), joint_(&joint) {
    check_joint(joint, *one.matter);
    const Vec3d place = place_of(joint, one, origin);
    const Vec3d end = joint.kind != JointKind::spring ? place
                      : joint.end                     ? *joint.end - origin
                                                      : other.first_center;
    on_a_ = place - one.first_center, on_b_ = end - other.first_center;
    length_ = joint.length.value_or(distance(place, end));
    const double mass = std::max(1 / one.inverse_mass, other.is_body() ? 1 / other.inverse_mass : 0);
    strength_ = joint.strength.value_or(98.1 * mass *
                                        (joint.kind == JointKind::hinge ? one.radius + length(on_a_) : 1));
}

// The rows of a small bob on a long arm are nearly the same, and sweeping over them in turn would take for
// ever. So Gram and Schmidt take each equation out of the rows after it, and then one sweep solves the joint.
void Link::add_rows(std::vector<Row>& rows, double step) {
    const size_t first = rows.size();
    add_plain_rows(rows, step);
    const std::span<Row> own = std::span(rows).subspan(first);
    row_count_ = own.size();
    for (size_t i = 0; i < own.size(); ++i) {
        Row& row = own[i];
        row.impulse = std::clamp(step * memory.forces[i], row.least, row.most);
        for (size_t j = 0; j < i && own[j].is_equation(); ++j) {
            const double share = taken_[i][j] = row.coupling(own[j]) / own[j].mobility();
            row.linear -= share * own[j].linear, row.target -= share * own[j].target;
            row.angular_a -= share * own[j].angular_a, row.angular_b -= share * own[j].angular_b;
            own[j].impulse += share * row.impulse;
        }
    }
}

std::span<const Row> Link::remember(std::span<const Row> rows, double step) {
    for (size_t j = row_count_; j-- > 0;) {
        memory.forces[j] = rows[j].impulse / step;
        for (size_t i = j + 1; i < row_count_; ++i) memory.forces[j] -= taken_[i][j] * memory.forces[i];
    }
    return rows.subspan(row_count_);
}

void Link::add_plain_rows(std::vector<Row>& rows, double step) {
    const JointKind kind = joint_->kind;
    const Vec3d arm_a = a->rotation * on_a_, arm_b = b->rotation * on_b_;
    if (kind == JointKind::spring) return add_spring(rows, arm_a, arm_b, step);
    const Vec3d first_axis = normalize(joint_->axis), across = perpendicular_to(first_axis);
    const Mat3d axes = b->rotation * Mat3d(first_axis, across, cross(first_axis, across));
    const Vec3d apart = a->center + arm_a - b->center - arm_b;
    const auto hold = [&](const Row& row, double error) {
        rows.emplace_back(row).target = -mending * error / step;
    };
    const auto sliding = [&](int i) { return Row::along(*a, *b, axes[i], arm_a, arm_b + apart); };
    const Vec3d askew = kind == JointKind::hinge ? cross(axes[0], a->rotation * first_axis)
                                                 : turn_vector(a->turn * conjugate(b->turn));
    for (int i = kind == JointKind::slider ? 1 : 0; i < 3; ++i) hold(sliding(i), dot(apart, axes[i]));
    for (int i = kind == JointKind::hinge ? 1 : 0; i < 3 && kind != JointKind::ball; ++i)
        hold(Row::about(*a, *b, axes[i]), dot(askew, axes[i]));
    if (kind == JointKind::slider) add_travel(rows, sliding(0), dot(apart, axes[0]), step);
    if (kind != JointKind::hinge) return;
    const Vec3d hand = a->rotation * across;
    const double angle = std::atan2(dot(hand, axes[2]), dot(hand, axes[1]));
    memory.angle += std::remainder(angle - memory.angle, 2 * std::numbers::pi);
    add_travel(rows, Row::about(*a, *b, axes[0]), memory.angle, step);
}

// A limit lets it come just so far in this substep.
void Link::add_travel(std::vector<Row>& rows, const Row& row, double position, double step) const {
    Vec2d allowed(-INFINITY, INFINITY);
    if (const std::optional<Vec2d>& limits = joint_->limits) {
        const auto speed_for = [&](double room) { return (room > 0 ? room : mending * room) / step; };
        allowed = {-speed_for(position - limits->x), speed_for(limits->y - position)};
        rows.emplace_back(row).target = allowed.x, rows.back().least = 0;
        rows.emplace_back(row).target = allowed.y, rows.back().most = 0;
    }
    if (const std::optional<double>& motor = joint_->motor) {
        rows.emplace_back(row).target = std::min(std::max(*motor, allowed.x), allowed.y);
        rows.back().least = -strength_ * step, rows.back().most = strength_ * step;
    }
}

// The force is -k (x + θ h v) - c v, with the new velocity v. θ is near 0, which loses no energy, unless the
// spring is too stiff for the substep.
void Link::add_spring(std::vector<Row>& rows, const Vec3d& arm_a, const Vec3d& arm_b, double step) const {
    const Vec3d apart = a->center + arm_a - b->center - arm_b;
    const double span = length(apart), stiffness = joint_->stiffness;
    Row& row = rows.emplace_back(Row::along(*a, *b, span > 0 ? apart / span : Vec3d(0, 1, 0), arm_a, arm_b));
    const double theta = std::min(4 * row.mobility() * stiffness * step * step, 1.0);
    const double resistance = joint_->damping + theta * step * stiffness;
    row.target = -stiffness * (span - length_) / resistance, row.softness = 1 / (step * resistance);
}

}  // namespace halation::simulate::rigid
