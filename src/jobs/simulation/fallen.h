#pragma once

#include "stage/stage.h"

namespace halation {

namespace simulate {
class World;
}

// Finds the objects that fall for ever, so that a video's framing need not follow them.
class Fallen {
public:
    explicit Fallen(const simulate::World& world);

    // For some frames, spread evenly from the first to the last. `is_late` in the last quarter of them.
    void survey(const Stage& stage, const Pose& pose, bool is_late);

    // After that, makes the stage's instances that have gone `unframed`. If that would be all of them, it
    // changes nothing and returns false.
    bool leave_out(Stage& stage, const Pose& pose) const;

private:
    struct Depths {
        double early = 0, late = 0;  // The greatest, below `level_`.
        bool spills = false;         // It is a fluid, whose drops may fall without end while the rest stays.
    };

    Vec3d down_;
    double level_ = -INFINITY;  // Along `down_`: the lowest of all that there is at first.
    bool has_scenery_;
    Box3d above_;  // The room that is taken above that.
    std::vector<Depths> of_node_;
};

}  // namespace halation
