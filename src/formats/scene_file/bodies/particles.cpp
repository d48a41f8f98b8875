#include "formats/scene_file/bodies/kinds.h"

namespace halation::scene_file {

void declare_kind(Keys& /*key*/, body::Particles& /*settings*/) {}

void declare_kind(Keys& /*key*/, body::Springs& /*settings*/) {}

}  // namespace halation::scene_file
