#pragma once

// Fluids from the .npz files of `halation simulate`, whose arrays are called BODY.WHAT, or from plain arrays.
#include <halation/body.h>

#include <filesystem>

namespace halation {

// What stands for a body in the names of its arrays.
[[nodiscard]] std::string array_prefix(std::string_view body);

// Gives `fluid` the start that the file has for the body of this name, or else for its only one; and its
// cell, if `fluid` has none. Throws FileError.
void read_fluid_start(const std::filesystem::path& file, std::string_view name, bool is_smoke,
                      body::Fluid& fluid);

}  // namespace halation
