// Inverse kinematics, after Buss 2004, "Introduction to Inverse Kinematics with Jacobian Transpose,
// Pseudoinverse and Damped Least Squares methods".
//
// Many poses reach one point, and a solver that leaps for it lands on any of them. Starting from the last
// frame's pose would settle that, but tie each frame to those before. So the tip is led from where it rests
// to the target, along a route that changes little when the target does.
#include "animate/arm.h"

#include <halation/transform.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace halation {
namespace {

using Angles = std::vector<double>;

constexpr double pi = std::numbers::pi;

// Where the tip is, and its velocity as each hinge turns: the columns of the Jacobian.
struct Motion {
    Vec3d tip;
    std::vector<Vec3d> columns;
};

void find_motion(const Arm& arm, const Angles& angles, Motion& motion) {
    const size_t count = arm.links.size();
    std::vector<Mat3d> turns(count);
    motion.columns.resize(count);
    motion.tip = arm.tip;
    for (size_t i = count; i-- > 0;) {
        turns[i] = Mat3d(rotation(arm.links[i].axis, angles[i]));
        motion.columns[i] = cross(arm.links[i].axis, motion.tip);
        motion.tip = arm.links[i].to_previous * Vec4d(turns[i] * motion.tip, 1);
    }
    Mat3d to_world(1);
    for (size_t i = 0; i < count; ++i) {
        to_world = to_world * Mat3d(arm.links[i].to_previous) * turns[i];
        motion.columns[i] = to_world * motion.columns[i];
    }
}

// Of the bones, end to end.
double length_of(const Arm& arm) {
    double sum = 0;
    Mat3d to_world(arm.links.front().to_previous);
    for (const Link& link : std::span(arm.links).subspan(1)) {
        sum += length(to_world * Vec3d(link.to_previous[3]));
        to_world = to_world * Mat3d(link.to_previous);
    }
    return sum + length(to_world * arm.tip);
}

class Solver {
public:
    Solver(const Arm& arm, const Vec3d& target, IkMethod method)
        : arm_(arm),
          target_(target),
          root_(arm.links.front().to_previous[3]),
          length_(length_of(arm)),
          method_(method),
          patience_(method == IkMethod::gradient_descent ? 4000 : 200) {}

    Angles solve() {
        Angles best = within_limits(Angles(arm_.links.size()));
        if (!std::isnormal(length_) || !std::isfinite(distance(target_, root_))) return best;
        bend_if_straight(best);
        lead_to_target(best);
        double miss = descend(best, target_, patience_);

        // Limits can trap the arm short of a pose that lies the other way round.
        const double least_miss = std::max(distance(target_, root_) - length_, 0.0), margin = 1e-3 * length_;
        std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same starts for every frame.
        for (int attempt = 0; attempt < 12 && miss > least_miss + margin; ++attempt) {
            Angles other = any_pose(random);
            if (const double other_miss = descend(other, target_, patience_); other_miss < miss - margin)
                best = std::move(other), miss = other_miss;
        }
        return best;
    }

private:
    [[nodiscard]] Angles within_limits(Angles angles) const {
        for (size_t i = 0; i < angles.size(); ++i)
            angles[i] = std::clamp(angles[i], arm_.links[i].min, arm_.links[i].max);
        return angles;
    }

    Angles any_pose(std::minstd_rand& random) const {
        Angles angles;
        for (const Link& link : arm_.links) {
            const double low = std::clamp(-pi, link.min, link.max), high = std::clamp(pi, link.min, link.max);
            angles.push_back(std::lerp(low, high, double(random()) / std::minstd_rand::max()));
        }
        return angles;
    }

    // No hinge of a straight arm draws its tip in, so no descent would leave that pose. Each joint after the
    // first is bent on its first hinge that moves the tip, towards the side that has more room.
    void bend_if_straight(Angles& angles) {
        find_motion(arm_, angles, now_);
        if (distance(now_.tip, root_) < 0.9999 * length_) return;
        std::vector<size_t> bent;
        bool is_wanted = false;
        for (size_t i = 1; i < angles.size(); ++i) {
            const Link& link = arm_.links[i];
            is_wanted |= Vec3d(link.to_previous[3]) != Vec3d(0);
            if (is_wanted && link.min < link.max && length(now_.columns[i]) > 0.02 * length_)
                bent.push_back(i), is_wanted = false;
        }
        const double bend = std::min(10 * distance(now_.tip, target_) / length_, 1.0);
        for (const size_t i : bent) {
            const bool forward = arm_.links[i].max - angles[i] >= angles[i] - arm_.links[i].min;
            angles[i] += (forward ? bend : -bend) / double(bent.size());
        }
        angles = within_limits(angles);
    }

    // It swings round the root, and then moves in or out. A straight route might pass through the root.
    void lead_to_target(Angles& angles) {
        find_motion(arm_, angles, now_);
        const Vec3d from = now_.tip - root_, to = target_ - root_, axis = cross(from, to);
        if (length(from) == 0 || length(to) == 0) return;
        constexpr int stops = 12;
        const double swing = std::atan2(length(axis), dot(from, to));
        for (int stop = 1; stop <= stops && length(axis) > 0; ++stop)
            descend(angles, root_ + transform_vector(rotation(axis, swing * stop / stops), from),
                    patience_ / 40);
        for (int stop = 1; stop < stops; ++stop) {
            const double radius =
                std::lerp(length(from), std::min(length(to), length_), double(stop) / stops);
            descend(angles, root_ + normalize(to) * radius, patience_ / 40);
        }
    }

    // Gradient descent steps by J'e / d, and damped least squares by J' (J J' + d I)^-1 e, where J is the
    // Jacobian, e the error and d the damping. A hinge that presses against its limit takes no part.
    void propose(const Angles& angles, const Vec3d& error, double damping, Angles& next) const {
        const auto is_free = [&](size_t i) {
            return dot(now_.columns[i], error) > 0 ? angles[i] < arm_.links[i].max
                                                   : angles[i] > arm_.links[i].min;
        };
        Mat3d system(damping);
        for (size_t i = 0; i < angles.size() && method_ == IkMethod::damped_least_squares; ++i) {
            if (is_free(i)) system += outerProduct(now_.columns[i] / length_, now_.columns[i] / length_);
        }
        const Vec3d pull = inverse(system) * error / (length_ * length_);
        constexpr double longest_step = 0.3;  // Beyond it the Jacobian is no guide.
        double longest = longest_step;
        for (size_t i = 0; i < angles.size(); ++i) {
            next[i] = is_free(i) ? dot(now_.columns[i], pull) : 0;
            longest = std::max(longest, std::abs(next[i]));
        }
        for (size_t i = 0; i < angles.size(); ++i)
            next[i] = std::clamp(angles[i] + next[i] * (longest_step / longest), arm_.links[i].min,
                                 arm_.links[i].max);
    }

    // Returns how far it misses. Damping falls while steps succeed, and rises when one fails (Marquardt
    // 1963).
    double descend(Angles& angles, const Vec3d& goal, int steps) {
        find_motion(arm_, angles, now_);
        double miss = distance(now_.tip, goal), damping = method_ == IkMethod::gradient_descent ? 2 : 0.01;
        Angles next(angles.size());
        for (int step = 0; step < steps && miss > 1e-10 * length_ && damping < 1e12; ++step) {
            propose(angles, goal - now_.tip, damping, next);
            find_motion(arm_, next, tried_);
            const double next_miss = distance(tried_.tip, goal);
            if (next_miss < miss) {
                miss = next_miss, damping = std::max(damping / 2, 1e-6);
                std::swap(angles, next), std::swap(now_, tried_);
            } else {
                damping *= 5;
            }
        }
        return miss;
    }

    const Arm& arm_;
    Vec3d target_, root_;
    double length_;
    IkMethod method_;
    int patience_;  // The most steps in a descent.
    Motion now_, tried_;
};

}  // namespace

std::vector<double> solve(const Arm& arm, const Vec3d& target, IkMethod method) {
    return Solver(arm, target, method).solve();
}

}  // namespace halation
