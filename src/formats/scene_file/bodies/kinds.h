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
