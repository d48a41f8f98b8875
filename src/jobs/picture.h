#pragma once

#include "jobs/metering.h"
#include "jobs/setup.h"

namespace halation {

// What a LiveScene keeps from its users, but not from the rest of the library.
struct Backstage {
    static StagedScene& staged(LiveScene& scene);
    static const Environment& environment(LiveScene& scene, const RenderOptions& options);
};

// Adds a preview of the shot.
void read_light(const Commission& commission, StagedScene& staged, const Environment& environment,
                const Shot& shot, LightMeter& meter);

using OnFrame = std::function<void(size_t index, Frame frame)>;

// What LiveScene::render does. Shots without a camera take the options' camera, or else each one of
// `sides`.
void take_pictures(const Commission& commission, StagedScene& staged, const Environment& environment,
                   Pixels pixels, std::span<const Shot> shots, std::span<const NamedView> sides,
                   const OnFrame& on_frame);

// Given the shot's view, which has an aperture, it says where on that each view lies.
using PlaceViews = std::function<std::vector<Vec2d>(const View&)>;

// `count` pinhole views from across one shot's aperture, with one exposure.
void take_views(const Commission& commission, StagedScene& staged, const Environment& environment,
                const Shot& shot, size_t count, const PlaceViews& place, const OnFrame& on_frame);

// halation::render, for callers that choose the instruction set or use an environment many times.
[[nodiscard]] Frame render(const Commission& commission, const Environment& environment, Pixels pixels);

// A frame for each of `sides`, or for the options' own camera if there are none. They share one stage and one
// exposure. `shots` has one for each, or none.
[[nodiscard]] std::vector<Frame> render(const Commission& commission, const Environment& environment,
                                        Pixels pixels, std::span<const NamedView> sides,
                                        std::vector<Shot> shots = {});

}  // namespace halation
