#pragma once

#include <halation/scene_file.h>

namespace halation::scene_file {

// Where something was written. What a program handed over has no file, and may have no line.
struct Place {
    const std::filesystem::path* file = nullptr;
    int line = 0;

    [[nodiscard]] std::string words() const;  // "line 12", or nothing.
    [[noreturn]] void fail(std::string_view cause) const;
};

// Tables keep the order in which they were written. Throws Error.
[[nodiscard]] SceneValue parse_toml(std::string_view text, const std::filesystem::path* file);

// Tells a scene file from a pyproject.toml or Cargo.toml, even if it has mistakes.
[[nodiscard]] bool has_objects(const std::filesystem::path& file);

}  // namespace halation::scene_file
