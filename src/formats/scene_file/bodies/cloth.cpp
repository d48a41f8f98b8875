#include "formats/scene_file/bodies/kinds.h"

namespace halation::scene_file {

void declare_kind(Keys& /*key*/, body::Cloth& /*settings*/) {}

void declare_kind(Keys& /*key*/, body::Rope& /*settings*/) {}

}  // namespace halation::scene_file
