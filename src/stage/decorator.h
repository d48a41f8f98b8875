#pragma once

#include <deque>

#include "stage/decor_data.h"
#include "stage/stage.h"

namespace halation {

// Makes the decor of a stage's materials, owns it, and keeps it in place. The scene must outlive it.
class Decorator {
public:
    // It fills in `images` as it needs them. What has to be left out is a warning.
    Decorator(const Scene& scene, std::span<StageImage> images, std::set<std::string>& warnings);
    Decorator(const Decorator&) = delete;
    Decorator& operator=(const Decorator&) = delete;

    // `staged` must have its factors.
    void decorate(const VertexPlan& plan, StageMaterial& staged, std::set<std::string>& warnings);

    // Once the stage has its origin, time and instances for this pose.
    void place(const Pose& pose, const Stage& stage);

    // For an instance that draws another's points and lines.
    void share_object(size_t instance, size_t original);

private:
    struct Entry {
        Decor decor;
        std::vector<StagePattern> patterns;
        std::vector<Pattern> sources;  // For each of those, with its final ramp.
    };

    void add_pattern(const VertexPlan& plan, Pattern pattern, Entry& entry, std::set<std::string>& warnings);
    void place_objects(const Pose& pose, const Stage& stage);
    void place_decals(const Pose& pose, const Vec3d& origin);

    const Scene& scene_;
    std::span<StageImage> images_;
    std::deque<Entry> entries_;
    std::vector<Map> decal_maps_;  // For each of the scene's decals.
    std::vector<StageDecal> decals_;
    std::vector<Rows> to_object_;
    bool needs_objects_ = false;
    DecorPlaces places_;
};

}  // namespace halation
