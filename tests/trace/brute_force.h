#pragma once

// Every ray against every triangle, in doubles, and by another method than the accelerators': meet the plane,
// then measure the distance to each edge.
#include "trace/contenders.h"

namespace halation {

class BruteForce {
public:
    // Rounding may decide what happens within `tolerance` of an edge, or of an end of the ray.
    BruteForce(const Stage& stage, std::span<const int32_t> instances, const RayList& rays, double tolerance)
        : rays_(rays), tolerance_(tolerance), meetings_(rays.size()) {
        for (const int32_t instance : instances) {
            const StageMesh& mesh = stage.meshes.meshes[stage.instances[instance].mesh];
            for (int32_t i = 0; i < mesh.triangle_count; ++i)
                meet_all_rays(stage, instance, mesh.first_triangle + i);
        }
    }

    // How many rays must hit something.
    [[nodiscard]] size_t sure_hits() const {
        return std::ranges::count_if(
            meetings_, [](const auto& all) { return std::ranges::any_of(all, &Meeting::sure); });
    }

    void check(const Accelerator& accelerator) const {
        for (const Query query : {Query::coherent, Query::scattered, Query::fronts_only}) {
            const std::vector<Hit> hits = rays_.closest(accelerator, query);
            for (size_t i = 0; i < hits.size(); ++i) {
                ASSERT_TRUE(allows(meetings_[i], hits[i], query == Query::fronts_only))
                    << "query " << int(query) << ", ray " << i << ": triangle " << hits[i].triangle
                    << " of instance " << hits[i].instance << " at " << hits[i].distance;
            }
        }
        const std::vector<uint8_t> blocked = rays_.blocked(accelerator);
        for (size_t i = 0; i < blocked.size(); ++i) {
            ASSERT_GE(blocked[i], int(std::ranges::any_of(meetings_[i], &Meeting::sure))) << "ray " << i;
            ASSERT_LE(blocked[i], int(!meetings_[i].empty())) << "ray " << i;
        }
    }

private:
    struct Meeting {
        int32_t instance, triangle;
        double distance, doubt;
        bool front, sure;
    };

    void meet_all_rays(const Stage& stage, int32_t instance, int32_t triangle) {
        const Mat3d p = corners_of(stage, instance, triangle);
        const Vec3d area = cross(p[1] - p[0], p[2] - p[0]);
        if (area == Vec3d(0)) return;
        const Vec3d normal = normalize(area);
        Mat3d inwards;
        for (int k = 0; k < 3; ++k) inwards[k] = normalize(cross(normal, p[(k + 1) % 3] - p[k]));

        for (size_t i = 0; i < rays_.size(); ++i) {
            const Vec3d origin = rays_.origins[i], direction = rays_.directions[i];
            const double cosine = dot(direction, normal), t = dot(p[0] - origin, normal) / cosine;
            const double doubt = tolerance_ / std::abs(cosine);
            double inside = std::min(t - rays_.origins[i].w, rays_.directions[i].w - t);
            for (int k = 0; k < 3 && inside >= -doubt; ++k) {
                inside = std::min(inside, dot(origin + t * direction - p[k], inwards[k]));
            }
            if (!std::isfinite(t) || inside < -doubt) continue;
            const bool front = cosine * stage.instances[instance].handedness < 0;
            meetings_[i].push_back({instance, triangle, t, doubt, front, inside > doubt});
        }
    }

    static bool allows(std::span<const Meeting> meetings, const Hit& hit, bool fronts_only) {
        const bool missed = hit.instance == Hit::nothing;
        bool is_real = missed;
        for (const Meeting& meeting : meetings) {
            if (fronts_only && !meeting.front) continue;
            if (meeting.sure && (missed || meeting.distance + meeting.doubt < hit.distance)) return false;
            is_real |= meeting.instance == hit.instance && meeting.triangle == hit.triangle &&
                       int(meeting.front) == hit.front &&
                       std::abs(meeting.distance - hit.distance) <= meeting.doubt;
        }
        return is_real;
    }

    const RayList& rays_;
    double tolerance_;
    std::vector<std::vector<Meeting>> meetings_;  // For each ray.
};

}  // namespace halation
