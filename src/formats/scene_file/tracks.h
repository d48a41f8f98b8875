#pragma once

// From keyframes to an animation's tracks.
#include "formats/scene_file/animation.h"

namespace halation::scene_file {

// Adds a track for the keyframes' `source`, if any has it.
void add_track(Animation& animation, const Action& action, Track track, std::string_view source = {});

void add_rotation(Animation& animation, const Action& action, uint32_t node);

// Where a camera or a light is and points, at rest.
struct Aim {
    Vec3d position{0}, direction{0, -1, 0}, up{0, 1, 0};
    std::optional<Vec3d> target;  // In place of the direction.

    // Takes what is not given from the first keyframes.
    void start_from(const Action& action, bool has_position, bool has_aim);
    [[nodiscard]] Mat4d transform() const;
};

// Moves such a node, and keeps it aimed.
void add_aimed_motion(Animation& animation, const Action& action, const Aim& aim, uint32_t node);

// Makes all its parts start again together, once the last has ended.
void loop(Animation& animation);

void retime(std::span<Track> tracks, std::span<PathMotion> paths, double delay, double speed);

// Loops and retimes `own` as `action` says, and adds it to the scene's one animation.
void play(Animation own, const Action& action, std::vector<Animation>& animations);

}  // namespace halation::scene_file
