#include "simulate/rigid/island.h"

#include <algorithm>

#include "core/sorting.h"

namespace halation::simulate::rigid {
namespace {

// A contact as it lies now.
struct Site {
    Site(Contact& source, Actor& a, Actor& b)
        : contact(&source),
          normal(b.rotation * source.normal),
          arm_a(a.rotation * source.on_a - source.radius_a * normal),
          arm_b(b.rotation * source.on_b + source.radius_b * normal),
          row(Row::along(a, b, normal, arm_a, arm_b)),
          gap(dot(a.center + arm_a - b.center - arm_b, normal)),
          friction(combined_friction(*a.matter->body, b.matter != nullptr ? b.matter->body : nullptr)),
          bounce(std::max(a.matter->body->bounce,
                          b.matter != nullptr && b.matter->body != nullptr ? b.matter->body->bounce : 0)) {}

    [[nodiscard]] double approach() const { return dot(contact->creep, normal) - row.velocity(); }
    // How far they may still come together.
    [[nodiscard]] double room() const { return std::max(gap - resting_gap * row.a->size, 0.0) + row.shift(); }

    // `parting` is the least speed at which they are to part. The guess is its last forces for so many
    // seconds.
    void add_rows(Rows& rows, double parting, double guess, bool grips) const {
        Row& made = rows.contacts.emplace_back(row);
        made.target = parting + dot(contact->creep, normal), made.impulse = guess * contact->force;
        if (!grips) return;
        Actor &a = *row.a, &b = *row.b;
        const auto resist = [&](Row resisting, double grip, double target, double force) {
            resisting.contact = rows.contacts.size() - 1, resisting.grip = grip;
            resisting.target = target, resisting.impulse = guess * force;
            rows.frictions.push_back(resisting);
        };
        // The first direction is the one in which friction is expected.
        const Vec3d slip =
            a.velocity + cross(a.spin, arm_a) - b.velocity - cross(b.spin, arm_b) - contact->creep;
        if (friction > 0) {
            for (const Vec3d& axis : tangents(guess * row.mobility() * contact->friction - slip))
                resist(Row::along(a, b, axis, arm_a, arm_b), friction, dot(contact->creep, axis),
                       dot(contact->friction, axis));
            rows.frictions.back().is_across = true;
        }
        const double rolling =
            std::max(a.rolling_friction * a.size, b.is_body() ? b.rolling_friction * b.size : 0);
        if (rolling == 0) return;
        const auto [first, second] = tangents(guess * contact->rolling * a.inverse_inertia - a.spin + b.spin);
        for (const Vec3d& axis : {normal, first, second})
            resist(Row::about(a, b, axis), rolling, 0, dot(contact->rolling, axis));
        rows.frictions.back().is_across = true;
    }

    [[nodiscard]] std::array<Vec3d, 2> tangents(const Vec3d& wish) const {
        const Vec3d across = cross(normal, wish);
        const Vec3d second =
            length(across) > 1e-9 * length(wish) + 1e-30 ? normalize(across) : perpendicular_to(normal);
        return {cross(second, normal), second};
    }

    Contact* contact;
    Vec3d normal, arm_a, arm_b;
    Row row;
    double gap, friction, bounce;
};

struct Impact {
    double time = INFINITY, speed = 0;
};

class IslandStep {
public:
    IslandStep(const Island& island, std::span<Actor> actors, double step, const Vec3d& gravity)
        : island_(island), step_(step), gravity_(gravity) {
        // Scenery comes last in each sweep, so that it has the last word.
        std::vector<Pair*> pairs = island.pairs;
        sort_stably(pairs, [&](const Pair* pair) { return !actors[pair->b].is_body(); });
        for (Pair* pair : pairs) {
            for (Contact& contact : pair->contacts)
                sites_.emplace_back(contact, actors[pair->a], actors[pair->b]);
        }
        for (Link* link : island.links) link->add_rows(joints_, step);
        for (const Actor* body : island.bodies) tolerance_ = std::min(tolerance_, 1e-7 * body->size);
    }

    // Bounces are taken in the order of their times, so one passes along a row of balls. Each is applied as
    // if at the substep's start, with a shift that makes up for the difference.
    void bounce() {
        constexpr int most_rounds = 64;
        std::vector<Impact> impacts(sites_.size());
        double time = 0;
        for (int round = 0; round < most_rounds && !sites_.empty(); ++round) {
            std::ranges::transform(sites_, impacts.begin(),
                                   [&](const Site& site) { return impact_at(site); });
            time = std::max(time, std::ranges::min(impacts, {}, &Impact::time).time);
            if (time > step_) return;
            Rows rows = impact_rows(impacts, time + step_ / 16);
            for (Actor* body : island_.bodies)
                body->shift += time * body->velocity, body->twist += time * body->spin;
            solve(rows, island_.bodies, tolerance_);
            for (Actor* body : island_.bodies)
                body->shift -= time * body->velocity, body->twist -= time * body->spin;
        }
    }

    // Contacts that are still apart let the bodies come just so far, so that none can pass through another.
    void restrain() {
        Rows rows{.joints = joints_};
        rows.contacts.reserve(sites_.size()), rows.frictions.reserve(2 * sites_.size());
        std::vector<double> most_forces;
        for (const Site& site : sites_) {
            const double approach = site.approach(), size = site.row.a->size;
            const bool may_close =
                site.contact->force > 0 || site.room() < 2 * approach * step_ + 1e-3 * size;
            site.add_rows(rows, -site.room() / step_, step_, may_close);
            // Lifting it out of every dent that it rolls into would keep it rocking.
            rows.contacts.back().push = 0.2 * std::clamp(-site.gap - 2e-3 * size, 0.0, 0.1 * size);
            // A blow is no guide to the next substep.
            most_forces.push_back(approach > gentle_speed() && site.contact->force == 0 ? 1e-30 : INFINITY);
        }
        solve(rows, island_.bodies, tolerance_);
        remember(rows, most_forces);
    }

private:
    [[nodiscard]] double gentle_speed() const { return 3 * length(gravity_) * step_ + 100 * tolerance_; }

    [[nodiscard]] Impact impact_at(const Site& site) const {
        if (site.bounce == 0) return {};
        const double approach = site.approach(), room = std::max(site.room(), 0.0);
        const double pull = site.row.b->is_body() ? 0 : -dot(gravity_, site.normal);
        const double squared = approach * approach + 2 * pull * room;
        if (approach <= gentle_speed() || squared <= 0) return {};
        return {2 * room / (approach + std::sqrt(squared)), std::sqrt(squared)};
    }

    // Joints, and contacts without bounce, pass a blow on at once.
    [[nodiscard]] Rows impact_rows(std::span<const Impact> impacts, double latest) const {
        Rows rows;
        for (const Row& joint : joints_) {
            if (!joint.is_equation()) continue;
            rows.joints.emplace_back(joint).target = joint.velocity(), rows.joints.back().impulse = 0;
        }
        for (size_t i = 0; i < sites_.size(); ++i) {
            const Site& site = sites_[i];
            if (impacts[i].time <= latest) {
                site.add_rows(rows, (1 + site.bounce) * impacts[i].speed - site.approach(), 0, true);
            } else if (site.bounce == 0 && site.contact->force > 0) {
                site.add_rows(rows, std::min(-site.approach(), 0.0), 0, true);
            }
        }
        return rows;
    }

    void remember(const Rows& rows, std::span<const double> most_forces) {
        const auto hold = [](const Row& row) {
            for (Actor* actor : {row.a, row.b}) {
                if (actor->is_body() && row.impulse != 0) actor->is_held = true;
            }
        };
        std::span<const Row> joints = rows.joints;
        for (Link* link : island_.links) joints = link->remember(joints, step_);
        std::ranges::for_each(rows.joints, hold);
        for (size_t i = 0; i < sites_.size(); ++i) {
            Contact& contact = *sites_[i].contact;
            contact.force = std::min(rows.contacts[i].impulse / step_, most_forces[i]);
            contact.friction = contact.rolling = Vec3d(0), hold(rows.contacts[i]);
        }
        for (const Row& row : rows.frictions) {
            Contact& contact = *sites_[row.contact].contact;
            const double force =
                std::clamp(row.impulse / step_, -row.grip * contact.force, row.grip * contact.force);
            contact.friction += force * row.linear;
            if (row.linear == Vec3d(0)) contact.rolling += force * row.angular_a;
        }
    }

    const Island& island_;
    double step_;
    Vec3d gravity_;
    double tolerance_ = INFINITY;  // In m/s.
    std::vector<Site> sites_;
    std::vector<Row> joints_;
};

}  // namespace

void find_velocities(const Island& island, std::span<Actor> actors, double step, const Vec3d& gravity,
                     const Vec3d& wind) {
    int slot = 0;
    for (Actor* body : island.bodies)
        body->slot = ++slot, body->shift = body->twist = Vec3d(0), body->is_held = false;
    IslandStep work(island, actors, step, gravity);
    work.bounce();
    for (Actor* body : island.bodies) body->kick(step, gravity, wind);
    work.restrain();
}

}  // namespace halation::simulate::rigid
