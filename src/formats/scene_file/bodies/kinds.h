#pragma once

#include <halation/body.h>

#include "formats/scene_file/forms.h"

namespace halation::scene_file {

// The name and the keys of one of BodyKind's types. Each simulated one has this in the keys.cpp beside its
// solver.
template <class Settings>
[[nodiscard]] Kind<Body> kind_of_body();

template <class Settings, void (*declare)(Keys&, Settings&) = nullptr>
void declare_as(Keys& key, Body& body) {
    Settings& settings = body.kind.emplace<Settings>();
    if constexpr (!std::is_empty_v<Settings>) declare(key, settings);
}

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
