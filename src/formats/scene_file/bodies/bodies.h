#pragma once

#include <halation/scene.h>

#include "formats/scene_file/forms.h"

namespace halation::scene_file {

// `name` is the object's, for messages.
void declare_body(Keys& key, std::shared_ptr<const Body>& body, std::string_view name);
// After that: reads the file that its body's `start` names, if any.
void read_start(const Given& object, std::shared_ptr<const Body>& body, std::string_view name);
void declare_physics(Keys& key, std::shared_ptr<const Physics>& physics);

// Its `kind`, as a scene file spells it.
[[nodiscard]] std::string_view kind_name(const Body& body);

}  // namespace halation::scene_file
