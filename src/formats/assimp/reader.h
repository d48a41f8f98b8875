#pragma once

#include "formats/assimp/child.h"
#include "formats/source.h"

namespace halation::assimp {

// read_assimp, with another allowance before the files' sizes are counted, and another program unless that is
// empty.
void read(Source& source, const std::filesystem::path& program, Allowance base);

}  // namespace halation::assimp
