#pragma once

#include <halation/body.h>

#include "formats/scene_file/forms.h"

namespace halation::scene_file {

// Each kind's own keys.
void declare_kind(Keys& key, body::Rigid& rigid);
void declare_kind(Keys& key, body::Cloth& cloth);
void declare_kind(Keys& key, body::Rope& rope);
void declare_kind(Keys& key, body::Particles& particles);
void declare_kind(Keys& key, body::Springs& springs);
void declare_kind(Keys& key, body::Elastic& elastic);
void declare_kind(Keys& key, body::Liquid& liquid);
void declare_kind(Keys& key, body::Snow& snow);
void declare_kind(Keys& key, body::Sand& sand);
void declare_kind(Keys& key, body::Jelly& jelly);
void declare_kind(Keys& key, body::Smoke& smoke);

template <class Settings>
void declare_as(Keys& key, Body& body) {
    Settings& settings = body.kind.emplace<Settings>();
    if constexpr (!std::is_empty_v<Settings>) declare_kind(key, settings);
}

inline constexpr Kind<Body> kinds_of_body[]{
    {"rigid", "It falls, slides and tumbles, and keeps its shape.", declare_as<body::Rigid>},
    {"cloth", "Its surface drapes.", declare_as<body::Cloth>},
    {"rope", "It hangs and coils.", declare_as<body::Rope>},
    {"elastic", "A solid that bends and wobbles.", declare_as<body::Elastic>},
    {"particles", "Its shape is filled with beads, or emits them.", declare_as<body::Particles>},
    {"springs", "Its vertices are masses, and its edges springs.", declare_as<body::Springs>},
    {"liquid", "It flows and splashes.", declare_as<body::Liquid>},
    {"smoke", "It rises and curls.", declare_as<body::Smoke>},
    {"snow", "It packs and breaks.", declare_as<body::Snow>},
    {"sand", "It pours and heaps up.", declare_as<body::Sand>},
    {"jelly", "It wobbles, and can be squeezed very far.", declare_as<body::Jelly>},
    {"drain", "Any fluid that gets into it is gone.", declare_as<body::Drain>},
    {"fixed", "An obstacle with its own friction and bounce, even if it is hidden.", declare_as<body::Fixed>},
    {"none", "Nothing collides with it.", declare_as<body::None>},
};
static_assert(std::size(kinds_of_body) == std::variant_size_v<BodyKind>);

// Two opposite corners.
struct Corners {
    [[nodiscard]] static Box3d read(const Given& given);
    [[nodiscard]] static Type type(const Reference& = {}) {
        return {"two corners", list_type(point.type()).schema};
    }
};
inline constexpr Corners two_corners;

// The keys by which a pin chooses its points: all but `to`.
void declare_region(Keys& key, Pin& pin);

}  // namespace halation::scene_file
